"""Without depth, a thin thing on a floor of its own colour shows only as a fine dark line."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np
import shapely

from i2a_ros.core.frames import Labels, View
from i2a_ros.core.objects import SceneObject
from i2a_ros.perception.obstacles import prisms
from i2a_ros.perception.segmentation import regions

_FINE = 5  # pixels across such a line, at most
_FAINTEST = 0.03  # the share of the light that it takes away, at least
_DEVIATIONS = 4.0  # of the floor's own noise, likewise
_SHORTEST, _FEWEST = 6, 3  # pixels along it, and how many of them are dark
_WALL = 0.006  # metres inside an opening, within which a line is the container's own
_THIN = 0.005  # metres: a thicker thing casts a shadow, and is an object


def marks_in(container: SceneObject, view: View, labels: Labels) -> Iterator[SceneObject]:
    own = labels == container.id
    if not own.any():
        return
    window = regions.bounds(own)
    corner = (window[1].start, window[0].start)
    floor = np.zeros(regions.shape_of(window), np.uint8)
    for opening in [cavity.opening for cavity in container.cavities] or [container.opening]:
        edge = shapely.get_coordinates(shapely.multipoints(opening).convex_hull.buffer(-_WALL))
        if len(edge):
            corners = view.to_pixels(np.insert(edge, 2, container.top, axis=1)) - corner
            cv2.fillConvexPoly(floor, corners.round().astype(np.int32), (1,))
    inside = floor.view(bool) & regions.shrunk(own[window], 2)
    if not inside.any():
        return
    light = cv2.GaussianBlur(view.rgb[window].sum(axis=-1, dtype=np.float32), (3, 3), 0.6)
    dips = cv2.morphologyEx(light, cv2.MORPH_BLACKHAT, np.ones((_FINE, _FINE), np.uint8))
    dark = dips > max(_FAINTEST * np.median(light[inside]), _DEVIATIONS * np.median(dips[inside]))
    # What reaches a wall or a load is its edge or its shadow.
    shadows = regions.grown(regions.opened(light < (1 - _FAINTEST) * np.quantile(light[inside], 0.7)), 2)
    lines = regions.grown(dark & inside)
    lines &= ~regions.touching(lines | shadows, ~inside)
    for piece in regions.pieces(regions.grown(lines)):  # a wall that is narrower than a pixel shows as a row of dots
        dots = piece.mask & (dark & lines)[piece.window]
        if (
            regions.count(dots) >= _FEWEST
            and max(regions.count(dots), *regions.shape_of(regions.bounds(dots))) >= _SHORTEST
        ):
            pixels = (
                np.argwhere(piece.mask & lines[piece.window])[:, ::-1]
                + corner
                + (piece.window[1].start, piece.window[0].start)
            )
            region = shapely.multipoints(view.to_plane(pixels, container.floor)[:, :2]).convex_hull
            yield prisms.prism(region, container.floor, container.floor + _THIN)
