"""What a model is sent, within a budget of tokens. To see it: `print(prompt_for(brief).text)`."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from i2a_ros.core.drawing import annotate
from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Click, Frame, Picture, View
from i2a_ros.core.geometry import Workspace
from i2a_ros.core.objects import Observation, SceneObject
from i2a_ros.core.pictures import jpeg_url
from i2a_ros.core.runs import Brief, Rejection, Request, Turn
from i2a_ros.core.settings.planning import PlanningSettings
from i2a_ros.core.skills import Cell
from i2a_ros.planning.llm.examples import by_relevance, load_examples
from i2a_ros.skills.api import BUILT_IN, FOLLOW_UPS, stubs

_PICKED = 3  # examples, in the task-specific style
# Budgets in tokens. What these leave goes to the examples.
_TEMPLATE_TOKENS = 40  # the role markers and the default system message that a server adds
_SCENE_TOKENS = 250
_NAMES_TOKENS = 100  # for each of pictures, clicks and places
_REASON_TOKENS = 150
_REJECTED_TOKENS = 400
_TURN_TOKENS = 120  # for each of an earlier turn's instruction and program
_SHOWN_SIDE = 512  # pixels of an instruction's picture

_RULES = """\
You control a robot arm over a table. Answer each instruction with one short Python program in one ```python fence.

- The API below is already defined. You may `import math`. There is no numpy, next, map, filter, getattr, del, yield \
or class, and no API call inside key=.
- The program is type-checked: write a position as (x, y), pass a Side or a Measure as a literal, and pass no value \
that may be None.
- Give find only an English name or words of appearance. It judges for itself, and the names under Seen are guesses. \
For where things are and how they compare, use related, nearest, most and least.
- Calls see the table as it is by then. Choose objects before moving any, unless the instruction means otherwise. \
An Obj's position is where it was when found, but a move always goes by where things are now.
- Let errors rise: the user is asked which object was meant. Never guess with [0], unless any one will do. \
Each move is checked and retried for you.
- Objects compare equal by id. "Everything" leaves out containers. Move what lies on an object, or on its goal, first.
- Turns are clockwise unless told otherwise. Behind, back and up are north.
- Do all that is asked and no more. The arm only moves things and turns them flat on the table. If a part cannot be \
done or nothing needs to move, call refuse and say why. To a question, call answer and move nothing."""
_PICTURES = "The first image is the camera's, with each object's number. If only it tells which is meant, use numbered."


@dataclass(frozen=True)
class Prompt:
    """One user message: some models take no system role."""

    text: str
    images: tuple[str, ...] = ()  # data URLs


def prompt_for(brief: Brief, settings: PlanningSettings | None = None) -> Prompt:
    """Exactly what is sent for this brief. Pictures and the user's own skills come on top of the budget."""
    settings = settings or PlanningSettings()
    images, caption = _images(brief) if settings.vision else ((), "")
    task = f"Instruction: {brief.request.instruction.strip()}"
    # A skill that has nothing to work on is left out.
    unused = {*(() if brief.turns else FOLLOW_UPS), *(() if images else ["numbered"])}
    if not brief.turns or brief.turns[-1].status != "ambiguous":
        unused |= {"candidates", "choose"}
    api = stubs(declared for name, declared in BUILT_IN.items() if name not in unused).partition("\n")[2]
    room = settings.prompt_tokens - _TEMPLATE_TOKENS - _tokens(f"{_RULES}\n\n```python\n{api}\n```\n\n{task}")
    if room < _REASON_TOKENS:
        raise BadInput("The instruction is too long for the LLM's prompt. Split it, or raise planning.prompt_tokens.")
    scene = _scene(brief, min(1.0, (room - _REASON_TOKENS) / (2 * _SCENE_TOKENS + 3 * _NAMES_TOKENS)), bool(images))
    room -= _tokens(scene)
    repair = _repair(brief.rejections, room) if brief.rejections else ""
    room -= _tokens(repair)
    turns = _turns(brief.turns, room)
    examples = _examples(brief, settings, room - _tokens(turns))
    api = "\n".join([api, *brief.own_skills])
    return Prompt(f"{_RULES}\n\n```python\n{api}\n```{examples}{turns}\n\n{scene}{caption}\n\n{task}{repair}", images)


def sample_brief() -> Brief:
    """A brief that brings out every part of the prompt's wording."""
    view = View("picture", np.full((48, 64, 3), 128, np.uint8))
    objects = (
        SceneObject(1, (0, 0, 0), 0, (), (0, 0, 0), opening=((0, 0),), shape="bowl"),
        SceneObject(2, (0, 0, 0), 0, (), (0, 0, 0), support=1, shape="block"),
    )
    return Brief(
        Request("Put {part} {here}.", {"part": Picture("part", (view,))}, {"here": Click(0, 0)}),
        objects,
        Cell(Workspace(), "suction", "", places={"bin": (0, 0, 0)}),
        turns=(Turn("Turn the peg.", 'pick_place(find("peg"), find("peg"), 90)', "ambiguous", "2 objects fit."),),
        seen=Observation(Frame((view,)), objects, np.zeros((48, 64), np.int32)),
    )


def _images(brief: Brief) -> tuple[tuple[str, ...], str]:
    if brief.seen is None:
        return (), ""
    frame, pictures = brief.seen.frame, brief.request.pictures
    images = [jpeg_url(annotate(frame.main.rgb, brief.seen.labels, brief.seen.objects, named=False))]
    images += [jpeg_url(picture.views[0].rgb, _SHOWN_SIDE) for picture in pictures.values()]
    others = f" The others are, in order: {', '.join(map(repr, pictures))}." if pictures else ""
    return tuple(images), f"\n{_PICTURES}{others}"


def _turns(turns: Sequence[Turn], room: int) -> str:
    """As many of the latest turns as there is room for."""
    head, kept = "\n\nEarlier in this conversation, and over with:", ""
    for turn in reversed(turns):
        program = f"\n```python\n{_cut(turn.program.strip(), _TURN_TOKENS)}\n```" if turn.program else ""
        told = f"\nUser: {_cut(turn.instruction, _TURN_TOKENS)}{program}\n{turn.status}: {_cut(turn.message, 40)}"
        if _tokens(head + told + kept) > room:
            break
        kept = told + kept
    return kept and head + kept


def _scene(brief: Brief, share: float, numbered: bool) -> str:
    """Names and counts, without positions, and without ids unless a picture shows them.

    So a program has to look for itself, and stays right when it is reused on another layout.
    """
    labels = {item.id: item.label for item in brief.objects}
    kinds = Counter(
        (f"{item.color} {item.name}".strip() if item.name and item.color not in item.name else item.label)
        + (f" (number {item.id})" if numbered else "")
        + (" (container)" if item.opening else "")
        + (f" (on or in {labels[item.support]})" if item.support in labels else "")
        for item in brief.objects
    )
    seen = _listed([f"{count} {kind}" for kind, count in sorted(kinds.items())], _SCENE_TOKENS * share)
    workspace = brief.cell.workspace
    lines = [
        f"Table: x {workspace.x[0]:g} to {workspace.x[1]:g}, y {workspace.y[0]:g} to {workspace.y[1]:g}. "
        f"The arm's base is at (0, 0). Tool: {brief.cell.tool}.",
        f"Seen: {seen or 'nothing'}.",
    ]
    named: dict[str, Iterable[str]] = {
        "Pictures": brief.request.pictures,
        "Clicks": brief.request.points,
        "Places": brief.cell.places,
    }
    text = brief.request.instruction.lower()
    for title, names in named.items():
        if mentioned_first := sorted(names, key=lambda name: (name.lower() not in text, name)):
            lines.append(f"{title}: {_listed([repr(name) for name in mentioned_first], _NAMES_TOKENS * share)}.")
    return "\n".join(lines)


def _listed(items: Sequence[str], budget: float) -> str:
    for index, item in enumerate(items):
        budget -= _tokens(item) + 1
        if budget < 0:
            return ", ".join([*items[:index], f"and {len(items) - index} more"])
    return ", ".join(items)


def _repair(rejections: Sequence[Rejection], room: int) -> str:
    """Only the last rejection is shown, so that the prompt does not grow with each round."""
    last = rejections[-1]
    verdict = (
        f"\n\nYour last reply was rejected, and nothing moved: {_cut(last.reason, min(_REASON_TOKENS, room - 60))}\n"
        "Write the whole program again. Never swap in another object: if it cannot be done, call refuse."
    )
    program = _cut(last.program, min(_REJECTED_TOKENS, room - _tokens(verdict) - 20))
    return (f"\n\nYou wrote:\n```python\n{program}\n```" if last.program else "") + verdict


def _examples(brief: Brief, settings: PlanningSettings, room: int) -> str:
    examples = load_examples(settings.examples_folder)
    texts = {item: f"\n\nExample: {item.instruction}\n```python\n{item.program}\n```" for item in examples}
    kept = set()
    for example in by_relevance(examples, brief.request.instruction)[
        : _PICKED if settings.examples == "picked" else None
    ]:
        if (cost := _tokens(texts[example])) <= room:
            kept.add(example)
            room -= cost
    return "".join(text for example, text in texts.items() if example in kept)


_PIECES = re.compile(r"[A-Z]?[a-z]+|\n *| {2,}|\"\"\"|```|->|\)[:,]|\(\"|\"\)|\],| (?=\d)|[^ ]")


def _tokens(text: str) -> int:
    """An estimate that errs high for English and code. The server's own tokenizer is not known."""
    return sum(map(_cost, _PIECES.findall(text)))


def _cost(piece: str) -> int:
    return math.ceil(len(piece) / 7) if piece.isascii() else len(piece.encode(errors="replace"))


def _cut(text: str, budget: int) -> str:
    for piece in _PIECES.finditer(text):
        budget -= _cost(piece[0])
        if budget < 0:
            return text[: piece.start()] + " ..."
    return text
