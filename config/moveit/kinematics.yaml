/**:
  ros__parameters:
    robot_description_kinematics:
      arm:
        kinematics_solver: kdl_kinematics_plugin/KDLKinematicsPlugin
        # Only straight moves ask for IK, each from the pose before. More time would buy only random
        # restarts, whose answers lie on another branch.
        kinematics_solver_timeout: 0.001
        max_solver_iterations: 60
