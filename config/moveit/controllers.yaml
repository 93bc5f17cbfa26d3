# MoveIt is given no controller, so it cannot move the arm. The executor passes each plan through its
# guards and sends it to the FollowJointTrajectory action that the robot's profile names.
/**:
  ros__parameters:
    moveit_controller_manager: moveit_simple_controller_manager/MoveItSimpleControllerManager
