"""A cell's main camera and its others, as one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from i2a_ros.core.frames import Frame
from i2a_ros.core.profile import Profile
from i2a_ros.core.protocols import Camera
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.ros.drivers.camera_feed import connect_camera
from i2a_ros.ros.link import Link


@dataclass(frozen=True)
class SeveralCameras:
    """They expose one after another, which will do since the table is still at a look."""

    main: Camera
    others: Mapping[str, Camera]  # by the names of their views

    def capture(self) -> Frame:
        frame = self.main.capture()
        views = (replace(camera.capture().main, name=name) for name, camera in self.others.items())
        return replace(frame, views=(frame.main, *views))


def connect_cameras(link: Link, profile: Profile, timeouts: Timeouts, simulated: bool) -> Camera:
    """The simulated table has only the main one."""
    others = {
        f"camera{number}": connect_camera(link, profile.model_copy(update={"camera": camera}), timeouts, False)
        for number, camera in enumerate(() if simulated else profile.other_cameras, 2)
    }
    return SeveralCameras(connect_camera(link, profile, timeouts, simulated), others)
