"""The perceiver of a cell with two colour cameras. What has no imprint, such as a user's photo, goes to its base."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from i2a_ros.bench.vima.perceiver import prints
from i2a_ros.bench.vima.perceiver.looking import TwoViews
from i2a_ros.bench.vima.perceiver.measuring import Imprinted, side_view, stacked
from i2a_ros.bench.vima.perceiver.resemblance import resemblance
from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Picture
from i2a_ros.core.geometry import Workspace, planar_distance
from i2a_ros.core.objects import Answer, Aspect, Observation, SceneObject
from i2a_ros.core.protocols import Camera
from i2a_ros.core.settings import Settings
from i2a_ros.perception.geometry.imprints import Imprint
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.perceiver import TablePerceiver
from i2a_ros.perception.recognition.answers import answer

_NEARNESS = 0.02  # of a score, for a metre: enough to pair look-alikes, and too little to outweigh their looks


class TwoViewPerceiver(TablePerceiver):
    def __init__(self, camera: Camera, settings: Settings, workspace: Workspace | None = None) -> None:
        super().__init__(camera, settings, workspace)
        self._views = TwoViews(
            settings.perception, workspace, lambda view: self._segmentation.segment(view, workspace).masks
        )

    def warm_up(self) -> None:
        if self._settings.perception.sam == "always":
            self._segmentation.warm_up()

    def look(self, expected: Sequence[SceneObject] = ()) -> Observation:
        frame = self._camera.capture()
        if side_view(frame.views) is None:
            raise BadInput("Two-view perception needs a calibrated colour view from above, and one from the side.")
        self._last = Observation(frame, *self._views.look(frame.views, self._memory, expected))
        return self._last

    def read(self, picture: Picture) -> tuple[SceneObject, ...]:
        if side_view(picture.views) is None:
            found: Sequence[Sighting] = [self._subject(picture)]
        else:
            found = self._views.read(picture.views)
        found = stacked([seen.having(id=self._memory.new_id(), picture=picture.name or "picture") for seen in found])
        for seen in found:
            self._memory.keep(seen)
        return tuple(seen.obj for seen in found)

    def match(self, wanted: Sequence[int], among: Sequence[int]) -> tuple[int, ...]:
        ones, others = ([self._memory[id_] for id_ in ids] for ids in (wanted, among))
        if not (examples := _imprints(ones)) or not (candidates := _imprints(others)):
            return super().match(wanted, among)
        scores = np.array([resemblance(example, candidates, "all") for example in examples])
        apart = np.array([[planar_distance(a.obj.position, b.obj.position) for b in others] for a in ones])
        pairs = zip(*linear_sum_assignment((scores - _NEARNESS * apart) * (scores > 0), maximize=True), strict=True)
        partners = {row: among[column] for row, column in pairs if scores[row, column]}
        return tuple(partners.get(row, 0) for row in range(len(wanted)))

    def _subject(self, picture: Picture) -> Sighting:
        found = self._views.read(picture.views) if side_view(picture.views) else []
        return max(found, key=lambda seen: seen.imprint.area) if found else super()._subject(picture)

    def _like(self, example: Sighting, aspect: Aspect, among: Sequence[Sighting]) -> dict[int, float]:
        if not (imprints := _imprints([example, *among])):
            return super()._like(example, aspect, among)
        scores = resemblance(imprints[0], imprints[1:], aspect)
        return {seen.obj.id: float(score) for seen, score in zip(among, scores, strict=True)}

    def _by_words(self, text: str, aspect: Aspect, among: Sequence[Sighting]) -> Answer:
        wanted = prints.wanted_by(text)
        if wanted is None or not _imprints(among) or self._settings.recognition.words == "clip":
            return super()._by_words(text, aspect, among)
        shaped = super()._by_words(wanted.rest, "shape", among)
        by_shape = dict(zip(shaped.fitting, shaped.scores, strict=True))
        among = [seen for seen in among if seen.obj.id in by_shape]
        scores = zip(among, prints.fits(wanted, _imprints(among)), strict=True)
        return answer({seen.obj.id: by_shape[seen.obj.id] * float(score) for seen, score in scores})


def _imprints(among: Sequence[Sighting]) -> list[Imprint]:
    """Of all, or else of none."""
    found = [seen.imprint for seen in among if isinstance(seen, Imprinted)]
    return found if len(found) == len(among) else []
