"""The whole footprint of an object that is first seen with something lying on it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import shapely

from i2a_ros.core.geometry import Floats, rotated
from i2a_ros.perception.geometry.outlines import edge_points, filled, largest

_FITS = 0.06  # of a completed shape's area: how far it may contradict what is seen
_ON_EDGE = 1.7  # pixels between most seen points of an edge and a shape that explains them
_ON_CIRCLE = 0.8  # the same for a disc; with more, a hexagon would pass
_YAWS = np.radians(np.arange(0, 90, 1.5))
_AXES = np.array([rotated(np.eye(2), yaw) for yaw in _YAWS])


def completed(
    visible: shapely.Geometry, hidden: shapely.Geometry, resolution: float, walls: Floats | None = None
) -> tuple[shapely.Polygon, Floats, float]:
    """The simplest shape that agrees with what shows, its seen edge, and the share of it that is hidden.

    `walls` are points (n, 2) of its sides, which often show where the top does not.
    """
    parts = shapely.get_parts(visible)
    edge = np.concatenate([edge_points(part, max(round(160 * part.length / visible.length), 4)) for part in parts])
    if hidden.is_empty or not hidden.dwithin(visible, resolution):
        return largest(visible), edge, 0.0
    edge = edge[~shapely.contains_xy(hidden.buffer(resolution), *edge.T)]
    possible = visible.union(hidden)
    shape = largest(visible.union(visible.convex_hull.intersection(hidden)))
    gaps = shapely.get_parts(
        shapely.union_all([filled(part) for part in shapely.get_parts(possible) if part.area]) - possible
    )
    holes = shapely.union_all([gap for gap in gaps if gap.area > 0.02 * shape.area]).convex_hull
    solid, known = (
        possible.union(holes).buffer(resolution / 2),
        edge if walls is None else np.concatenate([edge, walls]),
    )
    fits = []
    for handicap, slack, guess in _guesses(known, visible, resolution) if len(known) > 12 else ():
        off = np.percentile(shapely.distance(guess.exterior, shapely.points(known)), 75) / (slack * resolution)
        error = (guess.difference(solid).area + visible.difference(guess).area) / max(guess.area, resolution**2)
        if off < 1 and error < _FITS:
            fits.append((handicap + error / _FITS + off, guess))
    if fits:
        shape = largest(min(fits, key=lambda fit: fit[0])[1].difference(holes))
    return shape, edge, shape.intersection(hidden).area / shape.area


def _guesses(
    edge: Floats, visible: shapely.Geometry, resolution: float
) -> Iterator[tuple[float, float, shapely.Polygon]]:
    """A disc, the box whose sides lie along the edge, and that box drawn out to a square on either side.

    Each comes with a handicap, and with how many pixels the edge may lie off it.
    """
    middle, inside = edge.mean(axis=0), shapely.get_coordinates(visible)
    offsets = edge - middle
    centre = np.linalg.lstsq(np.column_stack([2 * offsets, np.ones(len(edge))]), (offsets**2).sum(axis=1), None)[0][:2]
    yield 0.0, _ON_CIRCLE, shapely.Point(middle + centre).buffer(float(np.linalg.norm(offsets - centre, axis=1).mean()))

    points, others = _AXES @ edge.T, _AXES @ inside.T  # (yaws, 2, n)
    lows, highs = np.percentile(points, (1, 99), axis=2)
    lows, highs = np.minimum(lows, others.min(axis=2)), np.maximum(highs, others.max(axis=2))
    gaps = np.minimum(points - lows[..., None], highs[..., None] - points).min(axis=1)
    best = np.abs(gaps).mean(axis=1).argmin()
    yaw, low, high = float(_YAWS[best]), lows[best], highs[best]
    lacking = (high - low).max() - (high - low)
    # What shows as a full box may stand beside the higher thing, and not under it.
    whole = visible.area > 0.8 * np.prod(high - low) and (high - low).min() > 10 * resolution
    for handicap, start, end in (
        (-0.5 if whole else 0.5, low, high),
        (0.0, low - lacking, high),
        (0.0, low, high + lacking),
    ):
        yield handicap, _ON_EDGE, shapely.Polygon(rotated(shapely.get_coordinates(shapely.box(*start, *end)), yaw))
