"""From a goal phrase to the `to` argument of a move."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import SOLIDS, canonical, is_container
from i2a_ros.planning.grammar.tree import DIAGONALS, SIDES, Link, Thing, Unclear
from i2a_ros.planning.grammar.writing.program import Value, joined
from i2a_ros.planning.grammar.writing.references import Part, References

_INSET = {1: 0.3, 2: 0.38}  # how far from the centre a side and a corner are, as a share of the table
_TOWARD = """\
def toward(item: Obj, other: Obj, metres: float) -> Position:
    (x, y), (u, v) = item.position, other.position
    share = metres / ((u - x) ** 2 + (v - y) ** 2) ** 0.5
    return (x + share * (u - x), y + share * (v - y))
"""


@dataclass(frozen=True)
class Target:
    to: Callable[[Value], str]  # the argument, for one object to be moved
    value: Value | None = None  # the object that the goal names


def depends_on_subject(goal: Link) -> bool:
    """Whether each moved object has a target of its own, as in "the bowl of the same colour"."""
    return any(
        link.relation in ("like", "nearest", "farthest") and all(other.kind == "pronoun" for other in link.anchors)
        for anchor in goal.anchors
        for link in anchor.limits
    )


def target(refs: References, goal: Link, several: bool, subjects: list[Value]) -> Target:
    relation = goal.relation
    if relation in ("in", "on", "at"):
        return _receiver(refs, goal, several, subjects)
    if relation in (*SIDES, "near") or (relation in DIAGONALS.values() and not goal.numbers):
        return _beside(refs, goal, several, subjects)
    match relation:
        case "shift":
            if goal.word == "back" and (refs.talk.moved or refs.past.actions):
                raise Unclear(f"{goal.said!r} may be the way it came, or away from the viewer. Say which way")
            return Target(lambda item: _shifted(refs.present(item), goal.numbers))
        case "toward" | "away":
            other = _landmark(refs, goal, "anchor", several, subjects)
            metres = goal.numbers[0] * (1 if relation == "toward" else -1)
            refs.program.helper(_TOWARD)
            return Target(lambda item: f"toward({refs.present(item)}, {refs.present(other)}, {metres:g})", other)
        case "table":
            return Target(lambda item: f"free_spot({item.name})")
        case "region" | "side":
            return _around(_region(refs, goal))
        case "between":
            a, b = refs.filters.ends(goal, True, subjects)
            middle = ", ".join(f"({a}.position[{axis}] + {b}.position[{axis}]) / 2" for axis in (0, 1))
            return _around(f"({middle})") if several else Target(lambda _: f"({middle})")
        case "position" | "pixel":
            spot = "({:g}, {:g})".format(*goal.numbers)
            spot = f"to_table({spot})" if relation == "pixel" else spot
            return _around(spot) if several else Target(lambda _: spot)
        case "former" if not several:
            return _former(refs, goal, subjects)
    raise Unclear(f"it cannot put something {goal.said!r}")


def _former(refs: References, goal: Link, subjects: list[Value]) -> Target:
    talk = refs.talk
    before = refs.bind(goal.anchors[0] if goal.anchors else Thing("pronoun", "it", said="its"))
    moves = talk.moved.count(before) - talk.turned.count(before)
    if before.many or before in subjects or moves > 1 or goal.word == "now" or not talk.moved:
        raise Unclear(f"it cannot tell which spot is meant by {goal.said!r}")
    if not moves:
        displaced = joined(value for value in talk.moved if value not in talk.turned)
        refs.program.refuse_if(f"{before.name} not in {displaced}", "That spot is still taken. Say how to clear it.")
    return Target(lambda _: f"{refs.original(before)}.position")


def _receiver(refs: References, goal: Link, several: bool, subjects: list[Value]) -> Target:
    (thing,) = goal.anchors
    if thing.kind == "place" or (thing.kind == "click" and not thing.noun and not thing.limits):
        return Target(lambda _: refs.filters.handle(thing))
    if goal.relation == "in" and canonical(thing.noun) in SOLIDS and thing.noun != "square":
        raise Unclear(f"nothing can go {goal.said!r}")
    part: Part = "container" if goal.relation in ("in", "at") else "anchor"
    if depends_on_subject(goal):
        one = refs.spelled_out(replace(thing, amount="the"), part)

        def own_target(item: Value) -> str:
            refs.subject = item
            return refs.expression(one, part)

        return Target(own_target)
    value = _landmark(refs, goal, part, several, subjects)
    said = refs.text.shown(goal.said)
    if value in refs.talk.recalled and value == refs.talk.target:  # it has received something already
        return Target(lambda _: value.name, value)
    if goal.relation == "at" and not is_container(value.noun):
        refs.program.refuse_if(f"not {value.name}.is_container", f"Say whether {said!r} means on it or next to it.")
    elif goal.relation == "in" and (
        value in refs.talk.recalled or (thing.kind == "words" and _is_name(refs, value.noun))
    ):
        refs.program.refuse_if(f"not {value.name}.is_container", f"I see no opening to put something {said!r}.")
    return Target(lambda _: value.name, value)


def _is_name(refs: References, noun: str) -> bool:
    return bool(noun) and not (is_container(noun) or vocabulary.is_appearance(noun) or noun in refs.talk.meanings)


def _landmark(refs: References, goal: Link, part: Part, several: bool, subjects: list[Value]) -> Value:
    (thing,) = goal.anchors
    if thing.many:
        raise Unclear(f"it is not told which of {thing.said!r} is meant")
    if thing.kind == "pronoun":
        value = refs.it_as_anchor(goal)
    else:
        ranked = any(link.relation in ("nearest", "farthest") for link in thing.limits)
        value = refs.bind(thing, part, subjects if thing.amount == "any" or ranked else ())
    if value in subjects or value.many:
        raise Unclear(f"it cannot tell what is meant by {goal.said!r}")
    return value


def _beside(refs: References, goal: Link, several: bool, subjects: list[Value]) -> Target:
    side = f', side="{goal.relation}"' * (goal.relation != "near")
    if depends_on_subject(goal) and not goal.numbers:
        own = _receiver(refs, goal, several, subjects)
        return Target(lambda item: f"free_spot({item.name}, near={own.to(item)}{side})")
    value = _landmark(refs, goal, "anchor", several, subjects)
    if not goal.numbers:
        return Target(lambda item: f"free_spot({item.name}, near={value.name}{side})", value)
    if several:
        raise Unclear(f"only one object can stand {goal.said!r}")
    axis, sign = SIDES[goal.relation]
    offset = tuple(sign * goal.numbers[0] * (index == axis) for index in (0, 1))
    return Target(lambda _: _shifted(refs.present(value), offset), value)


def _shifted(item: str, offset: tuple[float, ...]) -> str:
    steps = [f" {'-' if metres < 0 else '+'} {abs(metres):g}" if metres else "" for metres in offset]
    return f"({item}.position[0]{steps[0]}, {item}.position[1]{steps[1]})"


def _region(refs: References, goal: Link) -> str:
    if goal.relation == "side" and (goal.word not in SIDES or "to" in goal.said.split()):
        raise Unclear(f"{goal.said!r} gives neither a distance nor an object to go by")
    workspace = refs.brief.cell.workspace
    spot, sides = list(workspace.center), [side for side in goal.word.split() if side in SIDES]
    for axis, sign in (SIDES[side] for side in sides):
        low, high = (workspace.x, workspace.y)[axis]
        spot[axis] += sign * _INSET[len(sides)] * (high - low)
    return "({:.3g}, {:.3g})".format(*spot)


def _around(spot: str) -> Target:
    return Target(lambda item: f"free_spot({item.name}, near={spot})")
