"""The lines that put or push objects somewhere."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from i2a_ros.core import vocabulary
from i2a_ros.core.objects import SceneObject
from i2a_ros.planning.grammar.lexicon import SOLIDS, canonical, is_container
from i2a_ros.planning.grammar.tree import IT, SIDES, Link, Step, Thing, Unclear
from i2a_ros.planning.grammar.writing import goals
from i2a_ros.planning.grammar.writing.program import Value, joined
from i2a_ros.planning.grammar.writing.references import References
from i2a_ros.planning.grammar.writing.stacking import pile_up
from i2a_ros.planning.grammar.writing.steps import did, move_each, subjects_of

_STEADY = ("except", "looks", "within", "in", "table")  # limits that a move to the goal does not upset
_CONTAINERS = Link("in", "goal", (Thing(noun="container", amount="all", said="container"),))


def put(refs: References, step: Step) -> None:
    step = _with_plain_goal(refs, step)
    goal = step.goal
    assert goal is not None
    several = len(step.things) > 1 or step.things[0].many or (step.things[0].kind == "pronoun" and _plural(refs))
    subjects, target = _bound(refs, step, goal, several)
    turned, avoid = step.how("turned"), step.how("avoid")
    extra = f", turn={turned.numbers[0]:g}" if turned else ""
    if avoid:
        extra = f", avoid={joined([refs.bind(thing) for thing in avoid.anchors])}"
    if short_of := step.how("short_of"):
        extra += f", short_of={refs.bind(short_of.anchors[0]).name}"
    call = "push" if step.verb == "push" else "pick_place"
    if call == "push" and any(thing.kind == "place" for thing in goal.anchors):
        raise Unclear(f"it cannot push to a named place, as in {goal.said!r}")

    def move(item: Value) -> str:
        return f"{call}({item.name}, {target.to(item)}{extra})"

    solid = target.value is not None and canonical(target.value.noun) in SOLIDS and goal.relation == "on"
    if several and target.value and goal.relation in ("in", "on") and (step.verb == "stack" or solid):
        pile_up(refs, joined([target.value, *subjects]), extra)
    elif _may_uncover(refs, step, goal):
        _until_none_left(refs, step, target, move)
    else:
        move_each(refs, subjects, move)
    if target.value and goal.relation in ("in", "on", "at"):
        refs.talk.filled.append(target.value)
    if not several and target.value and goal.relation == "on" and not is_container(target.value.noun):
        refs.talk.summit = subjects[0]
    did(refs, step, subjects, target.value)


def _plural(refs: References) -> bool:
    return len(refs.talk.subjects) > 1 or any(value.many for value in refs.talk.subjects)


def _with_plain_goal(refs: References, step: Step) -> Step:
    """Spell out "there", "on top", "by colour", and the "it" of "all that looks like the bowl into it"."""
    goal, talk, by = step.goal or _CONTAINERS, refs.talk, step.how("by")
    if len({link.relation for link in step.manner}) < len(step.manner):
        raise Unclear(f"it cannot do both {step.manner[0].said!r} and {step.manner[1].said!r}")
    if by:
        if by.word != "color" or not goal.anchors:
            raise Unclear(f"it cannot sort {by.said!r}")
        same = Link("like", word="color")
        goal = replace(goal, anchors=(goal.anchors[0].limited(same),))
    elif step.goal is None:
        raise Unclear("it is not told what to sort by")
    goal = _with_anchor(refs, goal)
    each = any(thing.said.startswith(("each ", "every ")) or " each" in thing.said for thing in step.things)
    if each and goal.anchors and goal.anchors[0].amount == "any" and not goals.depends_on_subject(goal):
        raise Unclear(f"{goal.said!r} may be one for all, or one for each")
    stacked = step.verb == "stack" or goal.word == "top" or (step.things[0].kind == "words" and not step.things[0].noun)
    stacked = stacked or any(link.word in ("size", "height", "length") for one in goal.anchors for link in one.limits)
    if goal.relation == "on" and stacked and goal.anchors[0].kind == "words" and goal.anchors[0].noun in ("", "one"):
        goal = replace(goal, anchors=(goal.anchors[0].limited(Link("container", negated=True)),))  # "red on green"
    inner = [anchor for thing in step.things for link in thing.limits if link.said for anchor in link.anchors]
    if goal.anchors == (IT,) and len(inner) == 1 and inner[0].kind != "pronoun" and not inner[0].many:
        if talk.mentioned and not talk.recalled:
            raise Unclear(f"{goal.said!r} may be about several objects")
        goal = replace(goal, anchors=(inner[0],))
    return replace(step, goal=goal)


def _with_anchor(refs: References, goal: Link) -> Link:
    talk = refs.talk
    received = talk.goal is not None and talk.goal.relation in ("in", "on", "at")
    towered = talk.step is not None and talk.goal is None and talk.step.verb in ("stack", "tower", "put")
    match goal.relation:
        case "summit" | "atop" if talk.summit and (goal.relation == "summit" or towered):
            return Link("on", "goal", (refs.remember(talk.summit),), "top", said=goal.said)
        case "atop" if talk.subjects and (received or talk.goal is None):
            return Link("on", "goal", (IT,), "top", said=goal.said)
        case "there" if talk.goal and received:
            if talk.recalled and talk.target:
                return replace(talk.goal, anchors=(refs.remember(talk.target),))
            return replace(talk.goal, anchors=(IT,), relation="in") if talk.target else talk.goal
        case "there" if talk.mentioned and talk.goal is None:
            return Link("in", "goal", (IT,), said=goal.said)
        case "with" if goal.anchors[0].kind == "pronoun" or is_container(goal.anchors[0].noun):
            return replace(goal, relation="in")
        case "onward" if talk.goal and talk.goal.relation == "shift" and any(talk.goal.numbers):
            share = goal.numbers[0] / math.hypot(*talk.goal.numbers)
            return replace(goal, relation="shift", numbers=tuple(share * metres for metres in talk.goal.numbers))
        case "with":
            holder = Thing(
                noun="container", limits=(Link("holds", anchors=goal.anchors),), said=f"container {goal.said}"
            )
            return Link("in", "goal", (holder,), said=goal.said)
        case "side" if talk.goal and received and talk.goal.said.split()[0][:2] == goal.said[:2]:
            before = talk.goal.anchors[0]  # "in the left bowl and ... in the right"
            if any(link.word in SIDES for link in before.limits):
                return replace(
                    talk.goal,
                    anchors=(Thing(noun=before.noun, limits=(Link("side", word=goal.word),), said=goal.said),),
                )
        case "below":
            return replace(goal, relation="south")
        case "above":
            raise Unclear(f"{goal.said!r} may be on top of it, or behind it. Say which")
    return goal


def _bound(refs: References, step: Step, goal: Link, several: bool) -> tuple[list[Value], goals.Target]:
    """Look up the subjects and the target, whichever the other depends on first."""
    chosen_freely = any(thing.kind != "pronoun" and (thing.many or thing.other or thing.count) for thing in step.things)
    if chosen_freely and not goals.depends_on_subject(goal) and not any(thing.other for thing in goal.anchors):
        for thing in step.things:
            if thing.noun not in ("one", "", "rest"):
                refs.spelled_out(thing, "subject")  # for "the red one" in the goal
        target = goals.target(refs, goal, several, [])
        things = step.things
        if target.value and goal.relation in ("in", "on"):  # "a block" is one that is not there yet
            there = Link("in", anchors=(refs.remember(target.value),), negated=True)
            things = tuple(thing.limited(there) if thing.amount == "any" else thing for thing in things)
        return subjects_of(refs, things, [target.value] if target.value else []), target
    subjects = subjects_of(refs, step.things)
    refs.subject = None if several else subjects[0]
    target = goals.target(refs, goal, several, subjects)
    # `pick_place(a, a)` would turn it in place, and pass for a success.
    if target.value and not all(_differ(thing, goal.anchors[0], refs.brief.objects) for thing in step.things):
        refs.program.refuse_if(f"{target.value.name} in {joined(subjects)}", "An object cannot be its own target.")
    return subjects, target


def _differ(a: Thing, b: Thing, seen: Sequence[SceneObject]) -> bool:
    """Whether their words show that they are two objects: "the banana" and "the bowl", where both are seen."""
    hollow = [{bool(obj.opening) for obj in seen if thing.noun in (obj.name, obj.shape)} for thing in (a, b)]
    if a.kind == b.kind == "words" and a.noun and b.noun and hollow == [{False}, {True}]:
        return True
    for table in (vocabulary.COLORS, vocabulary.SHAPES):
        one, other = ({table[word] for word in (*thing.looks, thing.noun) if word in table} for thing in (a, b))
        if one and other and one.isdisjoint(other):
            return True
    return False


def _may_uncover(refs: References, step: Step, goal: Link) -> bool:
    """Whether clearing these away may bring to light more of them."""
    thing = step.things[0]
    return (
        len(step.things) == 1
        and thing.kind in ("words", "picture")
        and thing.amount == "all"
        and not (thing.count or thing.other or thing.noun in ("one", "", "rest"))
        and all(link.relation in _STEADY and not link.earlier for link in thing.limits)
        and all(other.kind != "pronoun" for link in thing.limits for other in link.anchors)
        and goal.relation in ("in", "at")
        and refs.alone
    )


def _until_none_left(refs: References, step: Step, target: goals.Target, move: Callable[[Value], str]) -> None:
    done = Value(refs.program.unique("done"), many=True)
    left = refs.filters.pool(
        refs.spelled_out(step.things[0], "subject"), "subject", [done, *refs.talk.kept, *filter(None, [target.value])]
    )
    refs.program.move(
        f"{done.name} = []",
        f"while left := {left}:",
        "    each = left[0]",
        f"    {move(Value('each'))}",
        f"    {done.name}.append(each)",
    )
