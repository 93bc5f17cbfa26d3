<?xml version="1.0"?>
<!-- Franka's FR3 with its hand. tool_tip is where the fingers end, 9 mm beyond Franka's own fr3_hand_tcp. -->
<robot name="fr3" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="$(find franka_description)/robots/fr3/fr3.urdf.xacro"/>
  <link name="tool_tip"/>
  <joint name="tool_tip_joint" type="fixed">
    <parent link="fr3_hand"/>
    <child link="tool_tip"/>
    <origin xyz="0 0 0.1125" rpy="0 0 0"/>
  </joint>
</robot>
