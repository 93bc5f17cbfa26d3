"""One object as one view shows it: the record that is published, and the appearance behind it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Self

import cv2
import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial.distance import cdist
from shapely import affinity

from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.core.geometry import Floats, Vec3, as_polygon, rotated
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.clouds import thinned
from i2a_ros.perception.geometry.footprints import Footprint
from i2a_ros.perception.geometry.imprints import Imprint
from i2a_ros.perception.geometry.outlines import (
    SPOKES,
    Shades,
    box_fill,
    centroid,
    correlation,
    edge_points,
    filled,
    grown,
    largest,
    polar_points,
    sampled,
)
from i2a_ros.perception.geometry.parallax import FLAT
from i2a_ros.perception.geometry.regions import Region
from i2a_ros.perception.geometry.shapes import Form, form_of
from i2a_ros.perception.recognition.colors import Paint, paint_of, tints

_CROP_SIDE = 224  # pixels: all that an encoder sees
_DEEP = 0.045  # metres: a container with straight sides is a tray below this, and a bin above
_CUP = 0.85  # of its width: a round container that is taller is a cup
_LEGIBLE = 50  # pixels around the smallest letter that can be read
_SAME_SIDES = 0.7  # the overlap of colours between a top and the whole, if walls differ by shade alone
_REPEATS = 0.7  # the correlation at which a turned pattern counts as the same


@dataclass(frozen=True, eq=False)
class Crop:
    """An object's box in its view, for the encoders."""

    rgb: Rgb
    mask: Mask
    embeddings: dict[str, Floats] = field(default_factory=dict)  # by model and kind of crop

    @classmethod
    def of(cls, region: Region) -> Crop:
        u0, v0, u1, v1 = np.subtract(region.box, region.corner * 2)
        rgb, mask = region.rgb[v0:v1, u0:u1], region.mask[v0:v1, u0:u1]
        scale = min(_CROP_SIDE / max(mask.shape), 1.0)
        size = (max(round(mask.shape[1] * scale), 1), max(round(mask.shape[0] * scale), 1))
        small = cv2.resize(mask.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST)
        return cls(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), small > 0)


@dataclass(frozen=True, eq=False)
class Sighting:
    obj: SceneObject
    footprint: Footprint
    form: Form
    paint: Paint
    marks: Shades | None  # (3, rings, spokes): the pattern as polar maps of unit energy; None if plain
    crop: Crop
    imprint: Imprint | None = None  # where a view from above has no depth, and a second one gives its scale
    turned: float = 0.0  # radians, since the imprint was taken

    @property
    def hollow(self) -> bool:
        return self.footprint.wall > 0

    @property
    def simple(self) -> bool:
        """Whether the measurements say all there is to say about its looks."""
        return bool(self.form.name and self.paint.pattern and (self.footprint.flat or self.hollow))

    def having(self, **changes: object) -> Self:
        return replace(self, obj=replace(self.obj, **changes))  # type: ignore[arg-type]

    def standing(self, bottom: float, support: int) -> Self:
        """With its underside there. A bowl on a shelf is no cup, however high its rim."""
        obj = self.obj
        shape = _container(self.form, self.footprint.material, obj.top - bottom) if self.hollow else obj.shape
        center = (*obj.position, (obj.top + bottom) / 2)
        return self.having(
            center=center, height=obj.top - bottom, support=support, shape=shape if bottom else obj.shape
        )

    def moved(self, center: Vec3, turn: float) -> Sighting:
        old, steps, rise = self.obj.position, turn * SPOKES / math.tau, center[2] - self.obj.center[2]
        obj = self.obj.moved(center, turn)
        turned = affinity.rotate(self.footprint.material, turn, old, use_radians=True)
        footprint = replace(
            self.footprint,
            material=affinity.translate(turned, center[0] - old[0], center[1] - old[1]),
            edge=rotated(self.footprint.edge - old, turn) + center[:2],
            top=self.footprint.top + rise,
            floor=self.footprint.floor + rise,
            grasp=obj.grasp,
        )
        form = replace(self.form, polar=_rolled(self.form.polar, steps), yaw=obj.yaw)
        marks = None if self.marks is None else _rolled(self.marks, steps)
        return replace(self, obj=obj, footprint=footprint, form=form, marks=marks, turned=self.turned + turn)


