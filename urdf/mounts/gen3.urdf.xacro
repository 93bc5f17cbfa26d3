<?xml version="1.0"?>
<!-- Kinova's Gen3 with the Robotiq 2F-85 that xacro_args ask for. tool_tip is where the shut fingers end. -->
<robot name="gen3" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="$(find kortex_description)/robots/gen3.xacro"/>
  <link name="tool_tip"/>
  <joint name="tool_tip_joint" type="fixed">
    <parent link="robotiq_85_base_link"/>
    <child link="tool_tip"/>
    <origin xyz="0 0 0.163" rpy="0 0 ${pi/2}"/>
  </joint>
</robot>
