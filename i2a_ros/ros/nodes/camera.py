"""The camera node: a driver's topics in, frames out on request."""

from __future__ import annotations

import numpy as np

from i2a_msgs.srv import Capture
from i2a_ros.calibration.landmarks import Landmarks
from i2a_ros.calibration.plausibility import require_foot, require_table
from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import Frame
from i2a_ros.core.protocols import Camera
from i2a_ros.ros.convert.values import frame_to_ros
from i2a_ros.ros.drivers.several_cameras import connect_cameras
from i2a_ros.ros.nodes.glimpses import Glimpses
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.proxies.camera import GLIMPSE
from i2a_ros.ros.worlds import served

_DARK = 24  # of 255: even a black table is brighter than this somewhere, under a camera's own exposure
_HOT_PIXELS = 0.001  # the share of a dark frame that may be brighter
_LEAST_TABLE = 0.05  # of the depth image; a shiny or black table gives few readings
_WRONG_UNIT = 1.8  # a depth that is too large by this factor is no error of calibration
_STRIDE = 8  # pixels between the readings that are judged


def start(shell: Shell) -> None:
    camera: Camera
    profile, landmarks = shell.profile(), Landmarks(shell.files().landmarks)
    if shell.options.benchmark:
        camera = served(shell.options.world).camera(shell)
    else:
        camera = connect_cameras(shell.link("feed"), profile, shell.timeouts, shell.options.simulated)
    shell.insist(camera.capture)

    def capture(_: Capture.Request) -> Capture.Response:
        frame = to_scale(uncovered(camera.capture()))
        if not shell.options.simulated:  # a simulator says where its camera is
            require_table(frame.main, profile.workspace)
            require_foot(frame.main, profile)
            landmarks.watch(frame.main)
        return Capture.Response(frame=frame_to_ros(frame))

    shell.serve(Capture, "camera/capture", capture)
    if shell.options.benchmark:
        shell.serve(Capture, GLIMPSE, capture)
    else:
        Glimpses(shell)
    shell.announce()


def uncovered(frame: Frame) -> Frame:
    """A covered camera shows an empty table, which would confirm any move to a place out of view."""
    view = frame.main
    if np.mean(view.rgb > _DARK) < _HOT_PIXELS:
        raise Fault("The camera's picture is black. Is the camera covered, or the light off?")
    if view.depth is not None and view.pose and np.mean(view.depth > view.pose.translation[2] / 2) < _LEAST_TABLE:
        raise Fault(
            "The camera's depth does not reach the table. Is the camera covered, or something in front of it? "
            "If not, `i2a doctor` names the camera.depth_scale that it needs."
        )
    return frame


def to_scale(frame: Frame) -> Frame:
    """Depth in a finer unit than millimetres puts all that is seen far beneath the table."""
    view = frame.main
    if view.depth is None or view.pose is None or not view.calibrated:
        return frame
    v, u = _STRIDE * np.argwhere(view.depth[::_STRIDE, ::_STRIDE] > 0).T
    height = view.pose.translation[2]
    drops = height - view.to_points(np.column_stack([u, v]), view.depth[v, u])[:, 2]
    if len(drops) and (factor := np.quantile(drops, _LEAST_TABLE) / height) > _WRONG_UNIT:
        raise Fault(
            f"The camera's depth puts the table {factor:.2g} times as far away as its calibration does. If the depth "
            f"is in another unit, multiply camera.depth_scale in the profile by about {1 / factor:.2g}: "
            "`i2a doctor` names the exact figure."
        )
    return frame
