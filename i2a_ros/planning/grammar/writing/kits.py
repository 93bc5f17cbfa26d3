"""The lines that bring a container to what it should hold, whatever part of that it holds already."""

from __future__ import annotations

from dataclasses import replace

from i2a_ros.planning.grammar.tree import Link, Step, Thing, Unclear
from i2a_ros.planning.grammar.writing.program import Value, literal
from i2a_ros.planning.grammar.writing.references import References
from i2a_ros.planning.grammar.writing.steps import did, move_each

# A part may fit several lines of the list ("a red block and 2 blocks"), so this is a matching, by augmenting paths.
_HELPERS = """\
def assign(part: Obj, slots: list[list[Obj]], taken: dict[int, Obj], tried: list[int]) -> bool:
    for slot, fitting in enumerate(slots):
        if slot not in tried and part in fitting:
            tried.append(slot)
            if slot not in taken or assign(taken[slot], slots, taken, tried):
                taken[slot] = part
                return True
    return False

def kit_for(holder: Obj, wanted: list[tuple[str, int, list[Obj]]], exactly: bool) -> list[Obj]:
    names = [name for name, count, _ in wanted for _ in range(count)]
    slots = [fitting for _, count, fitting in wanted for _ in range(count)]
    inside = related("in", holder)
    outside = [o for o in observe() if o != holder and o not in inside]
    buried = {o.id: (len(related("on", o)), len(related("under", o))) for o in outside}
    taken: dict[int, Obj] = {}
    for part in inside + sorted(outside, key=lambda o: buried[o.id]):
        assign(part, slots, taken, [])
    parts, problems = list(taken.values()), []
    missing = [name for slot, name in enumerate(names) if slot not in taken]
    if missing:
        problems.append("Missing for the kit: " + listed(missing))
    surplus = [f"{o.color} {o.name}" for o in inside if o not in parts]
    if exactly and surplus:
        problems.append(f"In the {holder.name}, and not part of the kit: " + listed(surplus))
    if problems:
        refuse(" ".join(problems))
    return [o for o in observe() if o in parts]

def listed(names: list[str]) -> str:
    return ", ".join([f"{names.count(name)} x {name}" for name in sorted(set(names))]) + "."
"""


def kit(refs: References, step: Step) -> None:
    named, *things = step.things
    if named.kind == "place" or named.many or named.amount == "any":
        raise Unclear(f"a kit needs one container that the camera sees, unlike {named.said!r}")
    holder = refs.bind(named, "container")
    wanted = [f"    {_line(refs, thing, holder)}," for thing in things]
    refs.program.helper(_HELPERS)
    parts = Value(refs.program.unique("kit"), many=True)
    refs.program.line(f"{parts.name} = kit_for({holder.name}, [", *wanted, f"], exactly={step.word == 'exactly'})")
    move_each(refs, [parts], lambda part: f"pick_place({part.name}, {holder.name})")  # what is in it stays put
    did(refs, replace(step, things=tuple(things), goal=Link("in", "goal", (named,))), [parts], holder)


def _line(refs: References, thing: Thing, holder: Value) -> str:
    """What a part is called, how many are wanted, and all that would do."""
    # "The leftmost" would be another one the second time.
    relative = any(link.relation not in ("looks", "within") for link in thing.limits)
    if relative or thing.other or thing.colors or thing.kind == "pronoun" or (thing.many and not thing.count):
        raise Unclear(f"a kit lists how many there are of each kind of part, unlike {thing.said!r}")
    if thing.amount != "any":
        if thing.limits:
            raise Unclear(f"it could not tell {thing.said!r} again once that is in the kit")
        found = refs.bind(thing, "subject")
        return f"({literal(refs.text.shown(thing.said))}, {thing.count or 1}, {found.items})"
    thing = refs.spelled_out(thing, "subject")
    kind = replace(thing, limits=tuple(link for link in thing.limits if link.relation == "looks"))
    words = [*("not " * link.negated + link.word for link in kind.limits), *thing.looks, thing.name, thing.noun]
    fitting = refs.filters.pool(thing, "subject", [holder, *refs.talk.kept])
    if kind != thing:  # what came "from the bowl" is no longer in it
        fitting += f' + related("in", {holder.name}, {refs.filters.pool(kind, "subject", [holder])})'
    return f"({literal(refs.text.shown(' '.join(filter(None, words))))}, {thing.count}, {fitting})"
