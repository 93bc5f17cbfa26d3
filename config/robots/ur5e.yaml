# A Universal Robots UR5e with a vacuum cup, under ur_robot_driver, and a RealSense camera.
version: 1
name: ur5e
urdf: ../../urdf/ur5e.urdf
base_link: base_link
joints: [shoulder_pan_joint, shoulder_lift_joint, elbow_joint, wrist_1_joint, wrist_2_joint, wrist_3_joint]
rest: [1.1, -1.75, 1.85, -1.6708, -1.5708, 0.0]

controller:
  action: scaled_joint_trajectory_controller/follow_joint_trajectory
  topic: scaled_joint_trajectory_controller/joint_trajectory
  joint_states: joint_states

tool:
  kind: suction
  link: tool_tip
  cup_radius: 0.005
  cup_press: 0.004
  seconds: 0.2
  driver:
    interface: set_io
    name: io_and_status_controller/set_io
    pin: 16                                     # the tool flange's first digital output
    signal: io_and_status_controller/io_states
    signal_pin: 16                              # its first digital input

camera:
  color: camera/camera/color/image_raw
  info: camera/camera/color/camera_info
  depth: camera/camera/aligned_depth_to_color/image_raw

workspace: {x: [0.25, 0.75], y: [-0.4, 0.4]}
lowest_height: 0.001
speed_scale: 0.1      # on a real arm; raise it once the cell has proved itself
obstacles: []         # such as {name: post, center: [0.2, 0.6, 0.5], size: [0.05, 0.05, 1.0]}
places:
  outbox: [0.1, 0.6, 0.0]
