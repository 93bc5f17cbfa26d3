"""Figures that do not have the shape that is asked for, and yet may be what is meant."""

from __future__ import annotations

from collections.abc import Sequence

from i2a_ros.perception.geometry.outlines import box_fill
from i2a_ros.perception.geometry.shapes import form_of
from i2a_ros.perception.geometry.sightings import Sighting

_SAME_HEIGHT = 0.005  # metres
_WHOLE = 0.1  # of an area: how far it may be from that of a whole number of parts
_MOST_CUBES = 3  # a longer bar is a bar, unless the table has blocks of its width
_HIDDEN = 0.1  # of a footprint
_LEGIBLE = 160  # pixels: in fewer, one compact shape passes for another
_COMPACT = ("block", "cylinder", "pentagon", "hexagon")
_SOLID = 0.83  # of its hull: no letter but B fills as much


def may_be(shape: str, seen: Sighting, among: Sequence[Sighting]) -> bool:
    if seen.crop.mask.sum() < _LEGIBLE and seen.obj.shape in (*_COMPACT, ""):
        return shape in _COMPACT
    if seen.hollow or not seen.footprint.flat or not seen.paint.pattern:
        return False
    return _is_several(shape, seen, among) or (seen.footprint.measured and _is_misread(shape, seen))


def _is_several(shape: str, seen: Sighting, among: Sequence[Sighting]) -> bool:
    """Parts that touch show no seam: two red cubes are a red bar."""
    obj, material = seen.obj, seen.footprint.material
    if obj.shape not in ("bar", "") and not (shape == "block" and obj.shape.startswith("letter")):
        return False
    alike = [one for one in among if one.obj.shape == shape and abs(one.obj.height - obj.height) < _SAME_HEIGHT]
    parts = [(one.obj.width, one.footprint.material.area) for one in alike if shape == "block" or not obj.shape]
    if (shape, obj.shape) == ("block", "bar") and obj.length < (_MOST_CUBES + 0.5) * obj.width:
        is_cubic = abs(obj.height - obj.width) < _SAME_HEIGHT or not seen.footprint.measured
        parts += [(obj.width, obj.width**2)] * is_cubic
    for width, area in parts:
        count = material.area / area
        wide = material.buffer(-0.4 * width).buffer(0.4 * width, join_style="mitre")
        whole = round(count) > 1 and abs(count / round(count) - 1) < _WHOLE
        if whole and (shape != "block" or wide.area > (1 - 2 * _WHOLE) * material.area):
            return True
    return False


def _is_misread(shape: str, seen: Sighting) -> bool:
    """Something may hide what would give it a shape, and noise in the depth bites pieces out of an outline."""
    material = seen.footprint.material
    hull = material.convex_hull
    if name := seen.obj.shape:
        return name.startswith("letter") and name != "letter B" and material.area > _SOLID * hull.area
    if seen.footprint.covered > _HIDDEN:
        return True
    square = shape == "block" and box_fill(hull) > _SOLID and seen.obj.length < 1.3 * seen.obj.width
    return material.area > _SOLID * hull.area and (square or form_of(hull, lettered=False).name == shape)
