"""A camera's frame from files: a colour picture and, maybe, its depth."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from i2a_ros.core.errors import BadInput, NotFound
from i2a_ros.core.frames import Depth, Frame, Intrinsics, View
from i2a_ros.core.limits import MAX_PIXELS
from i2a_ros.core.objects import Observation, Query
from i2a_ros.core.pictures import open_image, read_rgb
from i2a_ros.core.protocols import Perceiver

_PLAUSIBLE = (0.05, 20.0)  # metres from a camera to a table
_FARTHEST_UNSAID = 2.0  # metres; whole numbers that give more are likelier in a finer unit than millimetres


@dataclass
class Still:
    """A camera that shows whatever frame it was last given."""

    frame: Frame

    def capture(self) -> Frame:
        return self.frame


def looking_for(text: str | None, perceiver: Perceiver, seen: Observation) -> Observation:
    """The look, or a second one if the words fit nothing in it, or mean something that it lacks."""
    with suppress(NotFound):  # the caller hears of that when it asks
        ids = [obj.id for obj in seen.objects]
        if text and (not (found := perceiver.find(Query(text), ids)).fitting or found.news(ids)):
            return perceiver.look(seen.objects)
    return seen


def read_frame(
    image: Path, depth: Path | None = None, intrinsics: Intrinsics | None = None, depth_scale: float | None = None
) -> Frame:
    if depth is None and depth_scale is not None:
        raise BadInput("--depth-scale needs --depth.")
    rgb = read_rgb(image)
    height, width = rgb.shape[:2]
    if intrinsics and not (
        min(intrinsics.fx, intrinsics.fy) > 1 and 0 < intrinsics.cx < width and 0 < intrinsics.cy < height
    ):
        raise BadInput(
            f"These intrinsics are not those of a {width} x {height} picture. They are FX,FY,CX,CY in pixels, "
            f"such as {0.9 * width:.0f},{0.9 * width:.0f},{width / 2:.0f},{height / 2:.0f}."
        )
    return Frame((View("photo", rgb, None if depth is None else read_depth(depth, depth_scale), intrinsics),))


def read_depth(path: Path, scale: float | None = None) -> Depth:
    """`scale` is the metres of one unit. Without it, whole numbers are millimetres, and floats are metres."""
    if scale is not None and not 0 < scale < np.inf:
        raise BadInput(f"--depth-scale is the metres of one unit of depth, such as 0.001, not {scale:g}.")
    values = _array(path) if path.suffix.lower() == ".npy" else np.asarray(open_image(path))
    values = values.squeeze()
    if values.ndim != 2 or values.dtype.kind not in "uif" or values.dtype.itemsize < 2:
        raise BadInput(f"{path} is not a depth image. Use a 16-bit PNG in millimetres, or a float .npy in metres.")
    unit = scale or (1.0 if values.dtype.kind == "f" else 0.001)
    metres = values.astype(np.float32) / np.float32(1 / unit)
    known = np.isfinite(metres) & (metres > 0)
    if not known.any():
        raise BadInput(f"{path} holds no depth: every pixel is missing.")
    farthest = _PLAUSIBLE[1] if scale or values.dtype.kind == "f" else _FARTHEST_UNSAID
    if not _PLAUSIBLE[0] < (near := float(np.quantile(metres[known], 0.25))) < farthest:
        raise BadInput(
            f"{path} puts the table {near:.3g} m from the camera, at {unit:g} m a unit. Give the metres of one unit "
            "as --depth-scale: 0.001 for millimetres, 0.00025 for a RealSense L515, 0.0001 for a D405."
        )
    return np.where(known, metres, 0).astype(np.float32)


def _array(path: Path) -> np.ndarray:
    try:
        values = np.lib.format.open_memmap(path, mode="r")
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot read the depth file {path}: {getattr(error, 'strerror', None) or error}.") from error
    if values.size > MAX_PIXELS:
        raise BadInput(f"{path} has more than the limit of {MAX_PIXELS:,} pixels. Scale it down.")
    return np.asarray(values)
