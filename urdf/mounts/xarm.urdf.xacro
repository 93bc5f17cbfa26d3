<?xml version="1.0"?>
<!-- UFACTORY's xArm with the gripper that xacro_args ask for. tool_tip is where the shut fingers end. -->
<robot name="xarm" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="$(find xarm_description)/urdf/xarm_device.urdf.xacro"/>
  <link name="tool_tip"/>
  <joint name="tool_tip_joint" type="fixed">
    <parent link="xarm_gripper_base_link"/>
    <child link="tool_tip"/>
    <origin xyz="0 0 0.175" rpy="0 0 0"/>
  </joint>
</robot>
