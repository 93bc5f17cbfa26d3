"""What each object is: CLIP's choice among everyday nouns, in which the measured shape has a vote.

The model is not loaded for a table of plain figures, of which the measurements say everything.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import logsumexp, softmax

from i2a_ros.core import vocabulary
from i2a_ros.core.frames import Labels, Rgb, View
from i2a_ros.core.geometry import Floats
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.settings.recognition import RecognitionSettings
from i2a_ros.perception.geometry.sightings import Crop, Sighting
from i2a_ros.perception.models.encoders import Encoder, Encoders, square
from i2a_ros.perception.recognition.figures import has_print, is_figure, shape_noun
from i2a_ros.perception.recognition.nouns import Nouns
from i2a_ros.perception.recognition.other_views import OtherViews
from i2a_ros.perception.recognition.portraits import portrait
from i2a_ros.perception.recognition.sizes import Sizes
from i2a_ros.perception.recognition.wholes import is_bulky
from i2a_ros.perception.tracking.memory import Memory

_LOGITS = 100.0  # for a cosine of 1: the temperature to which CLIP and SigLIP are trained, within a fifth
_SHAPE_VOTE, _FIGURE_VOTE = 3.0, 6.0  # in logits, for the nouns of the measured shape
_HOLLOW_VOTE = 1.0  # the same for any container
_CLEAR, _LIKELY, _CONCEIVABLE = 0.7, 0.5, 0.05  # shares of a noun
_UNCOVERED = 1.6  # times the pixels that were studied: an object that shows so much more is studied again
_SHARP = 130  # pixels along an object: with more, a closer look shows the model little that is new
_LID = 0.01  # metres below its rim, at most
_TEXTS_KEPT = 2_000
_COLORS = tuple(dict.fromkeys(vocabulary.COLORS.values()))


@dataclass(eq=False)
class _Study:
    """What is known of one object's looks."""

    pixels: int
    figure: bool
    crop: Crop  # of its latest sighting, which stays the same object for as long as nothing changes there
    source: tuple[View, Labels] | None  # where it was last seen, until it is embedded
    vector: Floats | None = None
    sides: Sequence[tuple[Floats, int]] = ()  # the vector of each view, and the object's pixels there
    name: str | None = None
    closer: bool = False  # a closer look has been added to the vector
    others: OtherViews | None = None  # of the same look as `source`

    def portraits(self, id_: int) -> list[tuple[Rgb, int]]:
        """From each view that shows it, with its pixels there."""
        if self.source is None:
            return [(square(self.crop), 1)]
        views = [self.source, *(self.others.showing(id_) if self.others else ())]
        return [(portrait(view.rgb, labels, id_), max(1, int((labels == id_).sum()))) for view, labels in views]

    def add(self, sides: Iterable[tuple[Floats, int]]) -> None:
        """Each view counts by how much of the object it shows."""
        self.sides = [*self.sides, *sides]
        vector = np.sum([pixels * side for side, pixels in self.sides], axis=0)
        self.vector, self.source, self.others = vector / np.linalg.norm(vector), None, None


