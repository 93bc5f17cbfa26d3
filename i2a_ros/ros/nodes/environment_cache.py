"""The environment cache: what a `{name}` may mean when the goal does not carry it."""

from __future__ import annotations

import time
from collections import deque
from dataclasses import replace

import numpy as np
from geometry_msgs.msg import PointStamped

from i2a_msgs.msg import Pictures
from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Click, Picture
from i2a_ros.core.geometry import Vec3
from i2a_ros.core.limits import MAX_PICTURES
from i2a_ros.core.pictures import pictures_in
from i2a_ros.core.protocols import Camera
from i2a_ros.core.runs import PLACEHOLDER, Request
from i2a_ros.ros.convert.values import picture_from_ros, point_from_ros
from i2a_ros.ros.link import LATCHED
from i2a_ros.ros.nodes.shell import Shell


class EnvironmentCache:
    def __init__(self, shell: Shell, camera: Camera) -> None:
        self._shell, self._camera, self._base = shell, camera, shell.profile().base_link
        self._pictures = Pictures()
        self._clicks: deque[tuple[float, Vec3]] = deque(maxlen=MAX_PICTURES)
        shell.node.create_subscription(Pictures, "task_pictures", self._hear_pictures, LATCHED)
        shell.node.create_subscription(PointStamped, "clicked_point", self._hear_click, MAX_PICTURES)

    def fill(self, request: Request) -> Request:
        """Look in the task's pictures, then in the picture folder. The last clicks stand for the rest, in order."""
        names = {name.lower(): name for name in PLACEHOLDER.findall(request.instruction)}
        for carried in (*request.pictures, *request.points):
            names.pop(carried.lower(), None)
        pictures: dict[str, Picture] = {}
        for picture in self._pictures.pictures:
            if name := names.pop(picture.name.lower(), None):
                pictures[name] = replace(picture_from_ros(picture), name=name)
        in_folder = pictures_in(self._shell.settings.pictures) if names else {}
        points = self._clicked([name for key, name in names.items() if key not in in_folder], request.dry_run)
        return replace(request, pictures={**request.pictures, **pictures}, points={**request.points, **points})

    def _clicked(self, names: list[str], keep: bool) -> dict[str, Click]:
        """A click serves one goal, so that a misspelt name later on cannot quietly come to mean it."""
        oldest = time.monotonic() - self._shell.settings.ros.click_seconds
        clicks = [point for when, point in list(self._clicks) if when > oldest]
        if not names or not clicks:
            return {}
        if len(clicks) < len(names):
            wanted = ", ".join(f"{{{name}}}" for name in names)
            raise BadInput(f"No picture is named {wanted}. That takes {len(names)} clicks, and {len(clicks)} came.")
        pixels = self._camera.capture().main.to_pixels(clicks[-len(names) :])
        if not keep:
            self._clicks.clear()
        return {name: Click(u, v) for name, (u, v) in zip(names, pixels.tolist(), strict=True)}

    def _hear_pictures(self, pictures: Pictures) -> None:
        self._pictures = pictures

    def _hear_click(self, click: PointStamped) -> None:
        point = point_from_ros(click.point)
        if click.header.frame_id in ("", self._base) and np.isfinite(point).all():
            self._clicks.append((time.monotonic(), point))
        else:
            frame = click.header.frame_id
            self._shell.log.warning(f"Ignored a click in the frame {frame!r}. Set RViz's fixed frame to {self._base}.")
