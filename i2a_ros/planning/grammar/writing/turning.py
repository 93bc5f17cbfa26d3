"""The lines that turn objects where they stand."""

from __future__ import annotations

import math
from dataclasses import replace

from i2a_ros.planning.grammar.tree import Link, Step, Unclear
from i2a_ros.planning.grammar.writing.program import Value
from i2a_ros.planning.grammar.writing.references import References
from i2a_ros.planning.grammar.writing.steps import did, move_each, subjects_of


def signed_degrees(link: Link, before: float) -> float:
    degrees = link.numbers[0] if link.numbers else abs(before)
    senses = {"again": before, "reverse": -before, "anticlockwise": -1}
    return math.copysign(degrees, senses[link.word]) if link.word in senses else degrees


def with_plain_turn(refs: References, step: Step) -> Step:
    """Spell out "another 20", "the other way" and "the same amount" from the turn before."""

    def plain(link: Link) -> Link:
        if link.relation not in ("turn", "turned") or link.word in refs.text.names:
            return link
        before = refs.talk.turn
        if not before and (link.word == "reverse" or not link.numbers or (link.word == "again" and refs.past.actions)):
            raise Unclear(f"it knows no earlier turn for {link.said!r} to go by")
        refs.talk.turn = signed_degrees(link, before)
        return replace(link, word="", numbers=(refs.talk.turn,))

    return replace(step, manner=tuple(map(plain, step.manner)))


def rotate(refs: References, step: Step) -> None:
    if step.goal:  # "turn it back"
        if not refs.talk.turn or step.things[0].kind != "pronoun" or refs.program.moves > 1:
            raise Unclear("it cannot tell which turn to take back")
        step = replace(step, goal=None, manner=(Link("turn", "manner", numbers=(-refs.talk.turn,)),))
    if len(step.manner) > 1:
        raise Unclear(f"it cannot do both {step.manner[0].said!r} and {step.manner[1].said!r}")
    (how,), subjects = step.manner, subjects_of(refs, step.things)
    model = picture = ""
    if how.relation == "align":
        (shown,) = how.anchors
        picture = f"objects_in({refs.filters.handle(shown)})" if shown.kind == "picture" else ""
        model = "" if picture else refs.present(refs.filters.anchor(replace(how, role="limit")))

    def turn(item: Value) -> str:
        if how.relation == "align":
            return f"angle_between({refs.present(item)}, {model or f'find({item.name}, {picture})'})"
        return f"{how.numbers[0]:g}" if how.numbers else refs.text.names.get(how.word, "180")

    move_each(refs, subjects, lambda item: f"pick_place({item.name}, {item.name}, turn={turn(item)})")
    did(refs, step, subjects)
    refs.talk.turned += subjects
