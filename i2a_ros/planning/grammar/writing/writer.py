"""From clauses, in the order of doing, to a program."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from i2a_ros.core.runs import Brief
from i2a_ros.planning.grammar.past import Past
from i2a_ros.planning.grammar.text.words import Text
from i2a_ros.planning.grammar.tree import EVERYTHING, Chain, Clause, Link, Reading, Step, Unclear
from i2a_ros.planning.grammar.writing.actions import act
from i2a_ros.planning.grammar.writing.follow_ups import recall
from i2a_ros.planning.grammar.writing.program import Program, Value, joined
from i2a_ros.planning.grammar.writing.readings import readings
from i2a_ros.planning.grammar.writing.references import References

_TWO_WAYS = "That can be read in more than one way here. Say 'into' or 'onto' for the goal, and 'that is' for which."
_QUOTED_CHARS = 200
_NO_WAY = "Nothing on the table fits {!r}, however it is read."


def write_program(clauses: Sequence[Clause], text: Text, brief: Brief, past: Past) -> str:
    refs = References(Program(), text, brief, past)
    recall(refs)
    verbs = [clause.verb for clause in clauses]
    if "keep" in verbs and {"arrange", "fill", "follow"} & {*verbs}:
        raise Unclear("to match a picture it may have to clear away what is to be left alone")
    condition, otherwise = (verbs.index(verb) if verb in verbs else len(verbs) for verb in ("if", "else"))
    _write_all(refs, clauses[:condition], followed="if" in verbs)
    if "if" in verbs:
        _write_choice(refs, clauses[condition], clauses[condition + 1 : otherwise], clauses[otherwise + 1 :])
    if refs.talk.unused_words:
        raise Unclear(f"{min(refs.talk.unused_words)!r} is explained, but nothing is done with it")
    if not refs.program.moves:
        raise Unclear(f"it finds nothing to do in {text.tokens.strip(' .')[:_QUOTED_CHARS]!r}")
    return refs.program.text()


def _write_choice(refs: References, condition: Clause, then: Sequence[Clause], otherwise: Sequence[Clause]) -> None:
    program, (chain,) = refs.program, condition.chains
    if condition.word == "is":  # "if the star is in the tray"
        _write_all(refs, [Clause("mention", (Chain(chain.head),))], followed=True)
        fitting = refs.aside(EVERYTHING.limited(*chain.links))
        test, found = f"all(o in {fitting.name} for o in {joined(refs.talk.subjects)})", []
    else:  # "if there is a star in the tray"
        found = [
            Clause("mention", (replace(chain, head=replace(chain.head, amount="all" if chain.head.many else "the")),))
        ]
        options = readings(found[0])
        if len(options) > 1 or chain.head.count > 1:
            raise Unclear(f"it cannot test for {chain.head.said!r}")
        test = refs.aside(replace(options[0][0].things[0], amount="all", count=0)).name
    before, moves = copy.deepcopy(refs.talk), program.moves
    branches = [(f"if {test}:", [*found, *then]), *[("else:", otherwise)] * bool(otherwise)]
    for header, branch in branches:
        refs.talk, done = copy.deepcopy(before), program.moves
        with program.block(header):
            _write_all(refs, branch)
        if program.moves == done:
            raise Unclear("it finds nothing to do in one of the two cases")
    if not (otherwise or moves):
        program.line("else:", '    refuse("The condition does not hold, so there is nothing to do.")')


def _write_all(refs: References, clauses: Sequence[Clause], followed: bool = False) -> None:
    for clause, following in zip_longest(clauses, clauses[1:]):
        refs.followed = followed or following is not None
        options = plain_readings(clause, following)
        if len(options) == 1:
            _write(refs, options[0])
        else:
            _settle(refs, options, " ".join(part.said for part in (clause.chains[0].head, *clause.chains[0].links)))
    if refs.talk.held:
        raise Unclear(f"it is not told where {refs.talk.held.said!r} should go")


def plain_readings(clause: Clause, following: Clause | None) -> list[Reading]:
    found = readings(clause) if clause.chains else [(Step(clause.verb, word=clause.word),)]
    return [tuple(_taken(step, following) for step in reading) for reading in found]


def _taken(step: Step, following: Clause | None) -> Step:
    """ "Take X out of Y" sets it on the table, unless the next clause says where it goes."""
    if step.verb == "hold" and step.goal:  # "lift it into the tray"
        if step.goal.relation not in ("in", "on", "at"):
            raise Unclear(f"it cannot lift something {step.goal.said!r}")
        return replace(step, verb="put")
    if step.verb != "remove":
        return step
    passed_on = (
        following
        and following.verb in ("put", "stack", "sort", "restore")
        and following.chains[0].head.kind == "pronoun"
    )
    if step.goal and not (passed_on and step.goal.relation == "table"):
        return replace(step, verb="put")
    from_somewhere = all(any(link.relation == "within" for link in thing.limits) for thing in step.things)
    if passed_on or not from_somewhere:
        return replace(step, verb="hold", goal=None)
    return replace(step, verb="put", goal=Link("table", "goal"))


def _write(refs: References, reading: Reading) -> None:
    refs.alone = len(reading) == 1
    subjects: list[Value] = []
    for step in reading:
        if step.after_then:
            refs.program.flush()
        act(refs, step)
        subjects += refs.talk.subjects
    refs.program.flush()
    refs.talk.filled = []
    refs.talk.clause_subjects = list(dict.fromkeys(subjects))


def _settle(refs: References, options: list[Reading], said: str) -> None:
    """Go by the one reading whose objects are on the table."""
    program = refs.program
    tests = [_fits(refs, reading) for reading in options]
    if tests.count("") > 1:
        raise Unclear(f"{said!r} can be read in more than one way")
    if "" in tests:
        program.refuse_if(" or ".join(filter(None, tests)), _TWO_WAYS)
        _write(refs, options[tests.index("")])
        return
    fits = program.unique("fits")
    program.line(f"{fits} = [", *(f"    bool({test})," for test in tests), "]")
    program.refuse_if(f"not any({fits})", _NO_WAY.format(refs.text.shown(said)))
    program.refuse_if(f"sum({fits}) > 1", _TWO_WAYS)
    _branch(refs, options, fits)


def _branch(refs: References, options: list[Reading], fits: str) -> None:
    """Each branch leaves its objects in the same variables, for the clauses that follow."""
    program, before, moves = refs.program, refs.talk, refs.program.moves
    chosen, named = Value(program.unique("chosen"), many=True), Value(program.unique("named"), many=True)
    last = Value(program.unique("last"), many=True)
    single, repeated = True, 1
    for index, reading in enumerate(options):
        header = "else:" if index == len(options) - 1 else f"{'elif' if index else 'if'} {fits}[{index}]:"
        with program.block(header):
            refs.talk = copy.deepcopy(before)
            _write(refs, reading)
            talk = refs.talk
            single = single and len(talk.subjects) == 1 and not talk.subjects[0].many
            repeated = max(repeated, len(reading))
            if refs.followed:
                program.line(
                    f"{chosen.name} = {joined(talk.clause_subjects)}", f"{named.name} = {joined(talk.mentioned)}"
                )
                program.line(f"{last.name} = {joined(talk.subjects)}")
    talk.subjects = [Value(f"{last.name}[0]") if single else last]
    talk.clause_subjects = talk.subjects if repeated == 1 else [chosen]
    talk.looked_up = before.looked_up
    talk.mentioned, talk.step, talk.goal, talk.summit = [named], None, None, None
    talk.kept, talk.lifted = ([*before.kept, *[chosen] * (len(talk.kept) > len(before.kept))], before.lifted)
    talk.target = None if talk.target is None else named  # not known until the program runs
    talk.moved = [*before.moved, *(talk.clause_subjects + talk.subjects * (repeated > 1) * 2) * (program.moves > moves)]


def _fits(refs: References, reading: Reading) -> str:
    """A condition without which the reading makes no sense; empty if there is none."""
    tests = []
    for step in reading:
        for thing in (*step.things, *(step.goal.anchors if step.goal else ())):
            if (test := refs.filters.possible(thing)) != refs.filters.possible(replace(thing, limits=())):
                tests.append(test)
    return " and ".join(tests)
