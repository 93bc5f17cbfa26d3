<?xml version="1.0"?>
<!-- A Franka Research 3 with its hand. Joint names, offsets and limits are the published ones;
     the collision shapes enclose those of franka_description, and the looks and inertias are approximations.
     tool_tip lies between the ends of the fingers. -->
<robot name="fr3">
  <material name="shell"><color rgba="0.96 0.96 0.96 1"/></material>
  <material name="band"><color rgba="0.55 0.57 0.6 1"/></material>
  <material name="dark"><color rgba="0.17 0.18 0.2 1"/></material>

  <link name="fr3_link0">
    <inertial><origin xyz="0 0 0.072"/><mass value="2.4"/><inertia ixx="0.0096" iyy="0.0096" izz="0.0096" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.072" rpy="0 0 0"/><geometry><cylinder radius="0.068" length="0.136"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="-0.04 0 0.026" rpy="0 0 0"/><geometry><box size="0.2 0.16 0.048"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.14" rpy="0 0 0"/><geometry><cylinder radius="0.062" length="0.008"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="-0.0431 -0.0009 0.0474" rpy="0 0 1.5708"/><geometry><cylinder radius="0.115" length="0.0955"/></geometry></collision>
    <collision><origin xyz="-0.0117 -0.0005 0.1119" rpy="0 0 1.5708"/><geometry><cylinder radius="0.0724" length="0.0569"/></geometry></collision>
  </link>
  <joint name="fr3_joint1" type="revolute">
    <parent link="fr3_link0"/><child link="fr3_link1"/><origin xyz="0 0 0.333" rpy="0 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.7437" upper="2.7437" effort="87" velocity="2.62"/>
  </joint>
  <link name="fr3_link1">
    <inertial><origin xyz="0 0 -0.11"/><mass value="2.9"/><inertia ixx="0.0116" iyy="0.0116" izz="0.0116" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.11" rpy="0 0 0"/><geometry><cylinder radius="0.056" length="0.16"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.06" length="0.17"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.089 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.0552" length="0.008"/></geometry><material name="band"/></visual>
    <visual><origin xyz="0 -0.089 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.0552" length="0.008"/></geometry><material name="band"/></visual>
    <collision><origin xyz="-0.0002 -0.065 -0.0082" rpy="-1.5708 1.5634 0"/><geometry><box size="0.1277 0.1102 0.1298"/></geometry></collision>
    <collision><origin xyz="0.0001 -0.0059 -0.1405" rpy="0 0 1.5708"/><geometry><cylinder radius="0.0619" length="0.1037"/></geometry></collision>
    <collision><origin xyz="-0.0011 -0.0282 -0.0824" rpy="0 0 1.5708"/><geometry><cylinder radius="0.0589" length="0.0423"/></geometry></collision>
  </link>
  <joint name="fr3_joint2" type="revolute">
    <parent link="fr3_link1"/><child link="fr3_link2"/><origin xyz="0 0 0" rpy="-1.570796327 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-1.7837" upper="1.7837" effort="87" velocity="2.62"/>
  </joint>
  <link name="fr3_link2">
    <inertial><origin xyz="0 -0.11 0"/><mass value="2.9"/><inertia ixx="0.0116" iyy="0.0116" izz="0.0116" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 -0.11 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.055" length="0.16"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 -0.193 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.056" length="0.006"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0.0001 -0.0109 0.0639" rpy="1.5708 -0.0158 1.5708"/><geometry><box size="0.1328 0.1296 0.1106"/></geometry></collision>
    <collision><origin xyz="0.0007 -0.1418 0.0061" rpy="-1.5708 1.5708 0"/><geometry><cylinder radius="0.0618" length="0.1052"/></geometry></collision>
    <collision><origin xyz="-0.0013 -0.0822 0.0251" rpy="-1.5708 1.5708 0"/><geometry><cylinder radius="0.0581" length="0.0428"/></geometry></collision>
  </link>
  <joint name="fr3_joint3" type="revolute">
    <parent link="fr3_link2"/><child link="fr3_link3"/><origin xyz="0 -0.316 0" rpy="1.570796327 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.9007" upper="2.9007" effort="87" velocity="2.62"/>
  </joint>
  <link name="fr3_link3">
    <inertial><origin xyz="0 0 -0.09"/><mass value="2.2"/><inertia ixx="0.0088" iyy="0.0088" izz="0.0088" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.09" rpy="0 0 0"/><geometry><cylinder radius="0.054" length="0.06"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0.04125 0 -0.04" rpy="0 0.8008 0"/><geometry><cylinder radius="0.05" length="0.1149"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0.0825 0 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.054" length="0.15"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0.0825 0.079 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.0497" length="0.008"/></geometry><material name="band"/></visual>
    <visual><origin xyz="0.0825 -0.079 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.0497" length="0.008"/></geometry><material name="band"/></visual>
    <collision><origin xyz="0.0302 -0.0162 -0.035" rpy="-1.5708 0.8086 0"/><geometry><box size="0.0682 0.0145 0.0341"/></geometry></collision>
    <collision><origin xyz="0.0787 0.0558 -0.005" rpy="-1.5708 0.898 0"/><geometry><box size="0.1117 0.1215 0.1126"/></geometry></collision>
    <collision><origin xyz="0.0045 0.0027 -0.0685" rpy="0 0 1.5708"/><geometry><cylinder radius="0.0609" length="0.1097"/></geometry></collision>
    <collision><origin xyz="0.0327 0.0542 -0.0471" rpy="-2.8715 -0.747 -0.3869"/><geometry><box size="0.0178 0.0388 0.0624"/></geometry></collision>
  </link>
  <joint name="fr3_joint4" type="revolute">
    <parent link="fr3_link3"/><child link="fr3_link4"/><origin xyz="0.0825 0 0" rpy="1.570796327 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-3.0421" upper="-0.1518" effort="87" velocity="2.62"/>
  </joint>
  <link name="fr3_link4">
    <inertial><origin xyz="-0.04125 0.04 0"/><mass value="2.6"/><inertia ixx="0.0104" iyy="0.0104" izz="0.0104" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="-0.04125 0.04 0" rpy="0 1.5708 2.3716"/><geometry><cylinder radius="0.05" length="0.1149"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="-0.0825 0.09 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.054" length="0.06"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="-0.0825 0.123 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.055" length="0.006"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="-0.0378 0.0336 0.044" rpy="0 0 0.7688"/><geometry><box size="0.0813 0.0317 0.0881"/></geometry></collision>
    <collision><origin xyz="-0.0002 0.0017 0.0553" rpy="0 0 1.5708"/><geometry><cylinder radius="0.058" length="0.1105"/></geometry></collision>
    <collision><origin xyz="-0.0797 0.0682 0.0017" rpy="-1.5708 1.5708 0"/><geometry><cylinder radius="0.0598" length="0.1127"/></geometry></collision>
    <collision><origin xyz="-0.0383 0.0522 0.0569" rpy="-2.2736 0.358 -1.1007"/><geometry><box size="0.0212 0.0337 0.0788"/></geometry></collision>
  </link>
  <joint name="fr3_joint5" type="revolute">
    <parent link="fr3_link4"/><child link="fr3_link5"/><origin xyz="-0.0825 0.384 0" rpy="-1.570796327 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.8065" upper="2.8065" effort="12" velocity="5.26"/>
  </joint>
  <link name="fr3_link5">
    <inertial><origin xyz="0 0 -0.215"/><mass value="2.3"/><inertia ixx="0.0092" iyy="0.0092" izz="0.0092" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.215" rpy="0 0 0"/><geometry><cylinder radius="0.052" length="0.085"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.0425 -0.095" rpy="0 0.2818 1.5708"/><geometry><cylinder radius="0.034" length="0.1978"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.065 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.046" length="0.06"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.099 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.0423" length="0.008"/></geometry><material name="band"/></visual>
    <collision><origin xyz="0.0006 0.0864 -0.0993" rpy="1.5708 -1.3631 1.5708"/><geometry><box size="0.1178 0.0482 0.0694"/></geometry></collision>
    <collision><origin xyz="0.0001 0.075 -0.0052" rpy="-1.5708 1.5708 0"/><geometry><cylinder radius="0.0582" length="0.1153"/></geometry></collision>
    <collision><origin xyz="-0.0006 0.0057 -0.2043" rpy="0 0 1.5708"/><geometry><cylinder radius="0.0601" length="0.11"/></geometry></collision>
    <collision><origin xyz="0.0034 0.057 -0.2293" rpy="-1.264 1.4505 0.2655"/><geometry><box size="0.0194 0.0744 0.021"/></geometry></collision>
    <collision><origin xyz="0.0005 0.07 -0.1835" rpy="1.5708 -1.545 1.5708"/><geometry><box size="0.0863 0.0572 0.0868"/></geometry></collision>
  </link>
  <joint name="fr3_joint6" type="revolute">
    <parent link="fr3_link5"/><child link="fr3_link6"/><origin xyz="0 0 0" rpy="1.570796327 0 0"/>
    <axis xyz="0 0 1"/><limit lower="0.5445" upper="4.5169" effort="12" velocity="4.18"/>
  </joint>
  <link name="fr3_link6">
    <inertial><origin xyz="0 0 0"/><mass value="1.8"/><inertia ixx="0.0072" iyy="0.0072" izz="0.0072" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="0 0 0"/><geometry><cylinder radius="0.046" length="0.07"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.039" rpy="0 0 0"/><geometry><cylinder radius="0.0423" length="0.008"/></geometry><material name="band"/></visual>
    <visual><origin xyz="0.044 0 0" rpy="0 1.570796327 0"/><geometry><cylinder radius="0.036" length="0.088"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0.088 0 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.043" length="0.1"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0.088 0.054 0" rpy="1.570796327 0 0"/><geometry><cylinder radius="0.0396" length="0.008"/></geometry><material name="band"/></visual>
    <collision><origin xyz="0.055 0.0149 0.0063" rpy="-1.5708 0.2249 0"/><geometry><box size="0.1572 0.0895 0.1331"/></geometry></collision>
    <collision><origin xyz="-0.0311 -0.0059 0.0185" rpy="-1.5708 0.1856 0"/><geometry><box size="0.0351 0.0756 0.0742"/></geometry></collision>
    <collision><origin xyz="-0.0234 0.0346 0.0278" rpy="-2.0439 0.4446 -0.8651"/><geometry><box size="0.0099 0.053 0.0237"/></geometry></collision>
    <collision><origin xyz="-0.0285 0.0357 0.0011" rpy="1.7414 -1.2413 1.517"/><geometry><box size="0.0423 0.0141 0.0216"/></geometry></collision>
  </link>
  <joint name="fr3_joint7" type="revolute">
    <parent link="fr3_link6"/><child link="fr3_link7"/><origin xyz="0.088 0 0" rpy="1.570796327 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-3.0159" upper="3.0159" effort="12" velocity="5.26"/>
  </joint>
  <link name="fr3_link7">
    <inertial><origin xyz="0 0 0.08"/><mass value="0.6"/><inertia ixx="0.0024" iyy="0.0024" izz="0.0024" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.08" rpy="0 0 0"/><geometry><cylinder radius="0.042" length="0.054"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.054" rpy="0 0 0"/><geometry><cylinder radius="0.044" length="0.006"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0.0451 0.043 0.0768" rpy="0 0 0.7632"/><geometry><box size="0.0517 0.0728 0.0371"/></geometry></collision>
    <collision><origin xyz="-0.003 -0.0031 0.0732" rpy="0 0 0.7791"/><geometry><box size="0.0995 0.0893 0.0462"/></geometry></collision>
    <collision><origin xyz="0.0004 0.0001 0.1" rpy="0.0342 0.0078 1.5708"/><geometry><cylinder radius="0.0445" length="0.0122"/></geometry></collision>
  </link>
  <joint name="fr3_joint8" type="fixed">
    <parent link="fr3_link7"/><child link="fr3_link8"/><origin xyz="0 0 0.107" rpy="0 0 0"/>
  </joint>
  <link name="fr3_link8">
    <inertial><origin xyz="0 0 0"/><mass value="0.01"/><inertia ixx="4e-05" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="fr3_hand_joint" type="fixed">
    <parent link="fr3_link8"/><child link="fr3_hand"/><origin xyz="0 0 0" rpy="0 0 -0.785398164"/>
  </joint>
  <link name="fr3_hand">
    <inertial><origin xyz="0 0 0.036"/><mass value="0.65"/><inertia ixx="0.0026" iyy="0.0026" izz="0.0026" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.036" rpy="0 0 0"/><geometry><box size="0.056 0.2 0.06"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.004" rpy="0 0 0"/><geometry><cylinder radius="0.032" length="0.008"/></geometry><material name="band"/></visual>
    <collision><origin xyz="0.0005 -0.0815 0.02" rpy="0 0 0.021"/><geometry><box size="0.0464 0.0456 0.0925"/></geometry></collision>
    <collision><origin xyz="-0.0001 0.0153 0.0548" rpy="-1.5708 0.013 0"/><geometry><box size="0.0437 0.023 0.1708"/></geometry></collision>
    <collision><origin xyz="0 -0.0096 -0.0167" rpy="1.5708 -0.0606 1.5708"/><geometry><box size="0.1177 0.0147 0.0445"/></geometry></collision>
    <collision><origin xyz="0 0.0155 0.0189" rpy="1.5708 -0.0175 1.5708"/><geometry><box size="0.171 0.0642 0.0639"/></geometry></collision>
  </link>
  <joint name="fr3_hand_tcp_joint" type="fixed">
    <parent link="fr3_hand"/><child link="fr3_hand_tcp"/><origin xyz="0 0 0.1034" rpy="0 0 0"/>
  </joint>
  <link name="fr3_hand_tcp">
    <inertial><origin xyz="0 0 0"/><mass value="0.01"/><inertia ixx="4e-05" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="fr3_hand-tool_tip" type="fixed">
    <parent link="fr3_hand"/><child link="tool_tip"/><origin xyz="0 0 0.112" rpy="0 0 0"/>
  </joint>
  <link name="tool_tip">
    <inertial><origin xyz="0 0 0"/><mass value="0.01"/><inertia ixx="4e-05" iyy="4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="fr3_finger_joint1" type="prismatic">
    <parent link="fr3_hand"/><child link="fr3_leftfinger"/><origin xyz="0 0 0.0584" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="0" upper="0.04" effort="100" velocity="0.2"/>
  </joint>
  <link name="fr3_leftfinger">
    <inertial><origin xyz="0 0.005 0.0306"/><mass value="0.1"/><inertia ixx="0.0004" iyy="0.0004" izz="0.0004" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0.0076 0.0452" rpy="0 0 0"/><geometry><box size="0.018 0.0154 0.0187"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0.0159 0.0283" rpy="0.5236 0 0"/><geometry><box size="0.021 0.008 0.024"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0.0143 0.0106" rpy="0 0 0"/><geometry><box size="0.0222 0.0242 0.0212"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0.0076 0.0452" rpy="0 0 0"/><geometry><box size="0.018 0.0154 0.0187"/></geometry></collision>
    <collision><origin xyz="0 0.0159 0.0283" rpy="0.5236 0 0"/><geometry><box size="0.021 0.008 0.024"/></geometry></collision>
    <collision><origin xyz="0 0.0143 0.0106" rpy="0 0 0"/><geometry><box size="0.0222 0.0242 0.0212"/></geometry></collision>
  </link>
  <joint name="fr3_finger_joint2" type="prismatic">
    <parent link="fr3_hand"/><child link="fr3_rightfinger"/><origin xyz="0 0 0.0584" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="0.04" effort="100" velocity="0.2"/><mimic joint="fr3_finger_joint1"/>
  </joint>
  <link name="fr3_rightfinger">
    <inertial><origin xyz="0 -0.005 0.0306"/><mass value="0.1"/><inertia ixx="0.0004" iyy="0.0004" izz="0.0004" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 -0.0076 0.0452" rpy="0 0 0"/><geometry><box size="0.018 0.0154 0.0187"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 -0.0159 0.0283" rpy="-0.5236 0 0"/><geometry><box size="0.021 0.008 0.024"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 -0.0143 0.0106" rpy="0 0 0"/><geometry><box size="0.0222 0.0242 0.0212"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 -0.0076 0.0452" rpy="0 0 0"/><geometry><box size="0.018 0.0154 0.0187"/></geometry></collision>
    <collision><origin xyz="0 -0.0159 0.0283" rpy="-0.5236 0 0"/><geometry><box size="0.021 0.008 0.024"/></geometry></collision>
    <collision><origin xyz="0 -0.0143 0.0106" rpy="0 0 0"/><geometry><box size="0.0222 0.0242 0.0212"/></geometry></collision>
  </link>
</robot>
