"""A benchmark's second camera: the bridge's end of its topics, and the camera node's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from i2a_ros.core.frames import View
from i2a_ros.core.profile import CameraProfile
from i2a_ros.core.protocols import Camera
from i2a_ros.ros.drivers.camera_feed import DriverCamera, connect_camera
from i2a_ros.ros.drivers.mount import SimulatedMount
from i2a_ros.ros.drivers.several_cameras import SeveralCameras
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.sim_drivers.camera import SimulatedCamera
from i2a_ros.ros.sim_drivers.faults import Faults


@dataclass(frozen=True)
class SecondCamera:
    name: str  # of its view
    prefix: str  # of its topics
    depth: bool

    def publish(self, shell: Shell, expose: Callable[[], View], faults: Faults) -> None:
        profile = shell.profile().model_copy(update={"camera": self._topics()})
        SimulatedCamera(shell, profile, expose, faults, f"{self.prefix}/pose", f"{self.prefix}_color_optical_frame")

    def beside_the_first(self, shell: Shell) -> Camera:
        link, timeouts = shell.link("feed"), shell.timeouts
        mount = SimulatedMount(link, timeouts, f"{self.prefix}/pose")
        second = DriverCamera(link, self._topics(), mount.pose, timeouts.camera)
        return SeveralCameras(connect_camera(link, shell.profile(), timeouts, simulated=True), {self.name: second})

    def _topics(self) -> CameraProfile:
        color, depth = f"{self.prefix}/color", f"{self.prefix}/depth/image_raw" if self.depth else ""
        return CameraProfile(color=f"{color}/image_raw", info=f"{color}/camera_info", depth=depth)