def sight(region: Region, footprint: Footprint, bottom: float = 0.0) -> Sighting:
    shape, top, metric = footprint.material, footprint.top, region.view.calibrated
    form = form_of(shape, lettered=footprint.flat and shape.length > _LEGIBLE * footprint.resolution)
    if not (footprint.flat or footprint.wall) and form.name not in ("block", "bar", "cylinder", "ring"):
        form = replace(form, names=())  # a drill may cover a heart of the table, but is none
    if (
        footprint.covered > 0.1
        and form.name not in ("block", "cylinder")
        and not footprint.wall
        and _seen_share(footprint) < 0.65
    ):
        form = replace(form, names=())  # the corner of a block is no triangle
    face = top_face(region, footprint)
    paint = paint_of(region.rgb, region.mask, face)
    if face.sum() < 0.5 * region.mask.sum() and paint.histogram @ paint.whole < _SAME_SIDES:
        paint = paint_of(region.rgb, region.mask, region.mask)  # a can is called by its label, not by its lid
    marks = None if paint.pattern == "plain" else _marks(region, footprint, face)
    opening = _opening(footprint, form)
    x, y = centroid(filled(shape)).tolist()
    obj = SceneObject(
        id=0,
        center=(x, y, (bottom + top) / 2),
        height=top - bottom,
        outline=_corners(shape, footprint.resolution),
        grasp=footprint.grasp,
        yaw=form.yaw,
        length=form.length,
        width=form.width,
        symmetry=_symmetry(form.symmetry, marks),
        opening=() if opening.is_empty else _corners(opening, footprint.resolution),
        floor=footprint.floor if footprint.wall else bottom,
        color=paint.colors[0],
        pattern="" if paint.pattern == "plain" else paint.pattern,
        shape=_container(form, shape, top - bottom) if footprint.wall else form.name,
        brightness=paint.brightness,
        box=region.box,
        pixel=region.inner_pixel,
        metric=metric,
        cavities=footprint.cavities,
        points=thinned(region.points),
    )
    return Sighting(obj, footprint, form, paint, marks, Crop.of(region))


def _seen_share(footprint: Footprint) -> float:
    """How much of the outline was seen, and not filled in."""
    if not len(footprint.edge):
        return 0.0
    gaps = cdist(edge_points(footprint.material, 60), footprint.edge).min(axis=1)
    return float((gaps < 3 * footprint.resolution).mean())


def _rolled(polar: Shades, steps: float) -> Shades:
    return ndimage.shift(polar, (0,) * (polar.ndim - 1) + (steps,), order=1, mode="grid-wrap")


def _corners(shape: shapely.Polygon, resolution: float) -> tuple[tuple[float, float], ...]:
    return as_polygon(shapely.orient_polygons(filled(shape).simplify(0.3 * resolution)).exterior.coords[:-1])


def top_face(region: Region, footprint: Footprint) -> Mask:
    """The pixels that show the top. Walls are in shade, and stretch a pattern."""
    if not footprint.flat and not footprint.wall:
        return region.mask
    corners = region.to_pixels(np.asarray(footprint.material.exterior.coords), footprint.top)
    above = cv2.fillPoly(np.zeros(region.mask.shape, np.uint8), [np.round(corners).astype(np.int32)], 1) > 0
    face = region.mask & above
    return face if face.sum() > 0.25 * region.mask.sum() else region.mask


def _marks(region: Region, footprint: Footprint, face: Mask) -> Shades:
    pixels = region.to_pixels(polar_points(footprint.material), footprint.floor if footprint.wall else footprint.top)
    inside = sampled(grown(face, -1), pixels)
    smooth = cv2.GaussianBlur(tints(region.rgb), (0, 0), max(math.sqrt(face.sum()) / 60, 0.5))
    maps = np.moveaxis(sampled(smooth, pixels), -1, 0)
    # What is the same all round a ring says nothing of direction.
    maps = (maps - (maps * inside).sum(axis=2, keepdims=True) / (inside.sum(axis=1, keepdims=True) + 1e-6)) * inside
    return (maps / math.sqrt(correlation(maps, maps).sum(axis=0)[0] + 1e-9)).astype(np.float32)


def _symmetry(of_shape: int, marks: Shades | None) -> int:
    if marks is None:
        return of_shape
    likeness = correlation(marks, marks).sum(axis=0)
    orders = [n for n in (6, 5, 4, 3, 2) if of_shape % n == 0]
    return next((n for n in orders if likeness[round(SPOKES / n)] > _REPEATS), 1)


def _opening(footprint: Footprint, form: Form) -> shapely.Polygon:
    if footprint.opening is not None:
        return footprint.opening
    if footprint.wall:
        return largest(footprint.material.buffer(-footprint.wall, join_style="mitre"))
    holes = shapely.MultiPolygon([shapely.Polygon(ring) for ring in footprint.material.interiors])
    hole = largest(holes)
    least = footprint.material.area / (2 if 0 < footprint.top <= FLAT else 1)  # a marked border may be broad
    return hole if form.name in ("ring", "frame") or hole.area > least else shapely.Polygon()


def _container(form: Form, shape: shapely.Polygon, height: float) -> str:
    hull = shape.convex_hull
    if form.name in ("block", "bar") or box_fill(hull) > 0.9:
        return "bin" if height > _DEEP else "tray"
    if height > _CUP * form.width and form.length < 1.7 * form.width:  # with its handle
        return "cup"
    return "bowl" if form.length < 1.3 * form.width and 4 * math.pi * hull.area > 0.9 * hull.length**2 else "container"