class Naming:
    def __init__(self, encoders: Encoders, settings: RecognitionSettings) -> None:
        self._encoders, self._settings = encoders, settings
        self._studies: dict[int, _Study] = {}
        self._new_run = False
        self._text = lru_cache(_TEXTS_KEPT)(self._embedded)

    @cached_property
    def nouns(self) -> Nouns:
        return Nouns(self._settings.nouns)

    def model(self) -> Encoder | None:
        return None if self._settings.words == "measured" else self._encoders.clip()

    def warm_up(self) -> None:
        if self.model():
            _ = self._noun_vectors, self._color_vectors

    def next_run(self) -> None:
        """Between runs, anybody may put a look-alike in an object's place."""
        self._new_run = True

    def named(
        self, seen: Sequence[Sighting], view: View, labels: Labels, memory: Memory, more: Sequence[View] = ()
    ) -> list[Sighting]:
        """The sightings of a look with their names, which are kept in the memory too. `more` are its other views."""
        if self._settings.words == "measured":
            return list(seen)
        self._studies = {id_: study for id_, study in self._studies.items() if id_ in memory}
        counts = np.bincount(labels.ravel(), minlength=1 + max((one.obj.id for one in seen), default=0))
        others = OtherViews(more, [one.obj for one in seen])
        studies = [self._follow(one, view, labels, int(counts[one.obj.id]), others) for one in seen]
        self._new_run = False
        if all(study.figure and study.vector is None for study in studies) or not self.model():
            return [one.having(name="") if one.obj.name else one for one in seen]
        new = [one for one, study in zip(seen, studies, strict=True) if study.name is None]
        for one, logits in zip(new, self.noun_logits(new), strict=True):
            self._studies[one.obj.id].name = self._name(one, softmax(logits))
        named = [one.having(name=study.name) for one, study in zip(seen, studies, strict=True)]
        for one in named:
            memory.keep(one)
        return named

    def introduce(self, seen: Sighting, view: View, labels: Labels, others: OtherViews | None = None) -> None:
        """Let a candidate that is no object yet be judged in its surroundings."""
        self._follow(seen, view, labels, int((labels == seen.obj.id).sum()), others)

    def is_small(self, seen: Sighting) -> bool:
        """Whether the model has seen it in fewer pixels than it can use."""
        study, (u0, v0, u1, v1) = self._studies.get(seen.obj.id), seen.obj.box
        return bool(study and not study.closer and max(u1 - u0, v1 - v0) < _SHARP)

    def look_closer(self, seen: Sighting, view: View, objects: Sequence[SceneObject]) -> None:
        if model := self.model():
            self._vectors([seen])
            study = self._studies[seen.obj.id]
            for _, labels in OtherViews([view], objects).showing(seen.obj.id):
                close = self._encoders.of_images(model, [portrait(view.rgb, labels, seen.obj.id)])[0]
                study.add([(close, int((labels == seen.obj.id).sum()))])
                study.name = None
                study.figure &= not (seen.paint.pattern == "plain" and has_print(view, labels == seen.obj.id))
            study.closer = True

    def forget(self, id_: int) -> None:
        self._studies.pop(id_, None)

    def stands_alone(self, seen: Sighting) -> bool:
        """Whether it is clearly a thing of its own, and so no part of another."""
        vessel = seen.hollow and seen.obj.floor < seen.obj.top - _LID
        if vessel or self.is_figure(seen):
            return vessel
        shares = softmax(self.noun_logits([seen])[0])
        return bool(shares.max() > _CLEAR and not self.nouns.marks("spare part")[shares.argmax()])

    def is_everyday(self, seen: Sighting) -> bool:
        """Whether the model judges even the words that can be measured. What pictures show is named on demand."""
        pictured = bool(seen.obj.picture) and any(study.name for study in self._studies.values())
        return (bool(seen.obj.name) or pictured) and not self.is_figure(seen)

    def is_figure(self, seen: Sighting) -> bool:
        study = self._studies.get(seen.obj.id)
        return study.figure if study else seen.simple

    def logits(self, among: Sequence[Sighting], phrases: Sequence[str]) -> Floats:
        """(objects, phrases)"""
        return _LOGITS * self._vectors(among) @ np.stack([self._text(phrase) for phrase in phrases]).T

    def ranks(self, among: Sequence[Sighting], phrase: str) -> Floats:
        """Logits halfway between how like the phrase each object is, and how much more than like any noun.

        Each has those of its best view, since a label can be read from one side only.
        """
        self._vectors(among)
        sides = [_LOGITS * np.array([side for side, _ in self._studies[one.obj.id].sides]) for one in among]
        text, nouns = self._text(phrase), self._noun_vectors.T
        return np.array([np.max(own @ text - logsumexp(own @ nouns, axis=1) / 2) for own in sides])

    def kinship(self, among: Sequence[Sighting], phrase: str) -> Floats:
        """How near the phrase is in meaning to the nouns of each object: 1 for the same, and 0 for any two nouns."""
        texts = np.vstack([self._text(phrase), self._noun_vectors]) - self._noun_vectors.mean(axis=0)
        texts /= np.linalg.norm(texts, axis=1, keepdims=True)
        return softmax(self.noun_logits(among), axis=1) @ texts[1:] @ texts[0]

    def color_lags(self, among: Sequence[Sighting], colors: Sequence[str]) -> Floats:
        """(objects, colours): by how many logits each falls short of the colour that the model likes best."""
        logits = _LOGITS * self._vectors(among) @ self._color_vectors.T
        return logits.max(axis=1, keepdims=True) - logits[:, [_COLORS.index(color) for color in colors]]

    def noun_logits(self, among: Sequence[Sighting]) -> Floats:
        """(objects, things), with the votes of the shapes and sizes."""
        if not among:
            return np.empty((0, len(self.nouns.things)))
        logits = _LOGITS * self._vectors(among) @ self._noun_vectors.T + np.stack([self.votes(one) for one in among])
        for row, one in zip(logits, among, strict=True):
            if one.footprint.measured and not self.is_figure(one):
                row += self._sizes.votes(one.obj, row)
        return logits

    def votes(self, seen: Sighting) -> Floats:
        """What its measured shape adds to each thing's logit."""
        marks = self.nouns.marks
        if not self.is_figure(seen):
            return _SHAPE_VOTE * marks(shape_noun(seen)) + _HOLLOW_VOTE * seen.hollow * marks("container")
        if not seen.obj.shape:
            return np.where(marks("figure"), _SHAPE_VOTE, 0.0)
        own = marks(shape_noun(seen) or seen.obj.shape.replace("bar", "block").split(" ")[0])
        return _FIGURE_VOTE * np.maximum(
            own if own.any() else marks("figure"), 0.5 * marks("figure") * (not seen.hollow)
        )

    def _follow(
        self, seen: Sighting, view: View, labels: Labels, pixels: int, others: OtherViews | None = None
    ) -> _Study:
        study = self._studies.get(seen.obj.id)
        if study is None or (self._new_run and study.crop is not seen.crop) or pixels > _UNCOVERED * study.pixels:
            figure = not is_bulky(seen) and is_figure(seen, view, labels == seen.obj.id)
            if figure and others and seen.paint.pattern == "plain":
                figure = not any(has_print(side, ids == seen.obj.id) for side, ids in others.showing(seen.obj.id))
            study = self._studies[seen.obj.id] = _Study(pixels, figure, seen.crop, None)
        study.crop = seen.crop
        if study.vector is None:
            study.source, study.others = (view, labels), others
        return study

    def _name(self, seen: Sighting, shares: Floats) -> str:
        """Empty for a figure. Where no one thing leads, the kind that does: a "box", if not which."""
        nouns, best = self.nouns, self.nouns.things[shares.argmax()]
        if self.is_figure(seen) if seen.hollow else seen.simple or self.is_figure(seen):
            own = shape_noun(seen) if seen.hollow else "figure"
            if shares @ nouns.marks(own) > (_CONCEIVABLE if self.is_figure(seen) else _LIKELY):
                return ""
        kinds = sorted(nouns.wider({best}), key=lambda kind: (len(nouns.covered(kind)), kind))
        names = (name for least in (_CLEAR, _LIKELY) for name in (best, *kinds) if shares @ nouns.marks(name) > least)
        return next(names, best)

    def _vectors(self, among: Sequence[Sighting]) -> Floats:
        model = self.model()
        assert model is not None
        studies = [self._studies.setdefault(one.obj.id, _Study(0, one.simple, one.crop, None)) for one in among]
        if new := {one.obj.id: study for one, study in zip(among, studies, strict=True) if study.vector is None}:
            shown = [study.portraits(id_) for id_, study in new.items()]
            vectors = iter(self._encoders.of_images(model, [image for own in shown for image, _ in own]))
            for study, own in zip(new.values(), shown, strict=True):
                study.add((next(vectors), pixels) for _, pixels in own)
        return np.array([study.vector for study in studies])

    @cached_property
    def _sizes(self) -> Sizes:
        return Sizes(self.nouns.things)

    @cached_property
    def _noun_vectors(self) -> Floats:
        return self._lasting(self.nouns.things)

    @cached_property
    def _color_vectors(self) -> Floats:
        return self._lasting([f"{color} object" for color in _COLORS])

    def _lasting(self, phrases: Sequence[str]) -> Floats:
        model = self.model()
        assert model is not None
        return self._encoders.of_texts(model, [_caption(phrase) for phrase in phrases], lasting=True)

    def _embedded(self, phrase: str) -> Floats:
        if phrase in self.nouns.things:
            return self._noun_vectors[self.nouns.things.index(phrase)]
        model = self.model()
        assert model is not None
        return self._encoders.of_texts(model, [_caption(phrase)])[0]


def _caption(phrase: str) -> str:
    phrase += " fruit" * (phrase in ("orange", "lime"))  # or the model takes them for colours
    return f"a photo of {'an' if phrase[0].lower() in 'aeiou' else 'a'} {phrase}."
