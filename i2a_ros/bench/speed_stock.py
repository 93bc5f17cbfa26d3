"""Perception against `SamAutomaticMaskGenerator` at its defaults: same weights, device and threads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from segment_anything import SamAutomaticMaskGenerator

from i2a_ros import assembly
from i2a_ros.bench.frames.photos import Photo, score_photo
from i2a_ros.bench.masks import Tally
from i2a_ros.bench.speed import Ratio, Seconds, timed
from i2a_ros.core.frames import Frame, Mask
from i2a_ros.core.objects import Query
from i2a_ros.core.settings import Settings
from i2a_ros.perception.models.encoders import Encoder, Encoders
from i2a_ros.perception.models.sam import choose_device
from i2a_ros.perception.models.sam_weights import load_sam
from i2a_ros.perception.photos import Still
from i2a_ros.perception.recognition.portraits import portrait
from i2a_ros.perception.segmentation import Segmentation

_REPEATS = 3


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
    with_a_phrase: Ratio | None  # on that frame; None without CLIP


def race(photos: list[Photo], settings: Settings) -> Race:
    """The generator runs once, on the first frame: its time hardly depends on the frame."""
    perception, photo = settings.perception, photos[0]
    generator = SamAutomaticMaskGenerator(load_sam(perception).to(choose_device(perception.device)))
    found, seconds = timed(partial(generator.generate, photo.view.rgb))
    masks = [one["segmentation"] for one in found]
    stock = Contender("SamAutomaticMaskGenerator", photo.name, photo.judge(masks)[0], seconds)
    ours = tuple(_masks(one, settings) for one in photos)
    return Race(torch.get_num_threads(), stock, ours, with_a_phrase(photo, masks, seconds.cpu, settings))


def with_a_phrase(photo: Photo, masks: Sequence[Mask], stock_seconds: float, settings: Settings) -> Ratio | None:
    """A first look and one phrase, to the making of the stock masks and the same CLIP, in 8 bits too, on each."""
    if (model := Encoders(settings.recognition, settings.perception.device).clip()) is None:
        return None
    phrase = next(iter(photo.points))
    ours = Seconds.median([_look_and_find(photo, phrase, settings) for _ in range(_REPEATS)])
    stock = stock_seconds + timed(partial(_each_mask, model, photo, masks, phrase))[1].cpu
    return Ratio(f"A first look and one phrase, to stock SAM and CLIP ({photo.name})", "CPU s", ours.cpu, stock)


def _masks(photo: Photo, settings: Settings) -> Contender:
    """Each repeat is a first look: a new `Segmentation` remembers nothing."""
    runs = [timed(partial(score_photo, photo, Segmentation(settings.perception), depth=True)) for _ in range(_REPEATS)]
    return Contender("i2a", photo.name, runs[0][0][0], Seconds.median([seconds for _, seconds in runs]))


def _look_and_find(photo: Photo, phrase: str, settings: Settings) -> Seconds:
    perceiver = assembly.perceiver(Still(Frame((photo.view,))), settings)
    perceiver.warm_up()
    return timed(lambda: perceiver.find(Query(phrase), [obj.id for obj in perceiver.look().objects]))[1]


def _each_mask(model: Encoder, photo: Photo, masks: Sequence[Mask], phrase: str) -> None:
    for mask in masks:
        model.images([portrait(photo.view.rgb, mask.astype(np.int32), 1)])
    model.texts([phrase])
