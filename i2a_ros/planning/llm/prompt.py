"""The messages that a model is sent, within a budget of tokens. To see them: `print(render(messages(brief)))`."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from i2a_ros.core.errors import BadInput
from i2a_ros.core.runs import Brief, Rejection
from i2a_ros.core.settings.planning import PlanningSettings
from i2a_ros.planning.llm.examples import by_relevance, load_examples
from i2a_ros.skills.api import BUILT_IN, stubs

__all__ = ["Message", "messages", "render"]

_PICKED = 3  # examples, in the task-specific style
# Budgets in tokens. What these leave goes to the examples.
_TEMPLATE_TOKENS = 30  # the role markers that a server adds
_SCENE_TOKENS = 250
_NAMES_TOKENS = 100  # for each of pictures, clicks and places
_REASON_TOKENS = 150
_REJECTED_TOKENS = 400

_RULES = """\
You control a robot arm over a table. Answer each instruction with one short Python program in one ```python fence.

- The API below is already defined. You may `import math`. There is no numpy, next, map, filter, getattr, del, yield \
or class, and no API call inside key=.
- The program is type-checked: write a position as (x, y), pass a Side or a Measure as a literal, and pass no value \
that may be None.
- Give find only words of appearance, in English and singular: colour, pattern, shape, size, kind. For where \
things are and how they compare, use related, nearest, most and least.
- Calls see the table as it is by then. Choose objects before moving any, unless the instruction means otherwise. \
An Obj's position is where it was when found, but a move always goes by where things are now.
- Let errors rise: the user is asked which object was meant. Never guess with [0], unless any one will do. \
Each move is checked and retried for you.
- Objects compare equal by id. "Everything" leaves out containers. Move what lies on an object, or on its goal, first.
- Turns are clockwise unless told otherwise. Behind, back and up are north.
- Do all that is asked and no more. The arm only moves things and turns them flat on the table. If a part cannot be \
done, an object is missing or nothing needs to move, call refuse and say why."""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user"]
    content: str


def messages(brief: Brief, settings: PlanningSettings | None = None) -> tuple[Message, ...]:
    """Exactly what is sent for this brief."""
    settings = settings or PlanningSettings()
    system = f"{_RULES}\n\n```python\n{_compact(stubs(BUILT_IN.values()))}\n```"
    task = f"Instruction: {brief.request.instruction.strip()}"
    room = settings.prompt_tokens - _TEMPLATE_TOKENS - _tokens(system) - _tokens(task)
    if room < _REASON_TOKENS + _SCENE_TOKENS // 2:
        raise BadInput("The instruction is too long for the LLM's prompt. Split it, or raise planning.prompt_tokens.")
    scene = _scene(brief, min(1.0, (room - _REASON_TOKENS) / (2 * _SCENE_TOKENS + 3 * _NAMES_TOKENS)))
    user = f"{scene}\n\n{task}"
    room -= _tokens(scene)
    if brief.rejections:
        repair = _repair(brief.rejections, room)
        user += repair
        room -= _tokens(repair)
    return Message("system", system + _examples(brief, settings, room)), Message("user", user)


def render(prompt: Sequence[Message]) -> str:
    """The messages as text for a person to read."""
    return "\n\n".join(f"=== {message.role} ===\n{message.content}" for message in prompt)


def _compact(stubs: str) -> str:
    return re.sub(r"\n\s*\n", "\n", re.sub(r"(?m)^from typing .*$", "", stubs)).strip()


def _scene(brief: Brief, share: float) -> str:
    """Kinds and counts, without ids or positions.

    So a program has to look for itself, and stays right when it is reused on another layout.
    """
    labels = {item.id: item.label for item in brief.objects}
    kinds = Counter(
        item.label
        + (" (container)" if item.opening else "")
        + (f" (on or in {labels[item.support]})" if item.support in labels else "")
        for item in brief.objects
    )
    seen = _listed([f"{count} {kind}" for kind, count in sorted(kinds.items())], _SCENE_TOKENS * share)
    workspace = brief.cell.workspace
    lines = [
        f"Table: x {workspace.x[0]:g} to {workspace.x[1]:g}, y {workspace.y[0]:g} to {workspace.y[1]:g}. "
        f"The arm's base is at (0, 0). Tool: {brief.cell.tool}.",
        f"Seen (rough labels): {seen or 'nothing'}.",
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
