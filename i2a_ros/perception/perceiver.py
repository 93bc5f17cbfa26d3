"""The perceiver of a table: looks through a camera, reads pictures, and answers questions of appearance."""

from __future__ import annotations

import hashlib
import logging
import math
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from i2a_ros.core import vocabulary
from i2a_ros.core.errors import BadInput, NotFound, suggest
from i2a_ros.core.frames import Click, Intrinsics, Picture, View
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.limits import MAX_OBJECTS, MAX_PICTURES
from i2a_ros.core.objects import Answer, Aspect, ModelUse, Observation, Query, SceneObject
from i2a_ros.core.pictures import read_picture
from i2a_ros.core.protocols import Camera
from i2a_ros.core.settings import Settings
from i2a_ros.perception.geometry.parallax import side_view
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.geometry.survey import Survey, supported
from i2a_ros.perception.geometry.turning import turn_between
from i2a_ros.perception.models.encoders import Encoders
from i2a_ros.perception.models.segmenters import SharedSegmenter
from i2a_ros.perception.obstacles.finding import find_obstacles
from i2a_ros.perception.obstacles.resting_arm import RestingArm
from i2a_ros.perception.recognition.answers import answer
from i2a_ros.perception.recognition.descriptions import Description, describe, words_of
from i2a_ros.perception.recognition.likeness import lenders, likeness, pair_up
from i2a_ros.perception.recognition.lookalikes import with_lookalikes
from i2a_ros.perception.recognition.naming import Naming
from i2a_ros.perception.recognition.subject import subject_of
from i2a_ros.perception.recognition.taught import named_files
from i2a_ros.perception.recognition.text_matching import TextMatching
from i2a_ros.perception.recognition.textures import with_textures
from i2a_ros.perception.searching import Searching
from i2a_ros.perception.segmentation import Segmentation, Segments
from i2a_ros.perception.tracking.identity import identify
from i2a_ros.perception.tracking.memory import Memory
from i2a_ros.perception.tracking.occlusion import around_riders, halves
from i2a_ros.perception.tracking.tracing import Tracing

_NEAR_MISS = 0.01  # of the picture's width: a click this close to an object means it
_SAME_ASPECT = 0.01
_MOST_UNCLEAR, _BEHIND = 3, 3.0  # objects that are worth a closer look, and by how many logits they may trail
_MOST_TAUGHT = 500
_log = logging.getLogger(__name__)


