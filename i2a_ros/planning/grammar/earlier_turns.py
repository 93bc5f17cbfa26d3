"""What the earlier turns of a conversation said. The runtime knows which objects they meant."""

from __future__ import annotations

from dataclasses import replace

from i2a_ros.core.errors import BadInput, NotUnderstood
from i2a_ros.core.runs import PLACEHOLDER, Brief, Request, Turn
from i2a_ros.planning.grammar.clauses import ordered, parsed
from i2a_ros.planning.grammar.past import Past
from i2a_ros.planning.grammar.text.words import read
from i2a_ros.planning.grammar.tree import IT, Clause, Step, Unclear
from i2a_ros.planning.grammar.writing.turning import signed_degrees
from i2a_ros.planning.grammar.writing.writer import plain_readings


def recalled(brief: Brief, names: dict[str, str]) -> Past:
    past = Past()
    for turn in brief.turns:
        marked = "point(" in turn.program or "picture(" in turn.program
        clicks = {name: None for name in PLACEHOLDER.findall(turn.instruction) if name not in brief.cell.places}
        try:
            earlier = replace(brief, request=Request(turn.instruction, points=clicks))  # type: ignore[arg-type]
            clauses = ordered(past.completed(parsed(read(earlier, names, turn.program), past.status)))
            past = _after(past, turn, clauses, marked or bool(clicks))
        except (NotUnderstood, BadInput):
            past = _after(past, turn, [], True)
    return past


def _after(past: Past, turn: Turn, clauses: list[Clause], marked: bool) -> Past:
    verbs = {clause.verb for clause in clauses}
    step = past.step if verbs == {"reply"} else _one_step(past, clauses, marked)
    acted = turn.status in ("succeeded", "failed", "cancelled") and not (step and step.verb == "ask")
    turning = step and (step.how("turn") or step.how("turned"))
    return Past(
        turn.status,
        step,
        (*past.actions, *[step] * acted),
        () if marked or turn.status != "refused" else tuple(clauses),
        (*past.kept, *(clauses if verbs == {"keep"} and not marked else ())),
        signed_degrees(turning, past.turn) if turning and turning.numbers else 0.0,
    )


def _one_step(past: Past, clauses: list[Clause], marked: bool) -> Step | None:
    """What the turn did, if that was one thing and can be read in one way."""
    *before, last = clauses or [Clause("else")]
    try:
        options = plain_readings(last, None)
    except Unclear:  # the next turn may say what this one lacks
        return None
    if not last.chains or any(one.verb not in ("hold", "mention") for one in before):
        return None
    if len(options) != 1 or len(options[0]) != 1:
        return None
    ((step,),) = options
    if step.verb == "repeat":
        step = past.repeated(step)
    nouns = [one.chains[0].head.noun for one in before] or [past.noun]
    things = tuple(replace(one, noun=nouns[-1]) if _borrows(one.kind, one.noun) else one for one in step.things)
    goal = step.goal
    if goal and (goal.relation == "there" or (goal.relation == "in" and goal.anchors == (IT,))):
        known = past.step.goal if past.step and past.step.goal and not marked else None
        goal = known if known and known.relation in ("in", "on", "at") else replace(goal, relation="in", anchors=(IT,))
    return replace(step, things=things, goal=goal)


def _borrows(kind: str, noun: str) -> bool:
    return kind == "pronoun" or (kind == "words" and noun in ("", "one"))
