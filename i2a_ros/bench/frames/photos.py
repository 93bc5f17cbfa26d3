"""Real frames, each with one labelled pixel on every object."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import Field, RootModel

from i2a_ros.bench.masks import Tally
from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Intrinsics, Mask, View
from i2a_ros.core.yaml_files import Section, load
from i2a_ros.perception.photos import read_frame
from i2a_ros.perception.segmentation import Segmentation


class _Entry(Section):
    color: str
    depth: str | None = None
    intrinsics: tuple[float, float, float, float] | None = None
    every_object_labelled: bool = True
    objects: dict[str, tuple[int, int]] = Field(min_length=1)


class _Labels(RootModel[list[_Entry]]):
    root: list[_Entry] = Field(min_length=1)


@dataclass(frozen=True, eq=False)
class Photo:
    name: str
    view: View
    points: dict[str, tuple[int, int]]  # u, v
    complete: bool  # whether every object has a point, so that a mask without one is extra

    def judge(self, masks: Iterable[Mask]) -> tuple[Tally, list[str]]:
        """The tally and the missed objects. One is found when its point lies in a mask that holds no other point."""
        held = [[name for name, (u, v) in self.points.items() if mask[v, u]] for mask in masks]
        missed = [name for name in self.points if [name] not in held]
        return Tally(len(self.points), len(self.points) - len(missed), held.count([]) * self.complete), missed


def read_photos(folder: Path) -> list[Photo]:
    """The frames that the folder's labels.json lists."""
    photos = []
    for entry in load(_Labels, folder / "labels.json").root:
        lens = None if entry.intrinsics is None else Intrinsics(*entry.intrinsics)
        view = read_frame(folder / entry.color, folder / entry.depth if entry.depth else None, lens).main
        height, width = view.rgb.shape[:2]
        for name, (u, v) in entry.objects.items():
            if not (0 <= u < width and 0 <= v < height):
                raise BadInput(f"The point {u},{v} of {name!r} is outside {entry.color}, which is {width} x {height}.")
        photos.append(Photo(entry.color, view, entry.objects, entry.every_object_labelled))
    return photos


def score_photo(photo: Photo, segmentation: Segmentation, depth: bool) -> tuple[Tally, list[str]]:
    before = segmentation.sam_calls
    tally, missed = photo.judge(segmentation.segment(photo.view if depth else replace(photo.view, depth=None)).masks)
    return replace(tally, sam_calls=segmentation.sam_calls - before), missed
