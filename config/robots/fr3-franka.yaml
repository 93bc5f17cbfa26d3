# A Franka Research 3 with its hand, from franka_description. Otherwise as fr3.yaml.
version: 1
name: fr3-franka
urdf: ../../urdf/mounts/fr3.urdf.xacro
base_link: fr3_link0
joints: [fr3_joint1, fr3_joint2, fr3_joint3, fr3_joint4, fr3_joint5, fr3_joint6, fr3_joint7]
rest: [1.35, -0.35, 0.0, -2.35, 0.0, 2.0, 0.0]

controller:
  action: fr3_arm_controller/follow_joint_trajectory
  topic: fr3_arm_controller/joint_trajectory
  joint_states: franka/joint_states   # the arm's own; `joint_states` is a republisher's
  # The controller is a spring with no tolerances of its own: the tip sags by up to 16 mm a kilogram.
  end_tolerance: 0.01
  joint_tolerance: 0.03
  path_tolerance: 0.1

tool:
  kind: gripper
  link: tool_tip
  fingers: [fr3_finger_joint1]
  max_opening: 0.08
  finger_width: 0.018
  finger_thickness: 0.0154
  finger_length: 0.046
  force: 40
  seconds: 0.4
  driver:
    interface: gripper_command
    name: franka_gripper/gripper_action
    open_position: 0.04     # the driver takes and reports half the opening
    closed_position: 0.0
    signal: franka_gripper/joint_states

camera:
  color: camera/camera/color/image_raw
  info: camera/camera/color/camera_info
  depth: camera/camera/aligned_depth_to_color/image_raw

workspace: {x: [0.25, 0.75], y: [-0.4, 0.4]}
joint_speed: 2.6
places:
  outbox: [0.1, 0.6, 0.0]
