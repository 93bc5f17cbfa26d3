"""What the lines for every verb have in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from i2a_ros.planning.grammar.tree import Step, Thing
from i2a_ros.planning.grammar.writing.program import Value, joined
from i2a_ros.planning.grammar.writing.references import References


def subjects_of(refs: References, things: Sequence[Thing], without: Sequence[Value] = ()) -> list[Value]:
    values: list[Value] = []
    for thing in things:
        free = thing.many or thing.amount == "any"
        values.append(refs.bind(thing, "subject", [*without, *refs.talk.kept, *values] if free else ()))
        if thing.kind == "words":
            refs.talk.subject_noun = values[-1].noun
    return values


def spoke_of(refs: References, step: Step, subjects: list[Value], target: Value | None = None) -> None:
    talk = refs.talk
    talk.mentioned = [value for value in talk.mentioned if value not in talk.recalled]
    talk.clause_subjects = subjects if talk.recalled else talk.clause_subjects
    talk.recalled = []
    talk.subjects, talk.target, talk.goal, talk.step = subjects, target, step.goal, step
    if any(thing.kind == "pronoun" for thing in (*step.things, *(step.goal.anchors if step.goal else ()))):
        talk.held = None


def did(refs: References, step: Step, subjects: list[Value], target: Value | None = None) -> None:
    spoke_of(refs, step, subjects, target)
    refs.talk.moved += subjects
    if refs.talk.kept:
        refs.program.refuse_if(
            f"any(o in {joined(refs.talk.kept)} for o in {joined(subjects)})",
            "That would move an object that is to be left alone.",
        )


def move_each(refs: References, subjects: list[Value], call: Callable[[Value], str]) -> None:
    for value in subjects:
        if value.many:
            item = replace(value, name="each", many=False)
            stale = value in refs.talk.moved
            items = f"[now for now in observe() if now in {value.name}]" if stale else value.name
            refs.program.move(f"for each in {items}:", f"    {call(item)}")
        else:
            refs.program.move(call(value))
