# A UR5e with a Robotiq 2F-85, from ur_description and robotiq_description.
version: 1
name: ur5e-robotiq
urdf: ../../urdf/mounts/ur_robotiq.urdf.xacro
xacro_args: {name: ur5e, ur_type: ur5e}   # add kinematics_params: FILE for your arm's own calibration
base_link: base_link
joints: [shoulder_pan_joint, shoulder_lift_joint, elbow_joint, wrist_1_joint, wrist_2_joint, wrist_3_joint]
rest: [1.1, -1.75, 1.85, -1.6708, -1.5708, 0.0]

controller:
  action: scaled_joint_trajectory_controller/follow_joint_trajectory
  topic: scaled_joint_trajectory_controller/joint_trajectory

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

workspace: {x: [0.25, 0.75], y: [-0.4, 0.4]}
places:
  outbox: [0.1, 0.6, 0.0]
