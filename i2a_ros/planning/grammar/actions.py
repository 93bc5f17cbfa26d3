"""The lines for each verb."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar import goals, lessons
from i2a_ros.planning.grammar.lexicon import SOLIDS, canonical, is_container
from i2a_ros.planning.grammar.program import Value, joined, literal
from i2a_ros.planning.grammar.references import References
from i2a_ros.planning.grammar.tree import EVERYTHING, IT, Link, Step, Thing, Unclear

_STEADY = ("except", "looks", "within", "in", "table")  # limits that a move to the goal does not upset
_CONTAINERS = Link("in", "goal", (Thing(noun="container", amount="all", said="container"),))


def act(refs: References, step: Step) -> None:
    refs.subject = None
    _VERBS[step.verb](refs, step)


def _subjects(refs: References, step: Step, without: list[Value] | None = None) -> list[Value]:
    values: list[Value] = []
    for thing in step.things:
        free = thing.many or thing.amount == "any"
        values.append(refs.bind(thing, "subject", [*(without or ()), *values] if free else ()))
        if thing.kind == "words":
            refs.talk.subject_noun = values[-1].noun
    return values


def _did(refs: References, step: Step, subjects: list[Value], target: Value | None = None, moved: bool = True) -> None:
    talk = refs.talk
    talk.subjects, talk.target, talk.goal, talk.step = subjects, target, step.goal, step
    talk.moved += subjects * moved
    if step.things and any(
        thing.kind == "pronoun" for thing in (*step.things, *(step.goal.anchors if step.goal else ()))
    ):
        talk.held = None


def _each(refs: References, subjects: list[Value], call: Callable[[Value], str]) -> None:
    for value in subjects:
        if value.many:
            item = replace(value, name="each", many=False)
            stale = value in refs.talk.moved
            items = f"[now for now in observe() if now in {value.name}]" if stale else value.name
            refs.program.move(f"for each in {items}:", f"    {call(item)}")
        else:
            refs.program.move(call(value))


def _put(refs: References, step: Step) -> None:
    step = _with_plain_goal(refs, step)
    goal = step.goal
    assert goal is not None
    if goal.relation in ("home", "back", "tower"):
        if step.manner or step.verb == "push":
            raise Unclear(f"it cannot do {goal.said!r} in that way")
        return (_tower if goal.relation == "tower" else _restore)(refs, step)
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
        _pile_up(refs, joined([target.value, *subjects]), extra)
    elif call == "pick_place" and _may_uncover(refs, step, goal):
        _until_none_left(refs, step, target, move)
    else:
        _each(refs, subjects, move)
    _did(refs, step, subjects, target.value)
    return None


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
    if goal.relation == "atop" and (talk.held or (talk.goal and talk.goal.relation in ("in", "on", "at"))):
        goal = Link("on", "goal", (IT,), "top", said=goal.said)
    elif goal.relation == "there" and talk.goal and talk.goal.relation in ("in", "on", "at"):
        goal = replace(talk.goal, anchors=(IT,), relation="in") if talk.target else talk.goal
    inner = [anchor for thing in step.things for link in thing.limits if link.said for anchor in link.anchors]
    if goal.anchors == (IT,) and len(inner) == 1 and inner[0].kind != "pronoun":
        if talk.mentioned:
            raise Unclear(f"{goal.said!r} may be about several objects")
        goal = replace(goal, anchors=(inner[0],))
    return replace(step, goal=goal)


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
        return _subjects(refs, replace(step, things=things), [target.value] if target.value else []), target
    subjects = _subjects(refs, step)
    refs.subject = None if several else subjects[0]
    target = goals.target(refs, goal, several, subjects)
    # `pick_place(a, a)` would turn it in place, and pass for a success.
    if target.value and not all(_differ(thing, goal.anchors[0]) for thing in step.things):
        refs.program.refuse_if(f"{target.value.name} in {joined(subjects)}", "An object cannot be its own target.")
    return subjects, target


def _differ(a: Thing, b: Thing) -> bool:
    """Whether their words alone show that they are two objects."""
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
        and thing.kind == "words"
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
        refs.spelled_out(step.things[0], "subject"), "subject", [done, *filter(None, [target.value])]
    )
    refs.program.move(
        f"{done.name} = []",
        f"while left := {left}:",
        "    each = left[0]",
        f"    {move(Value('each'))}",
        f"    {done.name}.append(each)",
    )


def _pile_up(refs: References, levels: str, extra: str = "") -> None:
    tower = refs.program.unique("tower")
    refs.program.line(f"{tower} = {levels}")
    refs.program.refuse_if(f"len({tower}) < 2", "A stack needs at least two objects.")
    refs.program.move(f"for lower, upper in zip({tower}, {tower}[1:]):", f"    pick_place(upper, lower{extra})")


def _stack(refs: References, step: Step) -> None:
    (_put if step.goal else _tower)(refs, step)


def _tower(refs: References, step: Step) -> None:
    """Members come first among the things, and then those that have a level."""
    by = step.how("by")
    if step.how("turned") or (by and by.word != "size"):
        raise Unclear(f"it cannot build a tower {step.manner[0].said!r}")
    levels = [link.word or "middle" for link in step.manner if link.relation == "level"]
    split = len(step.things) - len(levels)
    for thing in step.things[:split]:
        refs.talk.subject_noun = refs.spelled_out(thing, "anchor").noun
    floors = _subjects(refs, replace(step, things=step.things[split:]))
    members = _subjects(refs, replace(step, things=step.things[:split]))
    if floors:
        order = _by_level(levels, floors, members)
    elif step.word in ("upward", "downward"):
        if any(value.many for value in members):
            raise Unclear("it needs each object of the tower by name to keep an order")
        order = joined(members if step.word == "upward" else members[::-1])
    else:  # the largest at the bottom stands best
        order = f'ranked({joined(members)}, "size")'
        if not (step.word or by or any(value.many for value in members)):
            order = joined(members)
    _pile_up(refs, order)
    _did(refs, replace(step, goal=None), members or floors)
    refs.talk.moved += floors * bool(members)


def _by_level(levels: list[str], floors: list[Value], members: list[Value]) -> str:
    if levels[0] == "top":
        if levels.count("middle") > 1:
            raise Unclear("it needs the tower's levels from the bottom up")
    elif levels[0] == "bottom":  # "X at the bottom, Y on top, then Z on top"
        levels = [
            level if level != "top" or "top" not in levels[i + 1 :] else "middle" for i, level in enumerate(levels)
        ]
        if "top" in levels[:-1] and levels.count("middle") > 1:
            raise Unclear("it needs the tower's levels from the bottom up")
    if levels.count("bottom") > 1 or levels.count("top") > 1:
        raise Unclear("a tower has one bottom and one top")
    bottom, middle, top = (
        [value for value, at in zip(floors, levels, strict=True) if at == level]
        for level in ("bottom", "middle", "top")
    )
    if not members and len(floors) == 1 and not floors[0].many:
        raise Unclear("it is not told what else goes into the tower")
    if members and middle and levels[0] != "bottom":
        raise Unclear("it cannot tell where in the tower the others go")
    rest = Value(f'ranked([o for o in {joined(members)} if o not in {joined(floors)}], "size")', many=True)
    return joined([*bottom, *middle, *[rest] * bool(members), *top])


def _rotate(refs: References, step: Step) -> None:
    if step.goal:  # "turn it back"
        before = refs.talk.step
        turn_before = before.how("turn") if before else None
        if turn_before is None or not turn_before.numbers or step.things[0].kind != "pronoun" or refs.program.moves > 1:
            raise Unclear("it cannot tell which turn to take back")
        step = replace(step, goal=None, manner=(replace(turn_before, numbers=(-turn_before.numbers[0],)),))
    if len(step.manner) > 1:
        raise Unclear(f"it cannot do both {step.manner[0].said!r} and {step.manner[1].said!r}")
    (how,), subjects = step.manner, _subjects(refs, step)
    model = ""
    if how.relation == "align":
        (shown,) = how.anchors
        picture = f"objects_in({refs.filters.handle(shown)})" if shown.kind == "picture" else ""
        model = "" if picture else refs.present(refs.filters.anchor(replace(how, role="limit")))

    def turn(item: Value) -> str:
        if how.relation == "align":
            return f"angle_between({refs.present(item)}, {model or f'find({item.name}, {picture})'})"
        return f"{how.numbers[0]:g}" if how.numbers else refs.text.names.get(how.word, "180")

    _each(refs, subjects, lambda item: f"pick_place({item.name}, {item.name}, turn={turn(item)})")
    _did(refs, step, subjects)


def _swap(refs: References, step: Step) -> None:
    talk, things = refs.talk, step.things
    if step.manner or (step.goal and step.goal.relation not in ("with", "back")):
        raise Unclear("a swap takes two objects and nothing else")
    subjects = _subjects(refs, replace(step, things=things + (step.goal.anchors if step.goal else ())))
    a, b = refs.program.unique("first"), refs.program.unique("second")
    pair = f"[now for now in observe() if now in {joined(subjects)}]"
    refs.program.move(
        f"pair = {pair}",
        "if len(pair) != 2:",
        '    refuse("A swap takes exactly two objects.")',
        f"{a}, {b} = pair",
        f"pick_place({a}, free_spot({a}))",
        f"pick_place({b}, {a}.position)",
        f"pick_place({a}, {b}.position)",
    )
    _did(refs, replace(step, goal=None), subjects)
    talk.held = None


def _restore(refs: References, step: Step) -> None:
    talk = refs.talk
    if step.goal and step.goal.relation not in ("home", "back"):
        return _put(refs, replace(step, verb="put"))
    if not talk.moved:
        raise Unclear("nothing was moved earlier in this instruction, so it does not know where back is")
    start = refs.program.start()
    if step.things == (EVERYTHING,):
        refs.program.move(f"arrange({start})")
        return _did(refs, replace(step, goal=None), list(dict.fromkeys(talk.moved)))
    subjects = _subjects(refs, step)
    if step.goal and step.goal.relation == "back" and any(talk.moved.count(value) > 1 for value in subjects):
        raise Unclear("'back' may be where it started, or where it was last. Say 'to its original place'")
    refs.program.move(f"arrange([then for then in {start} if then in {joined(subjects)}])")
    return _did(refs, replace(step, goal=None), subjects)


def _undo(refs: References, step: Step) -> None:
    if refs.program.moves > 1:
        raise Unclear("it cannot tell how many of the moves to undo")
    _restore(refs, replace(step, things=(EVERYTHING,)))


def _hold(refs: References, step: Step) -> None:
    """Picking up moves nothing by itself: a later step says where the object goes."""
    if refs.talk.held:
        raise Unclear(f"it is not told where {refs.talk.held.said!r} should go")
    _did(refs, step, _subjects(refs, step), moved=False)
    refs.talk.held = step.things[0]


def _arrange(refs: References, step: Step) -> None:
    (thing,) = step.things
    if thing.kind not in ("words", "place") or thing.limits or thing.colors or thing.other or thing.amount == "any":
        raise Unclear(f"it cannot pick out {thing.said!r} in a picture")
    goal, words = refs.program.unique("goal"), refs.filters.query(refs.spelled_out(thing, "subject"))
    refs.program.line(f"{goal} = objects_in({refs.filters.handle(Thing('picture', step.word))})")
    if step.verb == "fill" or (is_container(thing.noun) and not thing.many):
        base = refs.program.bind(f"find({words}, {goal})", thing, many=False).name
        refs.program.move(f'arrange(related("in", {base}, {goal}), relative_to={base})')
    else:
        refs.program.move(f"arrange(find_all({words}, {goal}))" if words else f"arrange({goal})")
    _did(refs, step, [refs.program.bind("observe()", EVERYTHING, many=True)] if refs.followed else [])


def _define(refs: References, step: Step) -> None:
    (thing,) = step.things
    word, talk = step.word.removeprefix("a "), refs.talk
    if thing.kind == "picture" and not thing.limits:
        refs.program.line(f"teach({literal(word)}, {refs.filters.handle(thing)})")
        talk.meanings[word] = None
    elif thing.kind == "words" and (thing.amount == "any" or thing.many) and not (thing.colors or thing.other):
        talk.meanings[word] = refs.spelled_out(thing, "anchor")
    elif word == step.word:
        talk.meanings[word] = refs.bind(thing)
    else:
        refs.program.line(f"teach({literal(word)}, {refs.bind(thing).name})")
        talk.meanings[word] = None
    talk.unused_words.add(word)


def _repeat(refs: References, step: Step) -> None:
    before = refs.talk.step
    if before is None or before.verb not in ("put", "push", "rotate") or refs.program.moves > 1:
        raise Unclear("it cannot tell what to do the same as")
    act(refs, replace(before, things=step.things))


_VERBS: Mapping[str, Callable[[References, Step], None]] = {
    "put": _put,
    "push": _put,
    "sort": _put,
    "stack": _stack,
    "tower": _tower,
    "rotate": _rotate,
    "swap": _swap,
    "restore": _restore,
    "undo": _undo,
    "hold": _hold,
    "arrange": _arrange,
    "fill": _arrange,
    "define": _define,
    "repeat": _repeat,
    "follow": lessons.follow,
}
