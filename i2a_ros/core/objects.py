"""Objects as perception reports them, and the questions that it answers about them."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator

from i2a_ros.core.frames import Click, Frame, Labels, Picture
from i2a_ros.core.geometry import Polygon, Vec2, Vec3, as_polygon, rotated
from i2a_ros.core.pose import Pose

Aspect = Literal["all", "shape", "texture"]
# (n, 3) points in the base frame. In JSON they are a list of lists.
Cloud = Annotated[
    NDArray[np.float32],
    PlainValidator(lambda points: np.array(points, np.float32).reshape(-1, 3)),
    PlainSerializer(lambda points: points.tolist()),
]

NO_POINTS: Cloud = np.empty((0, 3), np.float32)


@dataclass(frozen=True)
class Cavity:
    """One pocket of a container that is divided."""

    opening: Polygon  # its edge, from above
    floor: float  # the z at which something put into it comes to rest


@dataclass(frozen=True)
class SceneObject:
    """One object, measured in the base frame.

    In a picture that cannot be related to the table (`metric` is false) the geometry is in pixels
    of that picture, x down and y right, and heights are 0.
    """

    id: int
    center: Vec3  # the centroid of `outline`, halfway between the underside and the top
    height: float  # from the underside to the highest point
    outline: Polygon  # the outer edge, from above
    grasp: Vec3  # a point of the upper surface, on the material, where a suction cup holds best
    yaw: float = 0.0  # the direction of the long side
    length: float = 0.0
    width: float = 0.0  # never more than `length`
    symmetry: int = 1  # how often it repeats in a full turn; 0 if it is round
    opening: Polygon = ()  # the inner edge of a container or a frame; empty for a solid
    floor: float = 0.0  # the z at which something put through the opening comes to rest
    support: int = 0  # the id of the object that it lies on or in; 0 for the table
    color: str = ""
    pattern: str = ""
    shape: str = ""
    brightness: float = 0.0  # 0 for black to 1 for white
    box: tuple[int, int, int, int] = (0, 0, 0, 0)  # u0, v0, u1, v1 in the main view, ends excluded
    pixel: tuple[int, int] = (0, 0)  # u, v of a pixel well inside its mask
    picture: str = ""  # the name of the picture that shows it; empty if it is on the table
    metric: bool = True
    name: str = ""  # an everyday noun, such as "banana"; empty where the measured shape says it all
    cavities: tuple[Cavity, ...] = ()  # the pockets within `opening`; empty if it is undivided
    # The surface that was seen, a point every few millimetres; none without depth.
    points: Cloud = field(default_factory=lambda: NO_POINTS, compare=False, repr=False)

    @property
    def label(self) -> str:
        if self.name:
            return self.name
        return " ".join(word for word in (self.color, self.pattern, self.shape or "object") if word)

    @property
    def position(self) -> Vec2:
        return self.center[:2]

    @property
    def pose(self) -> Pose:
        return Pose.upright(self.center, self.yaw)

    @property
    def size(self) -> float:
        """The one measure of "large" and "small": the side of a square of its length times its width."""
        return math.sqrt(self.length * self.width)

    @property
    def top(self) -> float:
        return self.center[2] + self.height / 2

    @property
    def bottom(self) -> float:
        return self.center[2] - self.height / 2

    def moved(self, center: Vec3, turn: float = 0.0) -> SceneObject:
        """The same object with a new centre, turned about it. Pixel fields keep their values."""

        def carried(points: Polygon) -> Polygon:
            offsets = np.reshape(points, (-1, 2)) - self.position
            return as_polygon(rotated(offsets, turn) + center[:2])

        rise = center[2] - self.center[2]
        return replace(
            self,
            center=center,
            outline=carried(self.outline),
            opening=carried(self.opening),
            grasp=(*carried((self.grasp[:2],))[0], self.grasp[2] + rise),
            floor=self.floor + rise,
            cavities=tuple(Cavity(carried(cavity.opening), cavity.floor + rise) for cavity in self.cavities),
            points=Pose.upright(center, turn).apply(self.points - self.center).astype(np.float32),
            yaw=math.remainder(self.yaw + turn, math.tau),
        )


@dataclass(frozen=True, eq=False)
class Observation:
    """What one look found."""

    frame: Frame
    objects: tuple[SceneObject, ...]
    labels: Labels  # ids by pixel of the main view
    # All else that stands in view, which the arm must not touch. Their ids are negative, and last for one look.
    obstacles: tuple[SceneObject, ...] = ()


@dataclass(frozen=True)
class Query:
    """A reference to be resolved by appearance: words, a picture, a click, or a known object's id."""

    what: str | Picture | Click | int
    aspect: Aspect = "all"


@dataclass(frozen=True)
class Answer:
    """Which objects fit a query.

    `best` gives the three honest answers: one id, none, or several that are too close to call.
    """

    fitting: tuple[int, ...]  # every object that fits, best first
    best: tuple[int, ...]
    scores: tuple[float, ...] = ()  # one for each of `fitting`, from 0 to 1
    doubtful: tuple[int, ...] = ()  # objects outside `fitting` that may belong, and cannot be judged
    unclear: tuple[int, ...] = ()  # objects that may be meant, and are too small in the picture to tell

    def news(self, among: Collection[int]) -> bool:
        """Whether the query brought something to light, which the next look will show. Its id is among the doubtful."""
        return any(id_ not in among for id_ in self.doubtful)


@dataclass(frozen=True)
class ModelUse:
    """How often the models have run since perception started, and what users should know of them."""

    sam_calls: int = 0
    clip_calls: int = 0
    notices: tuple[str, ...] = ()
