"""The benchmark as a robot: a trajectory controller over its joint commands, a gripper and two RGB-D cameras."""

from __future__ import annotations

import math

import numpy as np

from i2a_ros.bench.libero.remote import Remote
from i2a_ros.core.frames import Frame, Intrinsics, View
from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose
from i2a_ros.core.profile import Profile
from i2a_ros.core.skills import Trajectory
from i2a_ros.sim.bullet import Snapshot
from i2a_ros.sim.servo import STEP, Servo

MOST_STEPS = 4000
HERTZ = 20
CAMERAS = ("wrist", "front")  # from the rest pose the first looks down on the whole workspace, and so is the main one
_WIDTH, _HEIGHT = 1280, 960
_STIFFNESS = 300.0  # per second squared, critically damped: the top of the range that robosuite gives
_REACH = 0.5  # radians from a joint to the goal of one step. With robosuite's 0.05 it would creep
CONTROLLER = {"kp": _STIFFNESS, "output_max": _REACH, "output_min": -_REACH}
_TICKS = round(1 / HERTZ / STEP)  # of the servo, in one step of the benchmark
_LAG = 2 / math.sqrt(_STIFFNESS)  # seconds by which such a spring trails a steady motion
_FIRST_STEPS = 10  # in which the hand opens and the objects, which start in the air, come to rest
_NOTCH = 0.01  # metres by which one step opens or closes the hand
_EMPTY = 0.002  # metres: fingers that are closer than this hold nothing
_FOLLOWING_ERROR = 0.15  # radians
_STILL, _SETTLING_STEPS = 0.01, 10  # a move ends at fewer radians a second, or this many steps after its time


class Panda:
    """A `Plant`. The benchmark takes a step for every twelve of the servo's."""

    def __init__(self, remote: Remote, profile: Profile, stand: float) -> None:
        self._remote, self._profile, self._stand = remote, profile, stand
        self.joint_names, self.fault = (*profile.joints, *profile.tool.fingers), ""
        self.steps = self._ticks = self._settling = self._exposures = 0
        self._positions, self._velocities = map(np.array, remote.ask("joints"))
        self._notches = self._wanted = round(profile.tool.max_opening / _NOTCH)
        self.servo = Servo(self.positions())
        for _ in range(_FIRST_STEPS):
            self._command(self.servo.position, -1)

    @property
    def time(self) -> float:
        return self._ticks * STEP

    @property
    def moving(self) -> bool:
        return self.servo.active or self._settling > 0

    def step(self, count: int = 1) -> None:
        for _ in range(count):
            self._ticks += 1
            if self.servo.active:
                self.servo.advance()
                self._settling = _SETTLING_STEPS
            if self._ticks % _TICKS == 0:
                self._control()

    def start(self, trajectory: Trajectory) -> None:
        self.servo.start(trajectory, self._profile.joints)
        self.fault = ""

    def abort(self) -> None:
        self.servo.brake()

    def positions(self) -> Floats:
        return self._positions[:-2].copy()

    def joint_state(self) -> tuple[Floats, Floats]:
        return self._positions.copy(), self._velocities.copy()

    def grip(self) -> None:
        self._wanted = 0

    def release(self, opening: float = 0.0) -> None:
        widest = self._profile.tool.max_opening
        self._wanted = max(1, round(min(opening or widest, widest) / _NOTCH))

    def holding(self) -> bool:
        return self._notches == 0 and bool(self._positions[-2:].sum() > _EMPTY)

    def snapshot(self) -> Snapshot:
        return Snapshot(self.time, self._positions.copy(), np.empty((0, 7)))

    def capture(self) -> Frame:
        self._exposures += 1  # time passes while a real camera exposes, and stamps must differ
        return Frame(tuple(map(self.view, CAMERAS)), self.time + self._exposures * STEP)

    def view(self, camera: str) -> View:
        rgb, depth, focal, matrix = self._remote.ask("view", camera, _WIDTH, _HEIGHT)
        pose = Pose.of_matrix(np.array(matrix))
        return View(
            camera,
            np.frombuffer(rgb, np.uint8).reshape(_HEIGHT, _WIDTH, 3).copy(),
            np.frombuffer(depth, np.float32).reshape(_HEIGHT, _WIDTH).copy(),
            Intrinsics(focal, focal, (_WIDTH - 1) / 2, (_HEIGHT - 1) / 2),
            pose.at_height(pose.position[2] + self._stand),
        )

    def _control(self) -> None:
        if self.steps >= MOST_STEPS:
            return self._halt(f"The episode is over, after {MOST_STEPS} steps.")
        servo, closing = self.servo, int(np.sign(self._notches - self._wanted))
        velocity = servo.velocity * servo.active
        # The goal holds for a whole step, so it is that of the step's middle, and ahead by what the spring lags.
        self._command(servo.position + velocity * (_LAG - 0.5 / HERTZ), closing)
        self._notches -= closing
        self._settling = max(0, self._settling - 1) if np.abs(self._velocities[:-2]).max() > _STILL else 0
        if servo.active and np.abs(self.positions() - servo.position).max() > _FOLLOWING_ERROR:
            self._halt("The arm met an obstacle and made a protective stop.")

    def _halt(self, fault: str) -> None:
        self.fault, self._settling = fault, 0
        self.servo.hold(self.positions())

    def _command(self, goal: Floats, closing: int) -> None:
        action = [*np.clip((goal - self.positions()) / _REACH, -1, 1).tolist(), closing]
        self._positions, self._velocities = map(np.array, self._remote.ask("step", action))
        self.steps += 1
