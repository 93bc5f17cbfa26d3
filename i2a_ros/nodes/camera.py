"""The camera node: a driver's topics in, frames out on request."""

from __future__ import annotations

from i2a_msgs.srv import Capture
from i2a_ros.nodes.convert.values import frame_to_ros
from i2a_ros.nodes.remote.feed import DriverCamera
from i2a_ros.nodes.shell import Shell


def start(shell: Shell) -> None:
    camera = DriverCamera(shell.link("feed"), shell.profile().camera, shell.settings.ros.camera, shell.timeouts.camera)
    shell.insist(camera.capture)
    shell.serve(Capture, "camera/capture", lambda _: Capture.Response(frame=frame_to_ros(camera.capture())))
    shell.announce()
