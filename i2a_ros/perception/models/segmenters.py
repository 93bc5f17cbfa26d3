"""The segmenter that the settings ask for. A process holds one copy of each."""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Iterable
from typing import Protocol

import numpy as np

from i2a_ros.core.errors import BadInput, Fault, I2AError
from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.core.geometry import Floats
from i2a_ros.core.plugins import load_plugin
from i2a_ros.core.settings.perception import PerceptionSettings

_SAM = "i2a_ros.perception.models.sam:Sam"  # by name, because importing torch takes seconds
_REMEMBERED = 16  # answers, each of which is some megabytes of masks


class Segmenter(Protocol):
    """What `perception.segmenter` names. It is made once, from the perception settings."""

    def masks(self, rgb: Rgb, points: Floats, boxes: Floats) -> Iterable[tuple[Mask, float]]:
        """Any number of masks as large as the image, each with a score from 0 to 1.

        The prompts, each on its own, are pixels (n, 2) as u, v and boxes (m, 4) as u0, v0, u1, v1.
        """


_loaded: dict[tuple[str | None, ...], Segmenter] = {}
_loading = threading.Lock()


class SharedSegmenter:
    """Loads the model when it is first needed, counts its calls and checks its answers.

    It remembers its own model's latest answers, because an instruction's pictures come again and again.
    """

    def __init__(self, settings: PerceptionSettings) -> None:
        self._settings = settings
        self._name = settings.segmenter or _SAM
        self._answers: dict[bytes, list[tuple[Mask, float]]] = {}
        self.calls = 0
        if settings.segmenter and not callable(getattr(load_plugin(self._name), "masks", None)):
            raise BadInput(f"The segmenter {self._name!r} needs a method masks(rgb, points, boxes).")

    def load(self) -> Segmenter:
        given = self._settings
        key = (self._name, given.sam_size, given.sam_weights, given.sam_precision, given.device)
        with _loading:
            if key not in _loaded:
                try:
                    _loaded[key] = load_plugin(self._name)(given)
                except I2AError:
                    raise
                except Exception as error:
                    raise Fault(f"The segmenter {self._name!r} did not start: {error!r}.") from error
            return _loaded[key]

    def masks(self, rgb: Rgb, points: Floats, boxes: Floats) -> list[tuple[Mask, float]]:
        self.calls += 1
        key = hashlib.blake2b(repr((rgb.shape, points.tolist(), boxes.tolist())).encode() + rgb.tobytes()).digest()
        answer = self._answers.pop(key, None) or self._ask(rgb, points, boxes)
        self._answers = dict([*self._answers.items(), (key, answer)][-_REMEMBERED:])
        return [(mask.copy(), score) for mask, score in answer]

    def _ask(self, rgb: Rgb, points: Floats, boxes: Floats) -> list[tuple[Mask, float]]:
        model = self.load()
        try:
            found = [(np.asarray(mask) > 0, float(score)) for mask, score in model.masks(rgb, points, boxes)]
        except Exception as error:
            raise Fault(f"The segmenter {self._name!r} failed: {error!r}.") from error
        if any(mask.shape != rgb.shape[:2] for mask, _ in found):
            raise Fault(f"The segmenter {self._name!r} must return masks of the image's height and width.")
        return found
