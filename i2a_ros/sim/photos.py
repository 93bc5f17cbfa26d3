"""Pictures of single objects, as a user would take them for an instruction."""

from __future__ import annotations

import math
from contextlib import closing
from functools import lru_cache

import numpy as np

from i2a_ros.core.bullet import pybullet
from i2a_ros.core.frames import Rgb
from i2a_ros.core.settings.sim import SimSettings
from i2a_ros.sim.bullet import Snapshot
from i2a_ros.sim.rendering import Lens, Renderer
from i2a_ros.sim.scene import Scene, SceneItem

_SPOT = (0.5, 0.0)
_DISTANCE = 0.6  # metres
_FILL = 0.7  # the share of the picture that the object may span


def photograph(item: SceneItem, pixels: int = 256, table: str = "plain", tilt: float = 0.0) -> Rgb:
    """The object alone at its yaw, seen `tilt` degrees from straight above. `table` may also be "white"."""
    item = item.model_copy(update={"at": _SPOT, "on": ""})
    scene = Scene.model_validate({"table": "plain" if table == "white" else table, "objects": [item]})
    span = 2 * float(np.linalg.norm(item.form.triangles, axis=-1).max())
    pose = (*_SPOT, item.form.height / 2, *pybullet.getQuaternionFromEuler((0, 0, math.radians(item.yaw))))
    with closing(Renderer(scene, None, SimSettings())) as renderer:
        lens = _lens(pixels, span, item.form.height, tilt)
        return renderer.draw(Snapshot(0.0, np.zeros(0), np.array([pose])), lens, table=table != "white")[0]


@lru_cache(maxsize=8)
def _lens(pixels: int, span: float, height: float, tilt: float) -> Lens:
    target, distance = np.array([*_SPOT, height / 2]), max(_DISTANCE, 2 * span)
    eye = target + distance * np.array([math.sin(math.radians(tilt)), 0, math.cos(math.radians(tilt))])
    return Lens.aimed(eye, target, _FILL * pixels * distance / span, pixels, pixels, (0, 1, 0))
