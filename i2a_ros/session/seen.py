"""One of the robot's own looks, and how its objects and planned moves appear in the picture."""

from __future__ import annotations

import cv2
import numpy as np

from i2a_ros.core.errors import NotFound
from i2a_ros.core.frames import Labels, Rgb, View
from i2a_ros.core.objects import Observation, SceneObject
from i2a_ros.core.skills import Skill
from i2a_ros.skills.values import Obj

Pixels = list[tuple[float, float]]
_MARGIN = 0.3  # of an object's box, on each side of its portrait


class Seen:
    """The ids of `objects` are those of a result's `candidates`, and of the moves in a progress's `planned`."""

    def __init__(self, observation: Observation) -> None:
        self.objects = tuple(map(Obj, observation.objects))
        self.view: View = observation.frame.main  # `rgb`, `depth`, `to_pixels` and `to_plane`
        self.labels: Labels = observation.labels  # each pixel's object id, or 0
        self.stamp = observation.frame.stamp  # differs from one look to the next

    def at(self, u: float, v: float) -> Obj | None:
        """The object that a pixel shows."""
        height, width = self.labels.shape
        key = self.labels[round(v), round(u)] if 0 <= round(u) < width and 0 <= round(v) < height else 0
        return next((obj for obj in self.objects if obj.id == key), None)

    def outline(self, obj: Obj) -> list[Pixels]:
        """The edge of each piece of the object that shows."""
        edges, _ = cv2.findContours(self._mask(obj).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        return [[(u, v) for u, v in cv2.approxPolyDP(edge, 0.8, True)[:, 0].tolist()] for edge in edges]

    def route(self, move: Skill) -> tuple[Pixels, Pixels]:
        """A planned move's start and end, and the object's outline at the end. They may lie outside the picture."""

        def pixels(obj: SceneObject, *points: tuple[float, float]) -> Pixels:
            return [(u, v) for u, v in self.view.to_pixels([(*at, obj.top) for at in points]).round(1).tolist()]

        source, outcome = move.source, move.outcome
        return pixels(source, source.position) + pixels(outcome, outcome.position), pixels(outcome, *outcome.outline)

    def portrait(self, obj: Obj) -> Rgb:
        """The object alone, on the colour of what it lies on: a picture for an instruction, or for `teach`."""
        mask = self._mask(obj)
        if not mask.any():
            raise NotFound(f"This look does not show the {obj.obj.label}.")
        u, v, width, height = cv2.boundingRect(mask.view(np.uint8))
        margin = round(_MARGIN * max(width, height)) + 2
        box = np.s_[max(v - margin, 0) : v + height + margin, max(u - margin, 0) : u + width + margin]
        rgb, own = self.view.rgb[box].copy(), cv2.dilate(mask[box].view(np.uint8), np.ones((3, 3), np.uint8)) > 0
        if not own.all():
            rgb[~own] = np.median(rgb[~own], axis=0)
        return rgb

    def _mask(self, obj: Obj) -> np.ndarray:
        return self.labels == obj.id
