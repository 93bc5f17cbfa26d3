# The benchmark's Panda. cell.py adds the URDF, and `lowest_height` for the room.
version: 1
name: libero
urdf: panda.urdf
base_link: table
joints: [panda_joint1, panda_joint2, panda_joint3, panda_joint4, panda_joint5, panda_joint6, panda_joint7]
rest: [0.0, -0.2, 0.0, -1.6, 0.0, 1.4, 0.785]  # above the front camera's view, with the workspace in the wrist camera's

controller:
  action: panda_arm_controller/follow_joint_trajectory
  topic: panda_arm_controller/joint_trajectory
  # The controller is a spring, as a real Franka's is.
  end_tolerance: 0.01
  joint_tolerance: 0.03

tool:
  kind: gripper
  link: tool_tip
  fingers: [panda_finger_joint1, panda_finger_joint2]
  max_opening: 0.08
  finger_width: 0.018
  finger_thickness: 0.0154
  finger_length: 0.04
  force: 20
  seconds: 0.7
  driver: {interface: gripper_command, name: panda_gripper/gripper_action, open_position: 0.04, closed_position: 0.0}

camera:
  color: camera/color/image_raw
  info: camera/color/camera_info
  depth: camera/depth/image_raw
  closer_looks: true

workspace: {x: [0.25, 0.85], y: [-0.42, 0.42]}
joint_speed: 1.0
joint_acceleration: 4.0
tool_speed: 0.25