class TablePerceiver:
    def __init__(
        self, camera: Camera, settings: Settings, workspace: Workspace | None = None, arm: RestingArm | None = None
    ) -> None:
        self._camera, self._settings, self._workspace, self._arm = camera, settings, workspace, arm
        self._segmentation = Segmentation(settings.perception)
        self._segmenter = None if settings.perception.sam == "never" else SharedSegmenter(settings.perception)
        self._encoders = Encoders(settings.recognition, settings.perception.device)
        self._naming = Naming(self._encoders, settings.recognition)
        self._text_matching = TextMatching(self._naming, alone=settings.recognition.words == "clip")
        self._memory, self._tracing = Memory(), Tracing()
        self._searching = Searching(self._memory, self._naming, workspace)
        self._survey: Survey | None = None
        self._last: Observation | None = None
        self._subjects: OrderedDict[bytes, Sighting] = OrderedDict()
        self._guesses: dict[str, str] = {}  # notices of this run, by the words
        self._taught: OrderedDict[str, Sighting] = OrderedDict()

    def warm_up(self) -> None:
        """Download and load the models now, so that no instruction waits for them."""
        self._naming.warm_up()  # first, since loading CLIP takes more memory than it keeps
        self._segmentation.warm_up()
        self._encoders.for_pictures()
        for notice in self._encoders.notices:
            _log.warning("%s", notice)

    def look(self, expected: Sequence[SceneObject] = ()) -> Observation:
        frame = self._camera.capture()
        segments = self._segmentation.segment(frame.main, self._workspace, reuse=True, others=frame.views[1:])
        if segments.parallax:
            segments = replace(segments, masks=tuple(self._tracing.mended(segments.view, segments.masks, expected)))
        self._survey = self._surveyed(segments, self._survey)
        self._searching.join(self._survey)
        seen, labels = identify(self._survey, self._memory, expected)
        self._tracing.note(segments.view, seen, labels)
        obstacles = (
            find_obstacles(segments.working, segments.table, labels, seen, self._arm) if frame.main.calibrated else ()
        )
        seen = self._searching.with_hidden(seen, frame.views[1:])
        seen = self._naming.named(seen, self._survey.view, labels, self._memory, frame.views[1:])
        self._last = Observation(frame, tuple(sighting.obj for sighting in seen), labels, obstacles)
        return self._last

    def study(self, id_: int) -> None:
        objects = self._last.objects if self._last else ()
        self._naming.look_closer(self._memory[id_], self._camera.capture().main, objects)

    def read(self, picture: Picture) -> tuple[SceneObject, ...]:
        view = self._placed(picture.views[0])
        segments = self._segmentation.segment(view, self._workspace, others=picture.views[1:])
        survey, known = self._surveyed(segments), self._memory.on_table()
        if segments.parallax is None:  # colour may have cut things up, and heights are borrowed
            survey.join(around_riders(survey.sightings))
            survey.join(halves(survey.sightings, survey.as_one))
        survey.rebuild([[] if segments.parallax else lenders(seen, known) for seen in survey.sightings])
        found = with_lookalikes(survey.sightings, known, view) or ([] if view.calibrated else [self._subject(picture)])
        if len(found) == 1:
            self._tracing.show(found[0])
        found = supported([seen.having(id=self._memory.new_id(), picture=picture.name or "picture") for seen in found])
        for seen in found:
            self._memory.keep(seen)
        return tuple(seen.obj for seen in found)

    def find(self, query: Query, among: Sequence[int]) -> Answer:
        candidates = [self._memory[id_] for id_ in dict.fromkeys(among)]
        if isinstance(query.what, str):
            return self._by_words(query.what, query.aspect, candidates)
        if isinstance(query.what, Click):
            return self._by_click(query.what, among)
        return answer(self._like(self._example(query.what), query.aspect, candidates))

    def match(self, wanted: Sequence[int], among: Sequence[int]) -> tuple[int, ...]:
        ones, others = ([self._memory[id_] for id_ in ids] for ids in (wanted, among))
        return tuple(0 if index is None else among[index] for index in pair_up(ones, others, self._encoders))

    def angle(self, start: int, end: int) -> float:
        return turn_between(self._memory[start], self._memory[end])

    def teach(self, word: str, example: Picture | int) -> None:
        if not (name := words_of(word)):
            raise BadInput(f"{word!r} cannot be taught: a name needs a letter or a digit.")
        self._taught[name] = self._example(example)
        self._taught.move_to_end(name)
        if len(self._taught) > _MOST_TAUGHT:
            self._taught.popitem(last=False)

    def forget(self) -> None:
        self._taught.clear()
        self._guesses.clear()
        self._tracing.forget()
        self._memory.next_run()
        self._naming.next_run()

    def use(self) -> ModelUse:
        sam_calls = self._segmentation.sam_calls + (self._segmenter.calls if self._segmenter else 0)
        return ModelUse(sam_calls, self._encoders.clip_calls, (*self._encoders.notices, *self._guesses.values()))

    def _surveyed(self, segments: Segments, earlier: Survey | None = None) -> Survey:
        if len(segments.masks) > MAX_OBJECTS:
            raise BadInput(f"The picture shows {len(segments.masks)} objects; the limit is {MAX_OBJECTS}.")
        masks = segments.masks
        if self._arm and segments.view.calibrated:
            masks = self._arm.left_out(masks, segments.working)
        return Survey(segments.view, masks, earlier, segments.parallax)

    def _placed(self, view: View) -> View:
        """A picture of the live camera's proportions, and no calibration of its own, is taken to be from it."""
        if view.intrinsics is not None:
            return view
        if self._survey is None:
            self.look()
        assert self._survey is not None
        live = self._survey.view
        (height, width), (live_height, live_width) = view.rgb.shape[:2], live.rgb.shape[:2]
        if live.intrinsics is None or not math.isclose(width / height, live_width / live_height, rel_tol=_SAME_ASPECT):
            return view
        if width > live_width:
            rgb = cv2.resize(view.rgb, (live_width, live_height), interpolation=cv2.INTER_AREA)
            return View(view.name, rgb, None, live.intrinsics, live.pose)
        lens, scale = live.intrinsics, width / live_width
        scaled = Intrinsics(lens.fx * scale, lens.fy * scale, *((c + 0.5) * scale - 0.5 for c in (lens.cx, lens.cy)))
        return replace(view, intrinsics=scaled, pose=live.pose)

    def _example(self, example: Picture | int) -> Sighting:
        return self._subject(example) if isinstance(example, Picture) else self._memory[example]

    def _subject(self, picture: Picture) -> Sighting:
        view = picture.views[0]
        key = hashlib.blake2b(view.rgb.tobytes() + repr(view.rgb.shape).encode()).digest()
        self._subjects[key] = self._subjects.get(key) or self._posed(picture) or subject_of(view, self._segmenter)
        self._subjects.move_to_end(key)
        if len(self._subjects) > MAX_PICTURES:
            self._subjects.popitem(last=False)
        return self._subjects[key]

    def _posed(self, picture: Picture) -> Sighting | None:
        """The largest object in a picture from two calibrated cameras, which is measured as those on the table are."""
        if side_view(picture.views) is None:
            return None
        found = self._surveyed(self._segmentation.segment(picture.views[0], self._workspace, others=picture.views[1:]))
        return max(found.sightings, key=lambda seen: seen.footprint.material.area, default=None)

    def _like(self, example: Sighting, aspect: Aspect, among: Sequence[Sighting]) -> dict[int, float]:
        scores = likeness([example], among, aspect, self._encoders)[0]
        return {seen.obj.id: float(score) for seen, score in zip(among, scores, strict=True)}

    def _by_click(self, click: Click, among: Sequence[int]) -> Answer:
        labels = (self._last or self.look()).labels
        height, width = labels.shape
        if not (-0.5 <= click.u < width - 0.5 and -0.5 <= click.v < height - 0.5):
            raise NotFound(f"The point {click.u:g},{click.v:g} is outside the camera's {width} x {height} picture.")
        rows, columns = np.nonzero(labels)
        distances = np.hypot(columns - click.u, rows - click.v)
        hits = []
        if len(distances) and distances.min() <= max(_NEAR_MISS * width, 1):
            hits.append(int(labels[rows[distances.argmin()], columns[distances.argmin()]]))
        else:  # in the hole of a ring or a frame
            boxed = [obj for obj in self._last.objects if _in_box(click, obj)] if self._last else []
            hits += [obj.id for obj in boxed if _encloses(labels == obj.id, click)][:1]
        return answer({id_: 1.0 for id_ in hits if id_ in among})

    def _by_words(self, text: str, aspect: Aspect, among: Sequence[Sighting]) -> Answer:
        files = named_files(self._settings.pictures)
        wanted = describe(text, {*self._taught, *files}, everyday=any(seen.obj.name for seen in among))
        scores = dict.fromkeys((seen.obj.id for seen in among), 1.0)
        for name in wanted.taught:
            example = self._taught.get(name) or self._subject(read_picture(name, files[name]))
            by = "shape" if wanted.colors and aspect == "all" else aspect  # a "blue dax" is of the dax's shape
            scores = {id_: scores[id_] * score for id_, score in self._like(example, by, among).items()}
        if wanted.unknown and self._naming.model() is None:
            raise NotFound(_unknown(wanted.unknown, {*self._taught, *files}, self._encoders.notices))
        among = [seen for seen in among if scores[seen.obj.id]]
        found = self._text_matching.answer(wanted, among, scores)
        if wanted.unknown and not wanted.taught and (more := self._searched(wanted, among, found)):
            return replace(found, doubtful=(*found.doubtful, *more))
        found = with_textures(wanted, among, self._naming, found)
        unclear = self._unclear(wanted, among) if wanted.unknown and not wanted.taught else ()
        if self._settings.recognition.guess and (guess := self._text_matching.guess(wanted, among, found)) != found:
            self._guesses[text] = f"What {text!r} means was in doubt, and guessed (recognition.guess)."
            return replace(guess, unclear=unclear)
        if wanted.unknown and not (wanted.taught or found.fitting or found.doubtful) and self._last:
            self._segmentation.second_look(self._last.frame.main.name, partial(self._fitting, wanted))
        return replace(found, unclear=unclear)

    def _unclear(self, wanted: Description, among: Sequence[Sighting]) -> tuple[int, ...]:
        """The likeliest objects, if the words fit none surely and the very likeliest is small in the picture."""
        odds = self._text_matching.odds(wanted, among) if among else np.zeros(1)
        ranked = [
            among[at] for at in np.argsort(-odds)[:_MOST_UNCLEAR] if odds.max() - _BEHIND < odds[at] <= odds.max() < 0
        ]
        small = [one for one in ranked if not one.obj.picture and self._naming.is_small(one)]
        return tuple(one.obj.id for one in small) if small and small[0] is ranked[0] else ()

    def _searched(self, wanted: Description, among: Sequence[Sighting], found: Answer) -> list[int]:
        """The ids of what the words mean, if that is no object yet."""
        if self._last is None:
            return []
        about, odds = (*found.fitting, *found.doubtful), partial(self._text_matching.odds, wanted)
        finds = list(self._searching.wholes(self._last, among, about, odds))
        if {obj.id for obj in self._last.objects} <= {one.obj.id for one in among}:
            finds += self._searching.hidden(self._last, among, not about, odds)
        if not finds:
            return []
        pieces = {id_ for find in finds for id_ in find.pieces}
        rivals = [*(one for one in among if one.obj.id not in pieces), *(find.seen for find in finds)]
        meant = self._text_matching.answer(wanted, rivals, {one.obj.id: 1.0 for one in rivals})
        meant = self._text_matching.guess(wanted, rivals, meant) if self._settings.recognition.guess else meant
        return [
            find.seen.obj.id for find in finds if find.seen.obj.id in meant.fitting and self._searching.accept(find)
        ]

    def _fitting(self, wanted: Description, segments: Segments) -> list[int]:
        """The indices of the masks that the words mean."""
        seen = [one.having(id=self._memory.new_id()) for one in Survey(segments.view, segments.masks).sightings]
        for one, mask in zip(seen, segments.masks, strict=True):
            self._naming.introduce(one, segments.view, mask * np.int32(one.obj.id))
        best = self._text_matching.answer(wanted, seen, {one.obj.id: 1.0 for one in seen}).best
        return [index for index, one in enumerate(seen) if one.obj.id in best]


def _in_box(click: Click, obj: SceneObject) -> bool:
    return obj.box[0] <= click.u < obj.box[2] and obj.box[1] <= click.v < obj.box[3]


def _encloses(mask: np.ndarray, click: Click) -> bool:
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return any(cv2.pointPolygonTest(contour, (click.u, click.v), False) > 0 for contour in contours)


def _unknown(unknown: Sequence[str], taught: set[str], notices: Iterable[str]) -> str:
    hint = suggest(unknown[0], vocabulary.APPEARANCE | taught)
    return (
        f"Without CLIP, perception cannot judge {' or '.join(map(repr, unknown))}. "
        f"{hint + ' ' if hint.startswith('Did') else ''}"
        "Describe the object by colour, pattern, shape or size, point at it, or teach the word with a picture."
        f"{''.join(f' {notice}' for notice in notices if notice.startswith('The CLIP'))}"
    )
