"""The checks of `i2a doctor` that listen to the drivers. None of them moves anything."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from i2a_ros.calibration.landmarks import Landmarks
from i2a_ros.calibration.plausibility import require_foot, require_table
from i2a_ros.core.errors import Fault, I2AError
from i2a_ros.core.frames import View
from i2a_ros.findings import Doubt, Finding, check_calibration, check_depth, examine
from i2a_ros.motion.kinematics import Kinematics
from i2a_ros.ros.commissioning.drivers import Drivers
from i2a_ros.ros.drivers.camera_feed import connect_camera, stamp_of

_SAME_CLOCK = 5.0  # seconds; an image that seems older, or from the future, is stamped by another clock
_POLLING = 0.05  # seconds that pass between an image's arrival and our look at it


def examine_arm(drivers: Drivers) -> Iterator[Finding]:
    yield (joints := examine("joints", lambda: _joints(drivers)))
    if joints.status == "failed":
        yield Finding("controller", "skipped", "It needs the joint states.")
    else:
        yield examine("controller", lambda: _controller(drivers))
    yield examine("tool", lambda: _tool(drivers))


def examine_camera(drivers: Drivers) -> Iterator[Finding]:
    profile, later = drivers.profile, ("stamps", "depth", "calibration")
    # The bridge stands in for a real camera too, and then a calibration that the user has given is on trial.
    simulated = drivers.simulated and not profile.camera.calibration
    if drivers.simulated and not drivers.settings.sim.depth:
        profile = profile.model_copy(update={"camera": profile.camera.model_copy(update={"depth": ""})})
    timeouts = drivers.timeouts.model_copy(update={"joint_states": drivers.timeouts.heartbeat})
    try:
        camera = connect_camera(drivers.link("camera"), profile, timeouts, simulated)
    except I2AError as error:
        yield Finding("calibration", "failed", str(error))
        return
    try:
        color, depth, info = camera.messages()
        age = time.time() - stamp_of(color)
        view = camera.view(color, depth, info)
    except Fault as error:
        yield Finding("camera", "failed", str(error))
        yield from (Finding(check, "skipped", "It needs the camera.") for check in later)
        return
    forms = " and ".join(getattr(one, "encoding", "compressed") for one in (color, depth) if one)
    yield Finding("camera", "ok", f"{info.width} x {info.height} pixels, {forms}, in {color.header.frame_id!r}.")
    yield examine("stamps", lambda: _stamps(age, np.inf if drivers.simulated else profile.camera.latency))
    try:
        view, unplaced = replace(view, pose=camera.locate(color.header.frame_id)), ""
    except Fault as error:
        unplaced = str(error)
    yield (units := examine("depth", lambda: check_depth(view, profile.workspace, profile.camera.depth_scale)))
    if unplaced:
        yield Finding("calibration", "failed", unplaced)
    else:
        usable = replace(view, depth=None) if units.status == "failed" else view
        yield examine("calibration", lambda: _calibration(usable, drivers, simulated))


def _calibration(view: View, drivers: Drivers, simulated: bool) -> str:
    """What the camera node would refuse comes before any doubt."""
    profile = drivers.profile
    require_table(view, profile.workspace)
    require_foot(view, profile)
    watched = simulated or Landmarks(drivers.files.landmarks).suffice(view)
    found = check_calibration(view, profile.workspace)
    if not watched:
        raise Doubt(
            f"{found} But its view is too plain to show a knock to the camera. Tape a scrap of print near each "
            "corner of its picture."
        )
    return found


def _joints(drivers: Drivers) -> str:
    kinematics, joints = Kinematics(drivers.profile), drivers.joints()
    positions = joints.fresh().positions
    joints.require_first_hand()
    for name, low, position, high in zip(
        drivers.profile.joints, kinematics.lower, positions, kinematics.upper, strict=True
    ):
        if not low <= position <= high:
            raise Fault(f"{name} is at {position:.3f}, past its limits in the URDF. Is the URDF this arm's?")
    angles = ", ".join(f"{position:.4f}" for position in positions)
    return f"At [{angles}], with the tool's tip at {kinematics.tool_pose(positions)}."


def _controller(drivers: Drivers) -> str:
    (arm := drivers.arm()).require()
    arm.positions()
    speed = drivers.settings.robot.speed_scale or drivers.profile.speed_scale
    return f"Moves go to {arm}{' (simulated)' if drivers.simulated else ''}. A real arm moves at {speed:.0%} speed."


def _tool(drivers: Drivers) -> str:
    drivers.tool.require()
    if drivers.tool.holding():
        raise Doubt("Its signal says that it holds something. If it does not, check the signal's wiring and polarity.")
    if not drivers.profile.tool.driver.signal:
        raise Doubt("It has no signal, so only the camera notices a missed grasp. Set tool.driver.signal if it can.")
    return "Its driver is there, and its signal is heard."


def _stamps(age: float, latency: float) -> str:
    if not 0 <= age < _SAME_CLOCK:
        return "They advance, on another clock than this machine's, so camera.latency cannot be checked."
    if age > latency + _POLLING:
        raise Doubt(f"An image was {age:.2f} s old on arrival. Set camera.latency in the profile to at least that.")
    return f"They advance, and an image was {age:.2f} s old on arrival."
