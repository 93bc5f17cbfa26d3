<?xml version="1.0"?>
<!-- The SO-101 of the SO-ARM100 repository. tool_tip is at the end of the fixed jaw, on its inner face. -->
<robot name="so101" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="$(find SO-ARM100)/Simulation/SO101/so101_new_calib.urdf"/>
  <link name="tool_tip"/>
  <joint name="tool_tip_joint" type="fixed">
    <parent link="gripper_link"/>
    <child link="tool_tip"/>
    <origin xyz="-0.0079 0 -0.105" rpy="${pi} 0 ${pi/2}"/>
  </joint>
</robot>
