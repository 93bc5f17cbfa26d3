"""The lines that build a tower."""

from __future__ import annotations

from dataclasses import replace

from i2a_ros.planning.grammar.tree import Link, Step, Thing, Unclear
from i2a_ros.planning.grammar.writing.program import Value, joined
from i2a_ros.planning.grammar.writing.references import References
from i2a_ros.planning.grammar.writing.steps import did, subjects_of


def pile_up(refs: References, levels: str, extra: str = "") -> None:
    tower = refs.program.unique("tower")
    refs.program.line(f"{tower} = {levels}")
    refs.program.refuse_if(f"len({tower}) < 2", "A stack needs at least two objects.")
    refs.program.move(f"for lower, upper in zip({tower}, {tower}[1:]):", f"    pick_place(upper, lower{extra})")
    refs.talk.summit = Value(f"{tower}[-1]")


def tower(refs: References, step: Step) -> None:
    """Members come first among the things, and then those that have a level."""
    by = step.how("by")
    if step.how("turned") or (by and by.word != "size"):
        raise Unclear(f"it cannot build a tower {step.manner[0].said!r}")
    marks = [link.word for link in step.manner if link.relation == "level"]
    split = len(step.things) - len(marks)
    marked = list(zip(marks, step.things[split:], strict=True))
    for thing in step.things[:split]:
        refs.talk.subject_noun = refs.spelled_out(thing, "anchor").noun
    ground = [refs.bind(thing) for level, thing in marked if level == "ground"]
    levels = [level for level, _ in marked if level != "ground"]
    members, floors = _bound(refs, step.things[:split], [thing for level, thing in marked if level != "ground"])
    if any(levels):
        order = _by_level(refs, [level or "middle" for level in levels], floors, members)
    else:
        if members and floors:
            refs.program.refuse_if(_others(members, floors), "Not every object of the tower has its level.")
        order = _in_order(floors or members, step.word or ("size" if by else ""))
    pile_up(refs, f"[{ground[0].name}, *(o for o in {order} if o != {ground[0].name})]" if ground else order)
    did(refs, replace(step, goal=None), members or floors)
    refs.talk.moved += floors * bool(members)


def _bound(refs: References, members: tuple[Thing, ...], floors: list[Thing]) -> tuple[list[Value], list[Value]]:
    heights = [thing for thing in members if thing.amount == "any" and thing.many]  # "a two-block stack"
    if heights and (floors or len(members) > 1):
        named = floors or [thing for thing in members if thing not in heights]
        values = subjects_of(refs, named)
        refs.program.refuse_if(f"len({joined(values)}) != {heights[0].count}", "The tower is not that high.")
        return ([], values) if floors else (values, [])
    if any(thing.other and not thing.count for thing in members):
        values = subjects_of(refs, floors)
        return subjects_of(refs, members), values
    values = subjects_of(refs, members)
    among = [Link("among", anchors=tuple(map(refs.remember, values)))] * bool(values)
    return values, subjects_of(refs, [one.limited(*among) if one.noun in ("", "one") else one for one in floors])


def _in_order(values: list[Value], order: str) -> str:
    several = any(value.many for value in values)
    if order in ("upward", "downward") and several:
        raise Unclear("it needs each object of the tower by name to keep an order")
    if order in ("size", "growing") or several:  # the largest at the bottom stands best
        return f'ranked({joined(values)}, "size")' + "[::-1]" * (order == "growing")
    return joined(values[::-1] if order == "downward" else values)


def _others(members: list[Value], floors: list[Value]) -> str:
    return f"[o for o in {joined(members)} if o not in {joined(floors)}]"


def _by_level(refs: References, levels: list[str], floors: list[Value], members: list[Value]) -> str:
    if levels[0] == "bottom":  # "X at the bottom, Y on top, then Z on top"
        levels = ["middle" if level == "top" and "top" in levels[i + 1 :] else level for i, level in enumerate(levels)]
    if levels.count("middle") > 1 and ("top" in levels[:-1] or "bottom" in levels[1:]):
        raise Unclear("it needs the tower's levels from the bottom up")
    if levels.count("bottom") > 1 or levels.count("top") > 1:
        raise Unclear("a tower has one bottom and one top")
    bottom, middle, top = (
        [value for value, at in zip(floors, levels, strict=True) if at == level]
        for level in ("bottom", "middle", "top")
    )
    if not members:
        if len(floors) == 1 and not floors[0].many:
            raise Unclear("it is not told what else goes into the tower")
        return joined([*bottom, *middle, *top])
    if middle and levels[0] != "bottom":
        refs.program.refuse_if(_others(members, floors), "Not every object of the tower has its level.")
    return joined([*bottom, *middle, Value(f'ranked({_others(members, floors)}, "size")', many=True), *top])
