# An SO-101, from a checkout of SO-ARM100. Its makers have no ROS driver: these names are ros2_control's usual ones.
version: 1
name: so101
urdf: ../../urdf/mounts/so101.urdf.xacro
base_link: base_link
joints: [shoulder_pan, shoulder_lift, elbow_flex, wrist_flex, wrist_roll]
rest: [-1.75, 0.0, 0.0, 1.5708, 0.0]

controller:
  action: arm_controller/follow_joint_trajectory
  topic: arm_controller/joint_trajectory

tool:
  kind: gripper
  link: tool_tip
  fingers: [gripper]
  max_opening: 0.06
  finger_width: 0.012
  finger_thickness: 0.012
  finger_length: 0.05
  force: 10
  seconds: 0.5
  driver:
    interface: parallel_gripper_command
    name: gripper_controller/gripper_cmd
    signal: joint_states

camera:
  color: camera/camera/color/image_raw
  info: camera/camera/color/camera_info
  depth: camera/camera/aligned_depth_to_color/image_raw

workspace: {x: [0.12, 0.29], y: [-0.16, 0.16]}
tool_speed: 0.15
places:
  outbox: [0.04, 0.23, 0.0]
