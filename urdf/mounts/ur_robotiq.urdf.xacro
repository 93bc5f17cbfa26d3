<?xml version="1.0"?>
<!-- Universal Robots' arm with Robotiq's adapter plate and 2F-85. tool_tip is where the shut fingers end. -->
<robot name="ur_robotiq" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="$(find ur_description)/urdf/ur.urdf.xacro"/>
  <xacro:include filename="$(find robotiq_description)/urdf/ur_to_robotiq_adapter.urdf.xacro"/>
  <xacro:include filename="$(find robotiq_description)/urdf/robotiq_2f_85_macro.urdf.xacro"/>
  <xacro:ur_to_robotiq prefix="" parent="tool0" child="gripper_mount"/>
  <xacro:robotiq_gripper name="gripper" prefix="" parent="gripper_mount" include_ros2_control="false">
    <origin xyz="0 0 0"/>
  </xacro:robotiq_gripper>
  <link name="tool_tip"/>
  <joint name="tool_tip_joint" type="fixed">
    <parent link="robotiq_85_base_link"/>
    <child link="tool_tip"/>
    <origin xyz="0 0 0.163" rpy="0 0 ${pi/2}"/>
  </joint>
</robot>
