"""This segmentation against `SamAutomaticMaskGenerator` at its defaults: same weights, device and threads."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import torch
from segment_anything import SamAutomaticMaskGenerator

from i2a_ros.bench.frames.photos import Photo, score_photo
from i2a_ros.bench.masks import Tally
from i2a_ros.bench.speed import REPEATS, Seconds, timed
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.models.sam import choose_device
from i2a_ros.perception.models.sam_weights import load_sam
from i2a_ros.perception.segmentation import Segmentation


@dataclass(frozen=True)
class Contender:
    method: str
    photo: str
    tally: Tally
    seconds: Seconds


@dataclass(frozen=True)
class Race:
    threads: int
    stock: Contender
    ours: tuple[Contender, ...]  # the first has the same frame as `stock`


def race(photos: list[Photo], settings: PerceptionSettings) -> Race:
    """The generator runs once, on the first frame: its time hardly depends on the frame."""
    generator = SamAutomaticMaskGenerator(load_sam(settings).to(choose_device(settings.device)))
    found, seconds = timed(partial(generator.generate, photos[0].view.rgb))
    tally, _ = photos[0].judge(one["segmentation"] for one in found)
    stock = Contender("SamAutomaticMaskGenerator", photos[0].name, tally, seconds)
    return Race(torch.get_num_threads(), stock, tuple(_ours(photo, settings) for photo in photos))


def _ours(photo: Photo, settings: PerceptionSettings) -> Contender:
    """Each repeat is a first look: a new `Segmentation` remembers nothing."""
    runs = [timed(partial(score_photo, photo, Segmentation(settings), depth=True)) for _ in range(REPEATS)]
    return Contender("i2a", photo.name, runs[0][0][0], Seconds.median([seconds for _, seconds in runs]))
