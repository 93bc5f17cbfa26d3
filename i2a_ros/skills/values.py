"""The values that skills take and give, as programs and users' own skills know them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from i2a_ros.core.frames import Click, Picture
from i2a_ros.core.geometry import wrapped
from i2a_ros.core.objects import SceneObject

# The type check does not see through `Any`, so arguments are checked again as they arrive.
Number = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-1e6, le=1e6)]
Position = tuple[Number, Number]
Text = Annotated[str, Field(max_length=1000)]
Point = Click
Examples = Annotated[list[tuple[Picture, Picture]], Field(min_length=1)]


@dataclass(frozen=True, eq=False)
class Obj:
    """A snapshot of an object: it keeps these values after the object moves."""

    obj: SceneObject = field(repr=False)
    turned: float = 0.0  # radians that this run had turned it by then

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Obj) and other.id == self.id

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"<{self.obj.label} {self.id}>"

    @property
    def id(self) -> int:
        return int(self.obj.id)

    @property
    def name(self) -> str:
        """a guess"""
        return self.obj.name or self.obj.shape or "object"

    @property
    def color(self) -> str:
        return self.obj.color

    @property
    def pattern(self) -> str:
        """empty if plain"""
        return self.obj.pattern

    @property
    def shape(self) -> str:
        return self.obj.shape

    @property
    def position(self) -> Position:
        return (float(self.obj.center[0]), float(self.obj.center[1]))

    @property
    def pixel(self) -> tuple[int, int]:
        return (int(self.obj.pixel[0]), int(self.obj.pixel[1]))

    @property
    def yaw(self) -> float:
        """of its long side; turn=yaw squares it with the table"""
        return math.degrees(wrapped(self.obj.yaw, self.obj.symmetry))

    @property
    def size(self) -> float:
        """sqrt(length * width)"""
        return float(self.obj.size)

    @property
    def width(self) -> float:
        return float(self.obj.width)

    @property
    def height(self) -> float:
        return float(self.obj.height)

    @property
    def length(self) -> float:
        return float(self.obj.length)

    @property
    def brightness(self) -> float:
        """0 to 1"""
        return float(self.obj.brightness)

    @property
    def is_container(self) -> bool:
        return bool(self.obj.opening) and self.obj.shape != "ring"


# What a program sees of an `Obj`. Each one's docstring is its comment in the stubs.
ATTRIBUTES = {name: value for name, value in vars(Obj).items() if isinstance(value, property)}
