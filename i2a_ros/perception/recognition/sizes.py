"""How well an object's measured size and proportions suit each noun. A picture alone shows neither."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import logsumexp

from i2a_ros.core.geometry import Floats
from i2a_ros.core.objects import SceneObject

_SCALE, _PROPORTION = 0.45, 0.3  # standard deviations, in logs, among things of one name
_MOST_FOR_SCALE, _MOST_FOR_PROPORTIONS = 3.0, 5.0  # in logits: a toy is small, and a thing may be half hidden
_THINNEST = 0.005  # metres that depth can tell


class Sizes:
    def __init__(self, things: Sequence[str]) -> None:
        lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
        parted = [line.split(": ") for line in lines if line and not line.startswith("#")]
        self.usual = {
            name: np.array(sides.split(), float) / 100 for sides, names in parted for name in names.split(", ")
        }
        self._listed = np.array([thing in self.usual for thing in things])
        self._logs = np.log([np.maximum(self.usual[thing], _THINNEST) for thing in things if thing in self.usual])

    def votes(self, obj: SceneObject, logits: Floats) -> Floats:
        """What to add to each thing's logit. The listed things trade among themselves, so others are not favoured."""
        apart = np.log(np.maximum(sorted((obj.length, obj.width, obj.height), reverse=True), _THINNEST)) - self._logs
        scale = apart.mean(axis=1)
        against = np.minimum((scale / _SCALE) ** 2 / 2, _MOST_FOR_SCALE)
        against += np.minimum((((apart - scale[:, None]) / _PROPORTION) ** 2).sum(axis=1) / 2, _MOST_FOR_PROPORTIONS)
        votes = np.zeros(len(logits))
        votes[self._listed] = logsumexp(logits[self._listed]) - logsumexp(logits[self._listed] - against) - against
        return votes
