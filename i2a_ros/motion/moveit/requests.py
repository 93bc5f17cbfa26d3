"""What passes between the executor and the process in which MoveIt plans."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.geometry import Floats
from i2a_ros.core.pose import Pose

GROUP = "arm"  # as the files in config/moveit call it


@dataclass(frozen=True, eq=False)
class Setup:
    parameter_files: tuple[str, ...]
    namespace: str
    joints: tuple[str, ...]
    fingers: tuple[str, ...]
    rest: Floats
    tip: str
    links: tuple[str, ...]  # those with collision geometry
    wrist_links: tuple[str, ...]  # those that a held object may touch


@dataclass(frozen=True, eq=False)
class Mesh:
    label: str
    vertices: Floats  # (n, 3)
    triangles: NDArray[np.intp]  # (m, 3), counter-clockwise from outside


@dataclass(frozen=True, eq=False)
class Scene:
    obstacles: tuple[Mesh, ...]
    held: tuple[Mesh, ...]
    fingers: tuple[float, ...]  # the positions of their joints
    carriage: Pose  # the frame of the held meshes, in the tip's


@dataclass(frozen=True, eq=False)
class Corridor:
    """Where a sampled path must stay."""

    joints: tuple[Floats, Floats]  # lowest and highest
    tip: tuple[Floats, Floats]  # the corners of a box
    tilt: float | None  # the most radians from pointing down


@dataclass(frozen=True, eq=False)
class Plan:
    """Answered by `Planned`."""

    kind: Literal["direct", "around", "straight"]  # a section of config/moveit/pipelines.yaml
    start: Floats
    goal: Floats  # joint positions; for "straight", the tip's position and quaternion x, y, z, w
    corridor: Corridor | None = None


@dataclass(frozen=True, eq=False)
class Planned:
    """A plan that failed may still have points, which show why."""

    error: str  # the name of MoveIt's error code; empty on success
    times: Floats
    positions: Floats
    velocities: Floats


@dataclass(frozen=True, eq=False)
class Check:
    """Answered by the first collision, in words; empty if there is none."""

    path: Floats  # (n, joints)
