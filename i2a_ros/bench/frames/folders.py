"""Real RGB-D frames, one to a folder, with true masks, phrases or both."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Frame, Intrinsics, Labels
from i2a_ros.core.pictures import open_image
from i2a_ros.core.yaml_files import load
from i2a_ros.perception.photos import read_frame


class Phrase(BaseModel, frozen=True):
    text: str
    pixel: tuple[int, int] | None = None  # u, v; None for an absent object
    box: tuple[int, int, int, int] | None = None  # u0, v0, u1, v1


class _Meta(BaseModel):
    intrinsics: tuple[float, float, float, float]
    queries: tuple[Phrase, ...] = ()


@dataclass(frozen=True, eq=False)
class LabelledFrame:
    name: str
    frame: Frame
    labels: Labels | None  # one value for each object, and 0 for the rest
    phrases: tuple[Phrase, ...]


def frame_folders(path: Path) -> list[Path]:
    folders = sorted(meta.parent for meta in path.glob("*/meta.json"))
    if not folders:
        raise BadInput(f"{path} holds no frames. Each is a folder with color.png, depth.png and meta.json.")
    return folders


def read_labelled(folder: Path) -> LabelledFrame:
    meta = load(_Meta, folder / "meta.json")
    frame = read_frame(folder / "color.png", folder / "depth.png", Intrinsics(*meta.intrinsics))
    path, labels = folder / "labels.png", None
    if path.exists():
        labels = np.asarray(open_image(path), np.int32)
        if labels.shape != frame.main.rgb.shape[:2]:
            raise BadInput(f"{path} must have one channel, and the size of color.png.")
    return LabelledFrame(folder.name, frame, labels, meta.queries)
