"""From clauses, in the order of doing, to a program."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import replace

from i2a_ros.core.runs import Brief
from i2a_ros.planning.grammar.actions import act
from i2a_ros.planning.grammar.program import Program, Value, joined
from i2a_ros.planning.grammar.readings import readings
from i2a_ros.planning.grammar.references import References
from i2a_ros.planning.grammar.tree import Clause, Link, Reading, Step, Unclear
from i2a_ros.planning.grammar.words import Text

_TWO_WAYS = "That can be read in more than one way here. Say 'into' or 'onto' for the goal, and 'that is' for which."
_NO_WAY = "Nothing on the table fits {!r}, however it is read."


def write_program(clauses: Sequence[Clause], text: Text, brief: Brief) -> str:
    refs = References(Program(), text, brief)
    for clause, following in zip(clauses, [*clauses[1:], None], strict=True):
        refs.followed = following is not None
        options = [tuple(_taken(step, following) for step in reading) for reading in _readings(clause)]
        if len(options) == 1:
            _write(refs, options[0])
        else:
            _settle(refs, options, " ".join(part.said for part in (clause.chains[0].head, *clause.chains[0].links)))
    if refs.talk.held:
        raise Unclear(f"it is not told where {refs.talk.held.said!r} should go")
    if refs.talk.unused_words:
        raise Unclear(f"{min(refs.talk.unused_words)!r} is explained, but nothing is done with it")
    return refs.program.text()


def _readings(clause: Clause) -> list[Reading]:
    return readings(clause) if clause.chains else [(Step(clause.verb),)]


def _taken(step: Step, following: Clause | None) -> Step:
    """ "Take X out of Y" sets it on the table, unless the next clause says where it goes."""
    if step.verb != "remove":
        return step
    if step.goal:
        return replace(step, verb="put")
    from_somewhere = all(any(link.relation == "within" for link in thing.limits) for thing in step.things)
    passed_on = following and following.verb in ("put", "stack", "sort") and following.chains[0].head.kind == "pronoun"
    if passed_on or not from_somewhere:
        return replace(step, verb="hold")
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
    talk.mentioned, talk.step, talk.goal = [named], None, None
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
