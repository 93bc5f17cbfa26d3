"""How tall a thing may plausibly be, where depth is missing or the picture cuts it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from i2a_ros.core.frames import Labels, View
from i2a_ros.core.geometry import Floats, rotated
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.geometry.silhouettes import SLENDER, TALLEST
from i2a_ros.perception.obstacles import prisms
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.regions import Region
from i2a_ros.perception.segmentation.table import pixel_size

PROUD = 0.01  # metres above an object's top, from which a point is not of it
_DEEPEST = 0.1  # metres behind a wall that are taken to be solid, at most
_MEASURED = 0.5  # of an object's pixels: with depth for fewer, its top may be among the others
_STOUT = 1.15  # of the widest circle in its picture: so tall may anything be, as a ball or a cup is
_OBLONG = 0.6  # of its width: how deep a standing bottle or box is, at least


def unmeasured(view: View, piece: Region) -> SceneObject:
    """The tallest upright thing whose picture fits into the piece, wherever in it that may stand."""
    corners = cv2.convexHull(pixels_of(piece).astype(np.int32))[:, 0].astype(float)
    assert view.pose is not None
    ground, eye = view.to_plane(corners)[:, :2], view.pose.translation
    ranges = np.linalg.norm(ground - eye[:2], axis=1)
    under_camera = shapely.multipoints(ground).convex_hull.intersects(shapely.Point(eye[:2]))
    # Its foot is no nearer than the piece's near end, and its top hides the table no further than the far end.
    shares = np.zeros_like(ranges) if under_camera else ranges.min() / ranges
    cut = (piece.mask & regions.rim(view.rgb.shape)[piece.window]).any()
    top = TALLEST if cut else min(TALLEST, eye[2] * (1 - shares.min()))
    rays = ground - eye[:2]
    nearest = np.maximum(1 - top / eye[2], shares)[:, None] * rays + eye[:2]
    unseen = ground + behind(view, ground, _DEEPEST)[-1, :2] if cut else ground
    region = shapely.multipoints([*ground, *nearest, *unseen]).convex_hull.buffer(
        pixel_size(view, piece.window), quad_segs=1
    )
    return prisms.prism(region, 0.0, float(top))


def tallest(view: View, labels: Labels, sighting: Sighting, zoom: float) -> Iterator[SceneObject]:
    """A prism as high as the object may be, if that is higher than it was measured."""
    obj, footprint = sighting.obj, sighting.footprint
    top, corners = obj.top + footprint.headroom, np.array(obj.outline)
    cut = not sighting.hollow and (labels[regions.rim(labels.shape)] == obj.id).any()
    if footprint.measured and view.depth is not None and view.intrinsics is not None:
        u0, v0, u1, v1 = np.multiply(obj.box, zoom).round().astype(int)
        own = Region(window := (slice(v0, v1), slice(u0, u1)), labels[window] == obj.id)
        depth = view.depth[own.window]
        known = own.mask & (depth > 0)
        pixels, depths = pixels_of(Region(window, known)), depth[known]
        if len(depths) < _MEASURED * own.area:
            top = min(unmeasured(view, own).top, obj.bottom + SLENDER * obj.width)
        elif len(depths) and rises_out_of_view(
            view, pixels, view.to_points(pixels, depths)[:, 2], footprint.resolution
        ):
            top = TALLEST
            corners = np.vstack([corners, corners + behind(view, corners, footprint.resolution)[-1, :2]])
        elif cut and obj.length < min(obj.height, _DEEPEST):  # a part of a post's top is out of the picture
            circle = shapely.minimum_bounding_circle(shapely.multipoints(corners))
            yield replace(prisms.prism(circle, obj.bottom, obj.top), name=obj.label, support=obj.id)
    elif cut:
        top = TALLEST  # it may rise out of the picture
        corners = np.vstack([corners, corners + behind(view, corners, footprint.resolution)[-1, :2]])
    elif (own_mask := labels == obj.id).any():
        top = max(top, _unshaded_top(view, regions.tight(own_mask, regions.whole(labels.shape)), sighting))
    if top > obj.top + PROUD:
        outline = shapely.multipoints(corners).convex_hull.simplify(footprint.resolution / 2)
        yield replace(prisms.prism(outline, obj.bottom, top), name=obj.label, support=obj.id)


def rises_out_of_view(view: View, pixels: NDArray[np.intp], heights: Floats, spacing: float) -> bool:
    """Whether the picture's edge cuts a wall, so that there is no telling where that ends."""
    inset = np.minimum(pixels, np.array(view.rgb.shape[1::-1]) - 1 - pixels).min(axis=1)
    if inset.min() > 0:
        return False
    within = heights[inset > 2]
    return bool(heights[inset == 0].max() > (within.max() + spacing if len(within) else 0))


def behind(view: View, wall: Floats, spacing: float) -> Floats:
    """Steps (n, 3) away from the camera. What shows only its near wall (m, 2) is taken to be as deep as it is wide."""
    assert view.pose is not None
    away = wall.mean(axis=0) - view.pose.translation[:2]
    depth = min(float(np.ptp(wall, axis=0).max()), _DEEPEST)
    return np.linspace(0, depth, 2 + int(depth / spacing / 2))[:, None] * (*away / (np.linalg.norm(away) + 1e-9), 0)


def pixels_of(piece: Region) -> NDArray[np.intp]:
    """u, v (n, 2) in the view."""
    return np.argwhere(piece.mask)[:, ::-1] + (piece.window[1].start, piece.window[0].start)


def _unshaded_top(view: View, piece: Region, sighting: Sighting) -> float:
    """How high it may reach by its outline alone. By its shading, a ball looks like a bowl, and a cup like a lid."""
    obj, footprint = sighting.obj, sighting.footprint
    stout = _STOUT * min(2 * float(regions.thickness(piece.mask).max()) * footprint.resolution, obj.width)
    if sighting.hollow:
        return obj.bottom + stout if stout < _STOUT * _DEEPEST else 0.0
    unsure = footprint.headroom > obj.height or obj.height > obj.width
    column = _as_column(view, piece, 1.0 if sighting.simple else _OBLONG) if unsure else 0.0
    return max(obj.bottom + min(stout, _DEEPEST), column)


def _as_column(view: View, piece: Region, depth: float) -> float:
    """The height of a thing with this picture and a `depth` in widths. Its top, being nearer, looks larger."""
    assert view.pose is not None
    eye = view.pose.translation
    rays = view.to_plane(pixels_of(piece).astype(float))[:, :2] - eye[:2]
    along, across = rotated(rays, -math.atan2(*rays.mean(axis=0)[::-1])).T
    far = along.max() - depth * np.ptp(across) + 2 * pixel_size(view, piece.window)  # where its near wall ends
    return min(float(eye[2] * (1 - along.min() / far)), TALLEST) if 0 < along.min() < far else 0.0
