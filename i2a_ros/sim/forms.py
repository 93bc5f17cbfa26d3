"""The solid form of an object: the surface that is drawn, and the convex pieces that collide."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely

from i2a_ros.core.frames import Rgb
from i2a_ros.core.geometry import Floats
from i2a_ros.core.polygons import convex_pieces, corners
from i2a_ros.sim.outlines import outline

MARGIN = 0.001  # metres that Bullet adds round every convex hull; the pieces are that much smaller
WALL = 0.008  # metres: the thickness of a container's wall
FLOOR = 0.005  # and of its floor
_DENSITY = 600.0  # kilograms a cubic metre: wood, or hollow plastic
_MASSES = (0.02, 0.25)  # kilograms, where none is given; the solver likes masses alike, and the tools can lift these
_BOWL_FOOT = 0.9  # a bowl's radius at the table, as a share of that at the rim


@dataclass(frozen=True)
class Layer:
    """Material that fills a region between two heights above the object's underside."""

    region: shapely.Geometry
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Skin:
    """A surface with one look."""

    triangles: Floats  # (n, 3, 3), counter-clockwise from outside
    uv: Floats  # (n, 3, 2): where each corner is in the texture, from its lower left
    texture: Rgb | None = None  # None takes the object's colour
    per_face: bool = False  # the texture is a list of the faces' colours, and no picture

    def reversed(self) -> Skin:
        return replace(self, triangles=self.triangles[:, ::-1], uv=self.uv[:, ::-1])


@dataclass(frozen=True)
class Form:
    """A stack of layers. Its surface and pieces have their origin at the outline's centroid, at half height."""

    layers: tuple[Layer, ...]

    @property
    def height(self) -> float:
        return max(layer.high for layer in self.layers)

    @cached_property
    def footprint(self) -> shapely.Geometry:
        return shapely.union_all([layer.region for layer in self.layers])

    @property
    def volume(self) -> float:
        return sum(layer.region.area * (layer.high - layer.low) for layer in self.layers)

    @property
    def mass(self) -> float:
        return float(np.clip(_DENSITY * self.volume, *_MASSES))

    @cached_property
    def balance(self) -> Floats:
        """Its centre of mass."""
        return np.zeros(3)

    @property
    def skins(self) -> list[Skin]:
        return [Skin(self.triangles, np.zeros((len(self.triangles), 3, 2)))]

    @cached_property
    def triangles(self) -> Floats:
        """(n, 3, 3), counter-clockwise from outside."""
        faces: list[Floats] = []
        for layer in self.layers:
            low, high = layer.low - self.height / 2, layer.high - self.height / 2
            for triangle in shapely.orient_polygons(shapely.constrained_delaunay_triangles(layer.region)).geoms:
                faces += [_at(corners(triangle), high)[None], _at(corners(triangle)[::-1], low)[None]]
            for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(layer.region))):
                points = np.asarray(ring.coords)[:-1]
                faces.append(_band(_at(points, low), _at(points, high)))
        return np.concatenate(faces)

    @cached_property
    def pieces(self) -> list[Floats]:
        """The corners (n, 3) of each convex piece."""
        return [
            np.vstack([_at(corners(piece), z - self.height / 2) for z in (layer.low + MARGIN, layer.high - MARGIN)])
            for layer in self.layers
            for piece in convex_pieces(layer.region.buffer(-MARGIN, join_style="mitre"))
        ]


@dataclass(frozen=True)
class Bowl(Form):
    """Its wall slopes; the layers only say where it takes up room."""

    def _circle(self, share: float, inset: float, z: float, points: int) -> Floats:
        angles = np.linspace(0, math.tau, points, endpoint=False)
        radii = np.array(self.footprint.bounds[2:]) * share - inset
        return _at(np.column_stack([np.cos(angles), np.sin(angles)]) * radii, z - self.height / 2)

    @cached_property
    def triangles(self) -> Floats:
        top, foot = self.height, _BOWL_FOOT
        section = [(0, 0, 0), (foot, 0, 0), (1, 0, top), (1, WALL, top), (foot, WALL, FLOOR), (0, 0, FLOOR)]
        circles = [self._circle(*point, 40) for point in section]
        return np.concatenate([_band(a, b) for a, b in pairwise(circles)])

    @cached_property
    def pieces(self) -> list[Floats]:
        sides, top = 20, self.height - MARGIN
        floor = np.vstack([self._circle(_BOWL_FOOT, MARGIN, z, sides) for z in (MARGIN, FLOOR - MARGIN)])
        section = [(s, inset, z) for s, z in ((_BOWL_FOOT, FLOOR), (1, top)) for inset in (MARGIN, WALL - MARGIN)]
        wall = np.stack([self._circle(*point, sides) for point in section], axis=1)
        return [floor, *(np.vstack([wall[side - 1], wall[side]]) for side in range(sides))]


def solid(shape: str, size: float, length: float | None, height: float, letter: str = "") -> Form:
    return Form((Layer(outline(shape, size, length, letter), 0.0, height),))


def bowl(size: float, length: float | None, height: float) -> Form:
    rim = outline("cylinder", size, length)
    floor = shapely.transform(rim, lambda points: points * _BOWL_FOOT).buffer(-WALL)
    return Bowl((Layer(rim, 0.0, FLOOR), Layer(rim - floor, FLOOR, height)))


def box(size: float, length: float, height: float, pockets: tuple[int, int]) -> Form:
    """A tray or a bin, with walls between its rows (along x) and columns (along y) of pockets."""
    edge = outline("block", size, length)
    xs = np.linspace(-(length - WALL) / 2, (length - WALL) / 2, pockets[0] + 1)
    ys = np.linspace(-(size - WALL) / 2, (size - WALL) / 2, pockets[1] + 1)
    hollows = [
        shapely.box(xs[row] + WALL / 2, ys[column] + WALL / 2, xs[row + 1] - WALL / 2, ys[column + 1] - WALL / 2)
        for row, column in np.ndindex(*pockets)
    ]
    return Form((Layer(edge, 0.0, FLOOR), Layer(edge - shapely.union_all(hollows), FLOOR, height)))


def _at(points: Floats, z: float) -> Floats:
    return np.column_stack([points, np.full(len(points), z)])


def _band(first: Floats, second: Floats) -> Floats:
    """The triangles between two closed loops of as many points."""
    first_next, second_next = np.roll(first, -1, axis=0), np.roll(second, -1, axis=0)
    return np.concatenate([np.stack([first, first_next, second_next], 1), np.stack([first, second_next, second], 1)])
