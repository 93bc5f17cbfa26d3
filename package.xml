<?xml version="1.0"?>
<package format="3">
  <name>i2a_ros</name>
  <version>0.1.0</version>
  <description>Tell a robot arm what to do, in words, pictures or clicks</description>
  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
