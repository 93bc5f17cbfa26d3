# The joints' speeds and accelerations come from the robot's profile and URDF.
/**:
  ros__parameters:
    robot_description_planning:
      # Pilz samples a line every 0.1 s, so these put its points 2 cm apart at most. They are not
      # the arm's pace: the line is timed afterwards, at the profile's tool_speed.
      cartesian_limits:
        max_trans_vel: 0.2
        max_trans_acc: 0.5
        max_trans_dec: -0.5
        max_rot_vel: 1.0
