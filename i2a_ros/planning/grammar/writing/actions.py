"""The lines for each verb."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

from i2a_ros.planning.grammar import lessons
from i2a_ros.planning.grammar.lexicon import is_container, words
from i2a_ros.planning.grammar.tree import EVERYTHING, IMPLIED, Step, Thing, Unclear
from i2a_ros.planning.grammar.writing import answers, follow_ups, kits
from i2a_ros.planning.grammar.writing.program import Value, joined, literal
from i2a_ros.planning.grammar.writing.putting import put
from i2a_ros.planning.grammar.writing.references import References
from i2a_ros.planning.grammar.writing.stacking import tower
from i2a_ros.planning.grammar.writing.steps import did, spoke_of, subjects_of
from i2a_ros.planning.grammar.writing.turning import rotate, with_plain_turn

_MOST_TIMES = 12
_BULK = words("fruit food produce cutlery silverware crockery stationery equipment hardware trash rubbish garbage")


def act(refs: References, step: Step) -> None:
    step = replace(step, things=tuple(map(_in_bulk, step.things)))
    times = step.how("times")
    count = int(times.numbers[0]) if times else 1
    adds_up = step.goal.relation == "shift" if step.goal else step.how("turn")
    if times and (count > _MOST_TIMES or not adds_up):
        raise Unclear(f"it cannot do that {times.said!r}")
    step = with_plain_turn(refs, replace(step, manner=tuple(link for link in step.manner if link is not times)))
    for _ in range(count):
        refs.subject = None
        _VERBS[step.verb](refs, step)
        step = replace(step, things=(IMPLIED,))


def _in_bulk(thing: Thing) -> Thing:
    """ "The fruit" is all of it. "That fruit", "the yellow fruit" and "the fruit on the left" are one."""
    unpicked = not (thing.looks or thing.said.startswith(("that ", "this "))) and all(
        link.relation in ("except", "in", "on", "within") for link in thing.limits
    )
    bulk = thing.kind == "words" and thing.noun in _BULK and thing.amount == "the" and unpicked
    return replace(thing, amount="all") if bulk else thing


def _move(refs: References, step: Step) -> None:
    """The goal says more than the verb: "put them back", "put them in a tower", "return it to the tray"."""
    relation = step.goal.relation if step.goal else {"stack": "tower", "restore": "home"}.get(step.verb)
    if relation not in ("home", "back", "down", "tower"):
        return put(refs, step)
    if step.goal and (step.manner or (step.verb == "push" and relation == "tower")):
        raise Unclear(f"it cannot do {step.goal.said!r} in that way")
    return (tower if relation == "tower" else _restore)(refs, step)


def _swap(refs: References, step: Step) -> None:
    talk, things = refs.talk, step.things
    if step.manner or (step.goal and step.goal.relation not in ("with", "back")):
        raise Unclear("a swap takes two objects and nothing else")
    subjects: list[Value] = []
    for thing in (*things, *(step.goal.anchors if step.goal else ())):
        subjects += subjects_of(refs, [thing], subjects)
        refs.subject = None if subjects[0].many else subjects[0]  # for "the cube closest to it"
    a, b = refs.program.unique("first"), refs.program.unique("second")
    pair = f"[now for now in observe() if now in {joined(subjects)}]"
    refs.program.move(
        f"pair = {pair}",
        "if len(pair) != 2:",
        '    refuse("A swap takes exactly two objects.")',
        f'{a}, {b} = ranked(pair, "size")  # a small one, parked, would be in the way of a large one',
        f"pick_place({a}, free_spot({a}))",
        f"pick_place({b}, {a}.position)",
        f"pick_place({a}, {b}.position)",
    )
    did(refs, replace(step, goal=None), subjects)
    talk.held = None


def _restore(refs: References, step: Step) -> None:
    talk, goal = refs.talk, step.goal
    if talk.recalled and goal and "same" in goal.said.split():  # "in the same place" as the last one
        return put(refs, replace(step, goal=replace(goal, relation="there")))
    if not talk.moved and refs.past.status and not (goal and goal.relation == "down"):
        return follow_ups.put_back(refs, step)
    if not talk.moved:
        raise Unclear("nothing was moved earlier, so it does not know where back is")
    if _only_let_go(refs, step):
        return None
    if goal and goal.relation == "down":
        raise Unclear("it is not told where to put it down")
    start = refs.program.start()
    if step.things == (EVERYTHING,):
        refs.program.move(f"arrange({start})")
        return did(refs, replace(step, goal=None), list(dict.fromkeys(talk.moved)))
    subjects = subjects_of(refs, step.things)
    if goal and goal.relation == "back" and any(talk.moved.count(one) - talk.turned.count(one) > 1 for one in subjects):
        raise Unclear("'back' may be where it started, or where it was last. Say 'to its original place'")
    if not set(subjects) <= set(talk.moved):
        refs.program.refuse_if(
            f"not any(o in {joined(talk.moved)} for o in {joined(subjects)})",
            "An object that was not moved cannot go back. Say where it should go.",
        )
    refs.program.move(f"arrange([then for then in {start} if then in {joined(subjects)}])")
    return did(refs, replace(step, goal=None), subjects)


def _only_let_go(refs: References, step: Step) -> bool:
    """After "pick it up and turn it", "put it back" keeps the turn, and the turn has set it down already."""
    talk, goal = refs.talk, step.goal
    if goal is None or goal.word == "pose" or step.things[0].kind != "pronoun":
        return False
    stands = all(talk.moved.count(one) == talk.turned.count(one) > 0 for one in talk.subjects)
    return stands and ("down" in goal.said.split() or all(one in talk.lifted for one in talk.subjects))


def _undo(refs: References, step: Step) -> None:
    talk = refs.talk
    if not refs.program.moves and refs.past.status:
        return follow_ups.undo(refs, step)
    if refs.program.moves <= 1:
        return _restore(refs, replace(step, things=(EVERYTHING,)))
    last = talk.step if step.word == "last" else None
    if last is None or talk.moved[-1:] != talk.subjects or talk.subjects[0].many:
        raise Unclear("it cannot tell how many of the moves to undo")
    before = refs.program.before_last_move()
    refs.program.move(f"arrange([then for then in {before} if then == {talk.subjects[0].name}])")
    return did(refs, step, talk.subjects)


def _hold(refs: References, step: Step) -> None:
    """Picking up moves nothing by itself: a later step says where the object goes."""
    if refs.talk.held and step.things[0].kind != "pronoun":
        raise Unclear(f"it is not told where {refs.talk.held.said!r} should go")
    spoke_of(refs, step, subjects_of(refs, step.things))
    refs.talk.held = step.things[0]
    refs.talk.lifted += refs.talk.subjects


def _mention(refs: References, step: Step) -> None:
    """It must be there as it is said to be, and "it" then means it."""
    talk = refs.talk
    subjects = subjects_of(refs, step.things)
    talk.mentioned = [value for value in talk.mentioned if not (value.many and value in subjects)]
    if step.things[0].kind != "pronoun":
        spoke_of(refs, step, subjects)


def _keep(refs: References, step: Step) -> None:
    """No program moves what it is not asked to, so "leave the rest alone" needs no line."""
    things = tuple(thing for thing in step.things if not (thing.other and thing.many and not thing.looks))
    for thing in things:
        # "Forget it" after an order takes that back, and "don't touch a block" may be about all of them.
        if thing.other or thing.amount == "any" or (thing.kind == "pronoun" and refs.program.moves):
            raise Unclear(f"it cannot tell what is to be left alone by {thing.said!r}")
    if things:
        spoke_of(refs, step, subjects_of(refs, things))
        refs.talk.kept += refs.talk.subjects


def _release(refs: References, step: Step) -> None:
    """Every move ends with letting go."""


def _emptied(refs: References, step: Step) -> None:
    refs.program.move(f"emptied({refs.filters.handle(step.things[0])})")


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
    did(refs, step, [refs.program.bind("observe()", EVERYTHING, many=True)] if refs.followed else [])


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
    talk = refs.talk
    if talk.recalled:
        return act(refs, follow_ups.same_as_last_turn(refs, step))
    once = all(talk.moved.count(value) == 1 for value in talk.subjects)
    if talk.step is None or talk.step.verb not in ("put", "push", "rotate") or not once or step.word:
        raise Unclear("it cannot tell what to do the same as")
    goal = talk.step.goal
    if goal and talk.target and not talk.target.many:
        goal = replace(goal, anchors=(refs.remember(talk.target),))
    return act(refs, replace(talk.step, things=step.things, goal=goal))


_VERBS: Mapping[str, Callable[[References, Step], None]] = {
    "put": _move,
    "push": _move,
    "sort": _move,
    "stack": _move,
    "restore": _move,
    "tower": tower,
    "rotate": rotate,
    "swap": _swap,
    "undo": _undo,
    "hold": _hold,
    "mention": _mention,
    "keep": _keep,
    "arrange": _arrange,
    "fill": _arrange,
    "define": _define,
    "repeat": _repeat,
    "follow": lessons.follow,
    "release": _release,
    "ask": answers.ask,
    "reply": follow_ups.reply,
    "home": lambda refs, _: refs.program.move("go_home()"),
    "emptied": _emptied,
    "kit": kits.kit,
}
