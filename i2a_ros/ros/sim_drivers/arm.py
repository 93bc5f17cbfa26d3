"""The simulated arm, behind a driver's topics."""

from __future__ import annotations

from sensor_msgs.msg import JointState
from std_msgs.msg import Bool
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from i2a_ros.core.errors import Fault
from i2a_ros.core.profile import Profile
from i2a_ros.ros.convert.trajectories import trajectory_from_ros
from i2a_ros.ros.convert.values import floats
from i2a_ros.ros.drivers.tools import FINGERS_TOPIC, simulated_names
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.sim_drivers.faults import Faults
from i2a_ros.ros.sim_drivers.realtime import RealTime
from i2a_ros.ros.sim_drivers.tools import pose_as_tool_driver

_PERIOD = 0.02  # seconds between joint states


class SimulatedArm:
    """Like joint_trajectory_controller, it lets a valid trajectory replace the last, and only logs a bad one."""

    def __init__(self, shell: Shell, profile: Profile, world: RealTime, faults: Faults) -> None:
        self._shell, self._world, self._faults, self._fault = shell, world, faults, ""
        node, (switch, signal) = shell.node, simulated_names(profile.tool)
        self._states = node.create_publisher(JointState, profile.controller.joint_states, 1)
        self._signal = node.create_publisher(Bool, signal, 1) if signal else None
        node.create_subscription(JointTrajectory, profile.controller.topic, self._follow, 1)
        if profile.tool.fingers:
            node.create_subscription(JointTrajectory, FINGERS_TOPIC, self._move_fingers, 1)
        else:
            node.create_service(SetBool, switch, self._switch)
        pose_as_tool_driver(shell, profile.tool, world)
        shell.repeat(self._report)

    def _report(self) -> float:
        with self._world.now() as physics:
            if self._faults.protective_stop and physics.moving:
                physics.abort()
            (positions, velocities), holding, fault = physics.joint_state(), physics.holding(), physics.fault
        state = JointState(name=list(physics.joint_names), position=floats(positions), velocity=floats(velocities))
        state.header.stamp = self._shell.node.get_clock().now().to_msg()
        if not self._faults.joint_states_stopped:
            self._states.publish(state)
        if self._signal and holding is not None:
            self._signal.publish(Bool(data=bool(holding)))
        if fault and fault != self._fault:
            self._shell.log.error(fault)
        self._fault = fault
        return _PERIOD

    def _follow(self, message: JointTrajectory) -> None:
        try:
            if self._faults.protective_stop:
                raise Fault("The arm is in a protective stop, and takes no trajectory.")
            trajectory = trajectory_from_ros(message)
            with self._world.now(wake=True) as physics:
                physics.start(trajectory)
        except Fault as fault:
            self._shell.log.error(str(fault))

    def _move_fingers(self, message: JointTrajectory) -> None:
        try:
            opening = float(trajectory_from_ros(message).positions[-1].sum())
        except Fault as fault:
            self._shell.log.error(str(fault))
        else:
            self._operate(opening if opening > 0 else None)

    def _switch(self, request: SetBool.Request, _: SetBool.Response) -> SetBool.Response:
        self._operate(None if request.data else 0.0)
        return SetBool.Response(success=True)

    def _operate(self, opening: float | None) -> None:
        with self._world.now(wake=True) as physics:
            if opening is None:
                physics.grip()
            else:
                physics.release(opening)
