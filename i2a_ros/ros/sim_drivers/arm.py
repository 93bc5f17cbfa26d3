"""The simulated arm, behind a driver's topics."""

from __future__ import annotations

from dataclasses import replace

from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Float64
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from i2a_ros.core.errors import Fault
from i2a_ros.core.linkage import linkage_of
from i2a_ros.core.profile import Profile
from i2a_ros.ros.convert.trajectories import trajectory_from_ros
from i2a_ros.ros.convert.values import floats
from i2a_ros.ros.drivers.joints import REPUBLISHER
from i2a_ros.ros.drivers.tools import FINGERS_TOPIC, simulated_names
from i2a_ros.ros.drivers.turns import continuous_joints, whole_turns
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.sim_drivers.faults import Faults
from i2a_ros.ros.sim_drivers.realtime import RealTime
from i2a_ros.ros.sim_drivers.tools import pose_as_tool_driver

_PERIOD = 0.02  # seconds between joint states


class SimulatedArm:
    """Like joint_trajectory_controller, it lets a valid trajectory replace the last, and only logs a bad one.

    It has the habits of real drivers: a speed slider, continuous joints that are reported within half a turn of
    zero and, where the arm's states have a topic of their own, a republisher that restamps the last on `joint_states`.
    """

    def __init__(self, shell: Shell, profile: Profile, world: RealTime, faults: Faults) -> None:
        self._shell, self._world, self._faults, self._fault = shell, world, faults, ""
        self._joints, self._continuous = profile.joints, continuous_joints(profile)
        self._linkage = linkage_of(profile)
        self._hindered, self._state = (False, False), JointState()
        node, (switch, signal) = shell.node, simulated_names(profile.tool)
        self._states = node.create_publisher(JointState, profile.controller.joint_states, 1)
        self._repeats = None
        if self._states.topic_name != node.resolve_topic_name("joint_states"):
            republisher = Node(REPUBLISHER, namespace=node.get_namespace(), use_global_arguments=False)
            shell.afterwards.callback(republisher.destroy_node)
            self._repeats = republisher.create_publisher(JointState, "joint_states", 1)
        node.create_subscription(Float64, "bridge/speed_slider", self._slide, 1)
        self._signal = node.create_publisher(Bool, signal, 1) if signal else None
        node.create_subscription(JointTrajectory, profile.controller.topic, self._follow, 1)
        if profile.tool.fingers:
            node.create_subscription(JointTrajectory, FINGERS_TOPIC, self._move_fingers, 1)
        else:
            node.create_service(SetBool, switch, self._switch)
        pose_as_tool_driver(shell, profile, world)
        shell.repeat(self._report)

    def start(self, message: JointTrajectory) -> None:
        """Raises `Fault` for a trajectory that the controller does not take."""
        if self._faults.protective_stop:
            raise Fault("The arm is in a protective stop, and takes no trajectory.")
        trajectory = trajectory_from_ros(message)
        with self._world.now(wake=True) as physics:
            if sorted(trajectory.joints) == sorted(self._joints):  # a continuous joint goes the short way to it
                order = [self._joints.index(name) for name in trajectory.joints]
                turns = self._continuous[order] * whole_turns(physics.positions()[order] - trajectory.positions[0])
                trajectory = replace(trajectory, positions=trajectory.positions + turns)
            physics.start(trajectory)

    def _report(self) -> float:
        faults = self._faults
        with self._world.now() as physics:
            if faults.protective_stop and physics.moving:
                physics.abort()
            if self._hindered != (hindered := (faults.sagging, faults.blocked)):
                physics.servo.hinder(*hindered)
                self._hindered = hindered
            (positions, velocities), holding, fault = physics.joint_state(), physics.holding(), physics.fault
        stamp, arm = self._shell.node.get_clock().now().to_msg(), slice(len(self._joints))
        if not faults.joint_states_stopped:
            positions[arm] -= self._continuous * whole_turns(positions[arm])
            self._state = JointState(name=physics.joint_names, position=floats(positions), velocity=floats(velocities))
            self._state.header.stamp = stamp
            self._states.publish(self._state)
        if self._repeats:
            self._state.header.stamp = stamp
            self._repeats.publish(self._state)
        if self._signal and holding is not None:
            self._signal.publish(Bool(data=bool(holding)))
        if fault and fault != self._fault:
            self._shell.log.error(fault)
        self._fault = fault
        return _PERIOD

    def _slide(self, share: Float64) -> None:
        if not 0 <= share.data <= 1:
            self._shell.log.error(f"The speed slider goes from 0 to 1, not to {share.data:g}.")
            return
        with self._world.now() as physics:
            physics.servo.pace = share.data

    def _follow(self, message: JointTrajectory) -> None:
        try:
            self.start(message)
        except Fault as fault:
            self._shell.log.error(str(fault))

    def _move_fingers(self, message: JointTrajectory) -> None:
        try:
            opening = self._linkage.opening(*trajectory_from_ros(message).positions[-1])
        except Fault as fault:
            self._shell.log.error(str(fault))
        else:
            self._operate(None if self._linkage.is_shut(opening) else opening)

    def _switch(self, request: SetBool.Request, _: SetBool.Response) -> SetBool.Response:
        self._operate(None if request.data else 0.0)
        return SetBool.Response(success=True)

    def _operate(self, opening: float | None) -> None:
        with self._world.now(wake=True) as physics:
            if opening is None:
                physics.grip()
            else:
                physics.release(opening)
