"""Joint trajectories."""

from __future__ import annotations

import numpy as np
from builtin_interfaces.msg import Duration
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from i2a_ros.core.errors import Fault
from i2a_ros.core.skills import Trajectory
from i2a_ros.ros.convert.values import floats

_AT_REST = float(np.finfo(np.float32).eps)  # radians a second: joint_trajectory_controller's own test


def trajectory_to_ros(trajectory: Trajectory) -> JointTrajectory:
    """With no stamp, which means "start now" whatever the controller's clock says."""
    points = []
    for time, positions, velocities in zip(trajectory.times, trajectory.positions, trajectory.velocities, strict=True):
        sec, nanosec = divmod(round(time * 1e9), 10**9)
        points.append(
            JointTrajectoryPoint(
                positions=floats(positions),
                velocities=floats(velocities),
                time_from_start=Duration(sec=sec, nanosec=nanosec),
            )
        )
    return JointTrajectory(joint_names=list(trajectory.joints), points=points)


def trajectory_from_ros(message: JointTrajectory) -> Trajectory:
    """Raises `Fault` for a message that joint_trajectory_controller rejects, such as an empty one."""
    points, count = message.points, len(message.joint_names)
    if not points or not count:
        raise Fault("The trajectory is empty.")
    if any(len(point.positions) != count or len(point.velocities) not in (0, count) for point in points):
        raise Fault("Each point of a trajectory needs a position for every joint, and all velocities or none.")
    if any(abs(speed) > _AT_REST for speed in points[-1].velocities):
        raise Fault("The trajectory does not end at rest.")
    return Trajectory(
        tuple(message.joint_names),
        np.array([point.time_from_start.sec + point.time_from_start.nanosec * 1e-9 for point in points]),
        np.array([point.positions for point in points]),
        np.array([point.velocities for point in points] if all(point.velocities for point in points) else []),
    )
