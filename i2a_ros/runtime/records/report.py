"""The one-file HTML report of a record."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from jinja2 import Environment, PackageLoader
from PIL import Image

from i2a_ros.core.frames import Rgb
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.pictures import data_url, jpeg_url, read_rgb
from i2a_ros.runtime.records.schema import Record, StoredLook

_ANIMATION = "animation.gif"
_FRAME_MS, _LAST_FRAME_MS = 100, 1200


@dataclass(frozen=True)
class _Outline:
    obj: SceneObject
    path: str  # SVG
    chosen: bool


@dataclass(frozen=True)
class _Figure:
    caption: str
    source: str
    width: int
    height: int
    outlines: list[_Outline]
    arrows: list[list[list[float]]]  # from and to, as pixels


def write_animation(frames: Sequence[Rgb], folder: Path) -> None:
    if not frames:
        return
    # One palette for all frames keeps still areas from flickering, and the file small.
    palette = Image.fromarray(np.vstack(frames[:: max(len(frames) // 4, 1)])).quantize(255, Image.Quantize.MAXCOVERAGE)
    images = [Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    durations = [_FRAME_MS] * (len(images) - 1) + [_LAST_FRAME_MS]
    images[0].save(folder / _ANIMATION, save_all=True, append_images=images[1:], duration=durations, loop=0)


def write_report(record: Record, folder: Path) -> Path:
    figures = [_figure(record, record.looks[0], folder, "Before")] if record.looks else []
    if record.looks and record.looks[-1].after:
        figures.append(_figure(record, record.looks[-1], folder, "After"))
    animation = folder / _ANIMATION
    template = Environment(loader=PackageLoader(__package__, "."), autoescape=True).get_template("report.html.j2")
    page = template.render(
        record=record,
        result=record.result,
        figures=figures,
        pictures={name: jpeg_url(read_rgb(folder / f"{views[0].stem}.png")) for name, views in record.pictures.items()},
        animation=data_url("gif", animation.read_bytes()) if animation.exists() else "",
    )
    path = folder / "report.html"
    path.write_text(page, encoding="utf-8", errors="replace")
    return path


def _figure(record: Record, look: StoredLook, folder: Path, caption: str) -> _Figure:
    view, labels = look.views[0].read(folder), look.labels(folder)
    chosen = {choice.id for choice in record.choices} | {motion.object for motion in record.motions}
    chosen |= {candidate.id for candidate in record.result.candidates} if record.result else set()
    outlines = []
    for obj in look.objects:
        contours, _ = cv2.findContours((labels == obj.id).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_TC89_L1)
        path = "".join("M" + " ".join(map(str, contour.ravel())) + "Z" for contour in contours)
        outlines.append(_Outline(obj.read(), path, obj.id in chosen))
    moves = [] if look.after else record.motions
    arrows = [view.to_pixels([motion.start, motion.end]).round(1).tolist() for motion in moves]
    return _Figure(caption, jpeg_url(view.rgb), view.rgb.shape[1], view.rgb.shape[0], outlines, arrows)
