"""What the tool holds, noted in a file so that it outlives the process."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError
from scipy.spatial.transform import Rotation

from i2a_ros.core.geometry import Vec3
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pose import Pose
from i2a_ros.motion.grasping.grasp import Grasp
from i2a_ros.motion.skills import Hold

_log = logging.getLogger(__name__)


class _Tip(BaseModel):
    position: Vec3
    yaw: float
    lean: Vec3 = (0.0, 0.0, 0.0)  # the rotation vector from pointing down at that yaw, in the tool's frame


class _Grasp(BaseModel):
    pose: _Tip
    opening: float = 0.0


class _Hold(BaseModel):
    thing: SceneObject
    grasp: _Grasp

    @classmethod
    def of(cls, hold: Hold) -> _Hold:
        pose = hold.grasp.pose
        x, y, z = Rotation.from_matrix(Pose.downward(pose.position, pose.yaw).rotation.T @ pose.rotation).as_rotvec()
        tip = _Tip(position=pose.position, yaw=pose.yaw, lean=(x, y, z))
        return cls(thing=hold.thing, grasp=_Grasp(pose=tip, opening=hold.grasp.width))

    def read(self) -> Hold:
        tip = self.grasp.pose
        pose = Pose.downward(tip.position, tip.yaw) @ Pose.of((0, 0, 0), Rotation.from_rotvec(tip.lean))
        return Hold(self.thing, Grasp(pose, self.grasp.opening))


class _Note(BaseModel):
    version: Literal[1] = 1
    hold: _Hold


class HoldMemory:
    """A file that cannot be read or written never stops the arm: the tool's signal still says that it holds."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.hold: Hold | None = None
        if path is not None and path.exists():
            try:
                self.hold = _Note.model_validate_json(path.read_bytes()).hold.read()
            except (OSError, ValidationError) as error:
                _log.warning("Cannot read what the tool holds from %s: %s", path, error)

    def keep(self, hold: Hold | None) -> None:
        self.hold = hold
        if self._path is None:
            return
        try:
            if hold is None:
                self._path.unlink(missing_ok=True)
            else:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.write_text(_Note(hold=_Hold.of(hold)).model_dump_json(), encoding="utf-8")
        except OSError as error:
            _log.warning("Cannot note what the tool holds in %s: %s", self._path, error)
