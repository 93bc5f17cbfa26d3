# A Kinova Gen3 of seven joints with a Robotiq 2F-85, from kortex_description and robotiq_description.
version: 1
name: gen3
urdf: ../../urdf/mounts/gen3.urdf.xacro
xacro_args: {dof: 7, gripper: robotiq_2f_85}   # add vision: true for the wrist with a camera
base_link: base_link
joints: [joint_1, joint_2, joint_3, joint_4, joint_5, joint_6, joint_7]
rest: [-1.35, 0.2, 3.1416, -1.7, 0.0, -1.2416, 1.5708]

controller:
  action: joint_trajectory_controller/follow_joint_trajectory
  topic: joint_trajectory_controller/joint_trajectory

tool:
  kind: gripper
  link: tool_tip
  fingers: [robotiq_85_left_knuckle_joint]
  max_opening: 0.084
  finger_width: 0.022
  finger_thickness: 0.02
  finger_length: 0.04
  force: 40
  seconds: 0.8
  driver:
    interface: parallel_gripper_command
    name: robotiq_gripper_controller/gripper_cmd
    signal: joint_states

camera:
  color: camera/camera/color/image_raw
  info: camera/camera/color/camera_info
  depth: camera/camera/aligned_depth_to_color/image_raw

workspace: {x: [0.25, 0.65], y: [-0.35, 0.35]}
joint_acceleration: 3.0
places:
  outbox: [0.1, 0.55, 0.0]
