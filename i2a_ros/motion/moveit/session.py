"""One `MoveItPy`, asked for plans. Every request names its start, its goal and its limits afresh."""

from __future__ import annotations

import math

import numpy as np
from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion
from moveit.planning import MoveItPy, PlanRequestParameters
from moveit_msgs import msg
from rclpy.logging import LoggingSeverity, set_logger_level
from shape_msgs.msg import SolidPrimitive
from std_msgs.msg import Header

from i2a_ros.core.errors import Fault
from i2a_ros.core.geometry import Floats
from i2a_ros.motion.moveit.requests import GROUP, Check, Corridor, Plan, Planned, Scene, Setup
from i2a_ros.motion.moveit.scene import CollisionScene

_ERRORS = {getattr(msg.MoveItErrorCodes, name): name for name in dir(type(msg.MoveItErrorCodes)) if name.isupper()}


class Session:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._moveit = MoveItPy("moveit", setup.namespace, list(setup.parameter_files))
        set_logger_level("", LoggingSeverity.WARN)  # else it logs a dozen lines for each plan
        self._monitor = self._moveit.get_planning_scene_monitor()
        with self._monitor.read_write() as scene:
            self._scene, self._base = CollisionScene(setup, scene), Header(frame_id=scene.planning_frame)

    def answer(self, request: Scene | Check | Plan) -> Planned | str | None:
        with self._monitor.read_write() as scene:
            if isinstance(request, Scene):
                self._scene.fill(request)
                return None
            return self._scene.first_hit(request.path) if isinstance(request, Check) else self._plan(request, scene)

    def _plan(self, request: Plan, scene: object) -> Planned:
        arm = self._moveit.get_planning_component(GROUP)  # a new one, which has no earlier goal to fall back on
        if request.kind == "straight":
            x, y, z, *turn = request.goal.tolist()
            pose = Pose(position=Point(x=x, y=y, z=z), orientation=Quaternion(**dict(zip("xyzw", turn, strict=True))))
            goal = {"pose_stamped_msg": PoseStamped(header=self._base, pose=pose), "pose_link": self._setup.tip}
        else:
            goal = {"robot_state": self._scene.state(request.goal)}
        if not (
            arm.set_start_state(robot_state=self._scene.state(request.start))
            and arm.set_goal_state(**goal)
            and (request.corridor is None or arm.set_path_constraints(self._constraints(request.corridor)))
        ):
            raise Fault("MoveIt did not take the start or the goal of a move.")
        result = arm.plan(PlanRequestParameters(self._moveit, request.kind), planning_scene=scene)

        error = "" if result else _ERRORS.get(result.error_code.val, "FAILURE")
        if result.trajectory is None or not len(result.trajectory):
            return Planned(error or "FAILURE", np.empty(0), np.empty(0), np.empty(0))
        trajectory = result.trajectory.get_robot_trajectory_msg().joint_trajectory
        points, order = trajectory.points, [trajectory.joint_names.index(name) for name in self._setup.joints]
        return Planned(
            error,
            np.array([point.time_from_start.sec + point.time_from_start.nanosec * 1e-9 for point in points]),
            np.array([point.positions for point in points])[:, order],
            np.array([point.velocities or [0.0] * len(order) for point in points])[:, order],
        )

    def _constraints(self, corridor: Corridor) -> msg.Constraints:
        setup, constraints = self._setup, msg.Constraints()
        constraints.joint_constraints = [
            msg.JointConstraint(
                joint_name=name, position=middle, tolerance_above=half, tolerance_below=half, weight=1.0
            )
            for name, middle, half in zip(setup.joints, *_middle_and_half(*corridor.joints), strict=True)
        ]
        (x, y, z), halves = _middle_and_half(*corridor.tip)
        box = msg.BoundingVolume(
            primitives=[SolidPrimitive(type=SolidPrimitive.BOX, dimensions=[2 * half for half in halves])],
            primitive_poses=[Pose(position=Point(x=x, y=y, z=z))],
        )
        tip = {"header": self._base, "link_name": setup.tip, "weight": 1.0}
        constraints.position_constraints = [msg.PositionConstraint(constraint_region=box, **tip)]
        if corridor.tilt is not None:
            down = msg.OrientationConstraint(
                orientation=Quaternion(x=1.0, w=0.0),
                absolute_x_axis_tolerance=corridor.tilt,
                absolute_y_axis_tolerance=corridor.tilt,
                absolute_z_axis_tolerance=math.tau,
                **tip,
            )
            constraints.orientation_constraints = [down]
        return constraints


def _middle_and_half(low: Floats, high: Floats) -> tuple[list[float], list[float]]:
    return ((low + high) / 2).tolist(), ((high - low) / 2).tolist()
