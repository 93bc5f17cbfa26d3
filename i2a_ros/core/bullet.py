"""A PyBullet world with the profile's arm in it. The simulator and the built-in planner each have their own."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from i2a_ros.core.bullet_urdf import URDF, bullet_files
from i2a_ros.core.description import description_of
from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.linkage import linkage_of
from i2a_ros.core.profile import Profile


@contextmanager
def _without_stderr() -> Iterator[None]:
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


with _without_stderr():  # its C code prints a banner, so all other modules take it from here
    import pybullet


class World:
    """PyBullet's functions, bound to one connection. Its own `BulletClient` prints, and binds on every call."""

    def __init__(self, gui: bool = False) -> None:
        self._id = pybullet.connect(pybullet.GUI if gui else pybullet.DIRECT)
        if self._id < 0:
            raise Fault("PyBullet could not start. Close other simulators in this process.")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        function = partial(getattr(pybullet, name), physicsClientId=self._id)
        setattr(self, name, function)
        return function

    def close(self) -> None:
        # PyBullet hands the id out again, so no bound function may outlive the connection.
        connection = vars(self).get("_id", -1)
        vars(self).clear()
        self._id = -1
        if connection >= 0 and pybullet.isConnected(connection):
            pybullet.disconnect(connection)

    def __del__(self) -> None:
        if pybullet is not None:  # it is gone when the interpreter shuts down
            self.close()


class Robot:
    """The arm's body in a world, and the indices of its parts."""

    def __init__(self, world: World, profile: Profile, flags: int = 0) -> None:
        self._world, self.linkage = world, linkage_of(profile)
        flags |= pybullet.URDF_USE_INERTIA_FROM_FILE | pybullet.URDF_USE_IMPLICIT_CYLINDER
        with tempfile.TemporaryDirectory() as folder:
            for name, content in bullet_files(description_of(profile)).items():
                Path(folder, name).write_bytes(content)
            try:
                self.body = world.loadURDF(f"{folder}/{URDF}", useFixedBase=True, flags=flags)
            except pybullet.error as error:
                raise BadInput(f"PyBullet cannot load {profile.urdf}. Its own message is above.") from error
        self.info = [world.getJointInfo(self.body, index) for index in range(world.getNumJoints(self.body))]
        joints = {info[1].decode(): info[0] for info in self.info}
        self.links = {info[12].decode(): info[0] for info in self.info}
        self.joints = [joints[name] for name in profile.joints]
        self.fingers = [joints[name] for name in self.linkage.joints]
        self.tip = self.links[profile.tool.link]

    def parent(self, link: int) -> int:
        return self.info[link][16]

    def moved_by(self, link: int, joints: Sequence[int]) -> bool:
        return link >= 0 and (link in joints or self.moved_by(self.parent(link), joints))

    def stand(self, arm: Sequence[float], opening: float) -> None:
        """Put the arm's joints at these positions at once, and part the fingers by so many metres."""
        self.pose([*arm, *self.linkage.positions(opening)])

    def pose(self, positions: Sequence[float]) -> None:
        """Put the joints, then the fingers, at these positions at once."""
        self._world.resetJointStatesMultiDof(self.body, self.joints + self.fingers, [[value] for value in positions])
