"""Sentences that teach by showing: an adjective from pairs, a turn from before and after, moves from frames.

A lesson is taken out of the text, and each use of its word becomes a token, "%0", that stands for an expression.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from i2a_ros.planning.grammar.lexicon import pattern
from i2a_ros.planning.grammar.tree import EVERYTHING, Step, Unclear
from i2a_ros.planning.grammar.writing.program import literal

if TYPE_CHECKING:
    from i2a_ros.planning.grammar.writing.references import References

_COMPARISON = re.compile(r"(?:the )?(#\d+) is (more |less )?([a-z]+) than (?:the )?(#\d+) (?:[.,] |and )+")
_PAIR = r"(?:from )?(#\d+) (?:to|into|becomes) (#\d+) (?:[.,:] |and )*"
_TURN_LESSON = re.compile(
    pattern("(to|a)?")
    + r"(?P<word>[a-z]+) "
    + pattern(
        "(is defined as|means|is) (to)? (a)? (rotating|turning|rotate|turn|rotation) (of)? "
        "(an|the)? (object|something|it)? "
        "((by|through)? (a|an|some|this|the same) (specific|certain|fixed)? (angle|amount))? "
        "(.|,|:)* (for (examples|example|instance)|like this|as (in|shown))? (.|,|:)*"
    )
    + rf"(?P<pairs>(?:{_PAIR})+)"
)
_CLAUSE_END = pattern("(.|,|(and)? then)")


def with_lessons(tokens: str, names: dict[str, str]) -> str:
    """The tokens without their lessons. `names` gains the expression of each new token."""

    def mark(expression: str) -> str:
        token = f"%{len(names)}"
        names[token] = expression
        return token

    def picture(token: str) -> str:
        return f"picture({literal(names[token])})"

    return _with_turns(_with_adjectives(tokens, mark, picture), mark, picture)


def _with_adjectives(tokens: str, mark: Callable[[str], str], picture: Callable[[str], str]) -> str:
    pairs: dict[str, list[str]] = {}
    for first, degree, word, second in _COMPARISON.findall(tokens):
        more, less = (second, first) if degree == "less " else (first, second)
        pairs.setdefault(word, []).append(f"({picture(more)}, {picture(less)})")
    tokens = _COMPARISON.sub(". ", tokens)
    for word, shown in pairs.items():
        tokens = _used(word, rf"\b{word} ", mark(f"[{', '.join(shown)}]") + " ", tokens)
    return tokens


def _with_turns(tokens: str, mark: Callable[[str], str], picture: Callable[[str], str]) -> str:
    for lesson in list(_TURN_LESSON.finditer(tokens)):
        pairs = [f"({picture(start)}, {picture(end)})" for start, end in re.findall(_PAIR, lesson["pairs"])]
        angles = f"angle_between(only(objects_in(a)), only(objects_in(b))) % 360 for a, b in [{', '.join(pairs)}]"
        median = mark(f"sorted([{angles}])[{len(pairs) // 2}]")
        use = rf"\b{lesson['word']} ((?:\S+ )+?)(?={_CLAUSE_END})"
        tokens = _used(lesson["word"], use, rf"rotate \1by {median} ", tokens.replace(lesson[0], ". "))
    return tokens


def _used(word: str, use: str, replacement: str, tokens: str) -> str:
    tokens, count = re.subn(use, replacement, tokens)
    if not count:
        raise Unclear(f"{word!r} is explained, but nothing is done with it")
    return tokens


def follow(refs: References, step: Step) -> None:
    """Bring one object, or all that are shown, to where each frame has them, one frame after another."""
    (thing,) = step.things
    frames = ", ".join(literal(refs.text.names[token]) for token in step.word.split())
    goal = "objects_in(picture(frame))"
    if thing == EVERYTHING:
        subject = refs.program.bind("observe()", thing, many=True)
    else:
        subject = refs.bind(thing, "subject")
        goal = f"match({subject.name}, {goal})" if subject.many else f"[find({subject.name}, {goal})]"
    refs.program.move(f"for frame in [{frames}]:", f"    arrange({goal})")
    refs.talk.subjects, refs.talk.target, refs.talk.goal, refs.talk.step = [subject], None, None, step
    refs.talk.moved += [subject] * 2  # more than once, so "back" has to say where to
