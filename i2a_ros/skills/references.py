"""Questions of appearance, put to perception on behalf of one run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Protocol, TypeVar

from i2a_ros.core.errors import Ambiguous, NotFound, suggest
from i2a_ros.core.frames import Click, Picture
from i2a_ros.core.geometry import Vec2
from i2a_ros.core.objects import Answer, Aspect, Observation, Query, SceneObject
from i2a_ros.core.protocols import Perceiver
from i2a_ros.core.runs import Request
from i2a_ros.skills.relations import ambiguous
from i2a_ros.skills.values import Obj

What = str | Picture | Click | Obj
T = TypeVar("T")


class Log(Protocol):
    notices: list[str]

    def chose(self, reference: str, obj: SceneObject) -> None: ...

    def weighed(self, reference: str, answer: Answer) -> None: ...

    def timing(self, stage: str) -> AbstractContextManager[None]: ...


class References:
    """Keeps its answers, so that the live run means the same objects as the rehearsal did."""

    def __init__(self, perceiver: Perceiver, request: Request, first: Observation, journal: Log) -> None:
        self._perceiver, self._request, self._first, self._journal = perceiver, request, first, journal
        self._answers: dict[tuple[object, ...], Answer] = {}
        self.outdated = False  # an answer told of something that the first look lacks
        self.unclear: list[int] = []  # what answers wished a closer look at
        self._pictured: dict[str, tuple[SceneObject, ...]] = {}
        self._taught: dict[str, Picture | int] = {}

    def picture(self, name: str) -> Picture:
        return _named("picture", name, self._request.pictures)

    def point(self, name: str) -> Click:
        return _named("click", name, self._request.points)

    def under(self, click: Click) -> int:
        """The id of the object that was clicked when the run began, or 0."""
        height, width = self._first.labels.shape
        u, v = round(click.u), round(click.v)
        if not (0 <= u < width and 0 <= v < height):
            raise NotFound(f"The pixel ({click.u:g}, {click.v:g}) is outside the camera's {width} x {height} image.")
        return int(self._first.labels[v, u])

    def on_table(self, click: Click) -> Vec2:
        self.under(click)
        x, y, _ = self._first.frame.main.to_plane((click.u, click.v)).tolist()
        return (x, y)

    def one(self, what: What, aspect: Aspect, among: Sequence[SceneObject]) -> SceneObject:
        answer = self._answer(what, aspect, among)
        best = [obj for obj in among if obj.id in answer.best]
        if not best and (maybe := [obj for obj in among if obj.id in answer.doubtful]):
            raise ambiguous(f"I am not sure that anything here is {_said(what)}", maybe)
        if not best:
            raise NotFound(f"Nothing fits {_said(what)}. {_inventory(among)}")
        if len(best) > 1:
            raise ambiguous(f"{len(best)} objects fit {_said(what)}", best)
        self._journal.chose(_said(what), best[0])
        return best[0]

    def all(
        self, what: What, aspect: Aspect, among: Sequence[SceneObject], reply: Sequence[SceneObject] | None = None
    ) -> list[SceneObject]:
        """`reply` is those of the doubtful objects that belong, by the user's word."""
        by_id, answer = {obj.id: obj for obj in among}, self._answer(what, aspect, among)
        if answer.doubtful and reply is None:
            labels = Counter(by_id[key].label for key in answer.doubtful).items()
            unsure = (f"the {label}" if count == 1 else f"{count} x {label}" for label, count in labels)
            raise Ambiguous(
                f"I cannot tell whether {_said(what)} takes in {' or '.join(unsure)}. "
                "Say or point at what belongs, or name the objects one by one.",
                answer.doubtful,
            )
        keys = dict.fromkeys([*answer.fitting, *(obj.id for obj in reply or ())])
        return [by_id[key] for key in keys if key in by_id]

    def notice(self, text: str) -> None:
        if text and text not in self._journal.notices:
            self._journal.notices.append(text)

    def chosen(self, how: str, snapshot: Obj) -> Obj:
        self._journal.chose(how, snapshot.obj)
        return snapshot

    def read(self, picture: Picture) -> tuple[SceneObject, ...]:
        if picture.name not in self._pictured:
            self._pictured[picture.name] = self._ask(lambda: self._perceiver.read(picture))
        return self._pictured[picture.name]

    def subject(self, picture: Picture) -> SceneObject:
        if len(shown := self.read(picture)) != 1:
            raise NotFound(f"The example {{{picture.name}}} must show one object, and it shows {len(shown)}.")
        return shown[0]

    def match(self, wanted: Sequence[SceneObject], among: Sequence[int]) -> tuple[int, ...]:
        if not wanted:
            return ()
        partners = self._ask(lambda: self._perceiver.match([obj.id for obj in wanted], among))
        if missing := [obj for obj, partner in zip(wanted, partners, strict=True) if not partner]:
            raise NotFound(f"Missing from the table: {counted(missing)}.")
        return partners

    def angle(self, start: int, end: int) -> float:
        return float(self._ask(lambda: self._perceiver.angle(start, end)))

    def teach(self, word: str, example: Picture | int) -> None:
        if self._taught.get(word) != example:
            self._ask(lambda: self._perceiver.teach(word, example))
            self._taught[word] = example
            self._answers.clear()

    def _answer(self, what: What, aspect: Aspect, among: Sequence[SceneObject]) -> Answer:
        asked = what.obj.id if isinstance(what, Obj) else what
        ids = sorted(obj.id for obj in among if obj.id != asked)
        if isinstance(what, Click) and (hit := self.under(what)):
            return Answer((hit,), (hit,)) if hit in ids else Answer((), ())
        key = (asked, aspect, *ids)
        if key not in self._answers:
            answer = self._ask(lambda: self._perceiver.find(Query(asked, aspect), ids))
            self.outdated |= answer.news(ids)
            self.unclear += [id_ for id_ in answer.unclear if id_ not in self.unclear]
            self._answers[key] = replace(answer, doubtful=tuple(id_ for id_ in answer.doubtful if id_ in ids))
            self._journal.weighed(_said(what), self._answers[key])
        return self._answers[key]

    def _ask(self, question: Callable[[], T]) -> T:
        with self._journal.timing("perceive"):
            return question()


def _named(kind: str, name: str, given: Mapping[str, T]) -> T:
    name = name.strip("{} ")
    for key in (name, *(key for key in given if key.lower() == name.lower())):
        if key in given:
            return given[key]
    raise NotFound(f"The instruction has no {kind} named {name!r}. {suggest(name, given)}")


def _said(what: What) -> str:
    if isinstance(what, Picture):
        return f"the picture {{{what.name}}}"
    if isinstance(what, Click):
        return f"the click at ({what.u:g}, {what.v:g})"
    return f"the look of the {what.obj.label}" if isinstance(what, Obj) else repr(what)


def counted(objects: Sequence[SceneObject]) -> str:
    counts = Counter(obj.label for obj in objects).most_common(20)
    return ", ".join(label if count == 1 else f"{count} x {label}" for label, count in counts)


def _inventory(objects: Sequence[SceneObject]) -> str:
    return f"I see: {counted(objects)}." if objects else "I see no object to choose from."
