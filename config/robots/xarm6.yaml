# A UFACTORY xArm6 with its gripper, from xarm_description and xarm_controller.
version: 1
name: xarm6
urdf: ../../urdf/mounts/xarm.urdf.xacro
xacro_args: {dof: 6, add_gripper: true}
base_link: link_base
joints: [joint1, joint2, joint3, joint4, joint5, joint6]
rest: [1.35, -0.25, -1.1, 0.0, 1.35, 0.0]

controller:
  action: xarm6_traj_controller/follow_joint_trajectory
  topic: xarm6_traj_controller/joint_trajectory

tool:
  kind: gripper
  link: tool_tip
  fingers: [drive_joint]
  max_opening: 0.084
  finger_width: 0.032
  finger_thickness: 0.02
  finger_length: 0.04
  force: 30
  seconds: 0.8
  driver:   # no signal: the driver reports the fingers only while they move
    interface: gripper_command
    name: xarm_gripper/gripper_action
    open_position: 0.0
    closed_position: 0.85

camera:
  color: camera/camera/color/image_raw
  info: camera/camera/color/camera_info
  depth: camera/camera/aligned_depth_to_color/image_raw

workspace: {x: [0.25, 0.6], y: [-0.33, 0.33]}
places:
  outbox: [0.1, 0.52, 0.0]
