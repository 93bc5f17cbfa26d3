"""The lines that go on from earlier turns: "it", "there", "put it back", and the reply to "which one?"."""

from __future__ import annotations

from dataclasses import replace

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.past import RECEIVING
from i2a_ros.planning.grammar.tree import EVERYTHING, Link, Step, Thing, Unclear
from i2a_ros.planning.grammar.writing.goals import depends_on_subject
from i2a_ros.planning.grammar.writing.program import Value
from i2a_ros.planning.grammar.writing.references import References
from i2a_ros.planning.grammar.writing.steps import did, move_each, subjects_of

_UNKNOWN = Value("observe()", many=True)  # an object that the last turn named, and that the runtime does not keep
_REPLIES = {"all": "candidates()", "none": "[]", "any": "candidates()[0]"}
_BY_SIZE = {
    "large": Link("most", word="size", numbers=(1,)),
    "small": Link("least", word="size", numbers=(1,)),
    "tall": Link("most", word="height", numbers=(1,)),
}


def recall(refs: References) -> None:
    """Begin where the last turn ended. A variable is only looked up if a line uses it."""
    past, talk, program = refs.past, refs.talk, refs.program
    if not past.status:
        return
    one, several = program.if_used("last_one", "it()"), program.if_used("last_ones", "them()")
    talk.subjects, talk.clause_subjects = [Value(one, False, past.noun, 0)], [Value(several, True, past.noun, 0)]
    talk.subject_noun, talk.turn = past.noun, past.turn
    step = past.step
    if step is None:
        talk.target = _UNKNOWN if past.status == "succeeded" else None
    elif past.asked:  # "what is in the bowl?"
        holders = [link for link in step.things[0].limits if link.relation in ("in", "on") and not link.negated]
        if len(holders) == 1 and _stands_alone(holder := holders[0].anchors[0]) and holder.kind == "words":
            talk.goal = replace(holders[0], role="goal")
            talk.target = Value(
                program.if_used("last_goal", f"find({refs.filters.query(holder)})"), False, holder.noun, 0
            )
        elif any(link.anchors for link in step.things[0].limits if link.relation != "among"):
            talk.target = _UNKNOWN
    elif (goal := step.goal) and goal.anchors:
        received = goal.relation in RECEIVING and past.status == "succeeded" and not depends_on_subject(goal)
        if received and goal.anchors[0].kind != "place":
            found = 'only([o for o in observe() if o == last_target()], "object that received the last one")'
            talk.goal, talk.target = goal, Value(program.if_used("last_goal", found), False, goal.anchors[0].noun, 0)
        else:
            talk.goal = goal if all(map(_stands_alone, goal.anchors)) else None
            talk.target = None if goal.relation in RECEIVING and talk.goal else _UNKNOWN
    else:
        talk.goal = step.goal
    if step and past.status == "succeeded":
        talk.mentioned = [*talk.clause_subjects, *[one for one in [talk.target] if one and not one.many]]
    talk.recalled = [*talk.subjects, *talk.clause_subjects, *talk.mentioned]


def _stands_alone(thing: Thing) -> bool:
    """Whether it means the same in a later turn."""
    worded = thing.kind == "words" and thing.noun not in ("", "one", "object")
    return thing.kind == "place" or (worded and not (thing.limits or thing.other))


def same_as_last_turn(refs: References, step: Step) -> Step:
    step, talk = refs.past.repeated(step), refs.talk
    goal = step.goal
    if goal and talk.target and not talk.target.many:
        goal = replace(goal, anchors=(refs.remember(talk.target),))
    elif goal and not (all(map(_stands_alone, goal.anchors)) or depends_on_subject(goal)):
        raise Unclear("it cannot tell where the last turn's words would put this one")
    others = [one for link in (*step.manner, *step.things[0].limits) for one in link.anchors]
    if any(one.kind in ("click", "picture") and f"{one.name} " not in refs.text.tokens for one in others):
        raise Unclear("the last turn's picture or click is needed again")
    if turn := step.how("turn"):
        step = replace(step, manner=(replace(turn, word="", numbers=(talk.turn,)),)) if talk.turn else step
    return replace(step, goal=goal)


def put_back(refs: References, step: Step) -> None:
    actions = refs.past.actions
    if step.things == (EVERYTHING,):
        if len(actions) != 1:
            raise Unclear("it can take back the last goal, or put back objects that you name")
        return undo(refs, replace(step, word=""))
    nouns = [thing.noun for action in actions for thing in (action.things if action else (EVERYTHING,))]
    to_start = step.goal and {"original", "originally", "initial", "started", "start", "first"} & {
        *step.goal.said.split()
    }
    if to_start and len(actions) > 1 and (len(set(nouns)) < len(nouns) or not {"", "object"}.isdisjoint(nouns)):
        raise Unclear("it only knows where an object lay before its last move")
    subjects = subjects_of(refs, step.things)
    move_each(refs, subjects, lambda item: f"put_back({item.name})")
    return did(refs, replace(step, goal=None), subjects)


def undo(refs: References, step: Step) -> None:
    last = refs.past.actions[-1] if refs.past.actions else None
    if step.word == "last" and (last is None or len(last.things) > 1 or last.things[0].many):
        raise Unclear("it can only take back all of the last goal. Say 'undo that'")
    refs.program.move("undo()")
    refs.talk.goal = refs.talk.target = None


def reply(refs: References, step: Step) -> None:
    if not step.things:
        return refs.program.move(f"choose({_REPLIES[step.word]})")
    (thing,) = step.things
    if thing.other or (thing.kind == "pronoun" and (thing.name or not thing.limits)):
        raise Unclear(f"it cannot tell which is meant by {thing.said!r}")
    if thing.kind == "pronoun" or (thing.kind == "words" and thing.noun in ("", "one")):
        thing = replace(thing, kind="words", noun="object")
    if len(thing.looks) == 1 and not thing.many and (size := _BY_SIZE.get(vocabulary.SIZES.get(thing.looks[0], ""))):
        thing = replace(thing, looks=()).limited(size)
    if not (thing.many or thing.limits) and (query := refs.filters.query(thing)):
        return refs.program.move(f"choose(find({query}, candidates()))")
    # Of those that were offered, "the one next to the bowl" is the nearest.
    limits = [replace(one, relation="nearest") if _near(one, thing) else one for one in thing.limits]
    offered = Link("among", anchors=(refs.remember(Value("candidates()", many=True)),))
    chosen = refs.bind(replace(thing, limits=(offered, *limits)))
    return refs.program.move(f"choose({chosen.name})")


def _near(link: Link, thing: Thing) -> bool:
    return link.relation == "near" and not (link.negated or thing.many)
