"""Instructions, run by the real sandbox and runtime on a toy table, and the moves that they make.

"a>b": a is put on or in b. "a@30": turned clockwise. "a:x,y": set down there. "a~x,y": pushed there.
A set of moves in braces may be done in any order.
"""

import math

from support.briefs import OBJECTS, Table

from i2a_ros.core.skills import Push
from i2a_ros.planning.grammar.planner import GrammarPlanner


def moves(table):
    names = {obj.id: name for name, obj in table.names.items()}
    for skill in table.done:
        name, (x, y) = names[skill.source.id], skill.to[:2]
        if isinstance(skill, Push):
            yield f"{name}~{x:.2f},{y:.2f}"
        elif skill.turn:
            yield f"{name}@{-math.degrees(skill.turn):.0f}"
        elif skill.onto or y > 0.5:
            yield f"{name}>{names.get(skill.onto, 'bin')}"
        else:
            yield f"{name}:{x:.2f},{y:.2f}"


def told(text, objects=OBJECTS, **more):
    table = Table(GrammarPlanner(), objects, **more)
    result = table.tell(text)
    assert (result.status, result.planner) == ("succeeded", "grammar"), f"{result.message}\n{result.program}"
    return table


def each_of(done):
    return [(text, key) for key, texts in done.items() for text in texts]


def assert_does(text, expected):
    order = sorted if expected.startswith("{") else list
    assert order(moves(told(text))) == order(expected.strip("{}").split())


def assert_refuses(text, named):
    table = Table(GrammarPlanner())
    result = table.tell(text)
    assert (result.status, table.done) == ("refused", [])
    assert named.lower() in result.message.lower(), result.message
