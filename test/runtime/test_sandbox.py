from threading import Event

import pytest
from support.toy import Toy, block, tray

from i2a_ros.core.errors import Fault

PUT = 'pick_place(find("red block"), find("tray"))'


@pytest.fixture
def toy():
    return Toy(block(1, "red", 0.4, -0.2), block(2, "blue", 0.4, 0), tray(3, "green", 0.6, 0.2), program_seconds=0.5)


@pytest.mark.parametrize(
    "program",
    [
        PUT,
        f"def main():\n    {PUT}",
        f"def main():\n    {PUT}\nmain()",
        f"def main() -> None:\r\n    {PUT}\r\nif __name__ == '__main__':\r\n    main()",
        'move = pick_place\nmove(obj=find("red block"), to=find("tray"))',
        f"def one(a: list[Obj], p: Position) -> Obj:\n    return a[0]\none(observe(), (1, 2))\nprint('hi')\n{PUT}",
        'homes = {find("red block"): find("tray")}\npick_place(find("red"), homes[find("red")])',
        f'try:\n    find("purple star")\nexcept LookupError:\n    {PUT}',
        'a = find("red block")\na.id = 2\npick_place(a, find("tray"))',
    ],
)
def test_each_way_of_writing_it_makes_the_one_move(toy, program):
    result = toy.run(program)
    assert (result.status, [skill.source.id for skill in toy.done]) == ("succeeded", [1]), result.message


@pytest.mark.parametrize(
    ("hostile", "cause"),
    [
        ("open('notes.txt', 'w')", "cannot use files"),
        ("from pathlib import Path\nPath('notes.txt').write_text('x')", "cannot use files"),
        ("import os\nos.getenv('OPENAI_API_KEY')", "cannot use files"),
        ("import subprocess", "cannot use files"),
        ("import socket", "cannot use files"),
        ("__import__('os')", "__import__"),
        ("x = ().__class__.__base__.__subclasses__()", "line 2"),
        ("while True:\n    pass", "time"),
        ("while True:\n    try:\n        pass\n    except BaseException:\n        pass", "time"),
        ("x = 'a' * 10**10", "memory"),
        ("def f():\n    f()\nf()", "recursion"),
        ("while True:\n    observe()", "limit"),
        ("while True:\n    b = find('blue')\n    pick_place(b, b, turn=10)", "more than 100 moves"),
        ("pick_place(find('blue'), (float('nan'), 0.0))", "bad argument"),
        ("pick_place(find('blue'), (0.5, 0.0), turn=float('inf'))", "bad argument"),
        ("pick_place(Obj(), (0.5, 0.0))", "bad argument"),
        ("pick_place(find('blue'), (5.0, 0.0))", "outside the arm's workspace"),
        ("pick_place('blue', 'tray')", "type check"),
        ("try:\n    refuse('not safe')\nexcept BaseException:\n    pass", "not safe"),
        ("x = " + "(" * 5000, "not Python"),
        ("# " + "x" * 30_000, "limit"),
        ("\0", "program"),
    ],
    ids=lambda value: value[:30],
)
def test_a_hostile_line_after_a_good_move_stops_both(toy, hostile, cause):
    result = toy.run(f"{PUT}\n{hostile}")
    assert (result.status, result.motions, toy.done) == ("refused", 0, [])
    assert cause.lower() in result.message.lower()


STUBBORN = """
for name in ["red block", "blue block"]:
    try:
        pick_place(find(name), find("tray"))
    except BaseException:
        pass
    finally:
        pick_place(find("blue block"), (0.3, 0.3))
"""


def test_no_skill_follows_a_cancel_whatever_the_program_catches(toy):
    cancel = Event()
    toy.mishaps = [lambda toy, skill, outcome: cancel.set() or outcome]
    assert (toy.run(STUBBORN, cancel=cancel).status, len(toy.done)) == ("cancelled", 1)


def test_no_skill_follows_a_fault_whatever_the_program_catches(toy):
    def abort(toy, skill, outcome):
        raise Fault("The controller aborted.")

    toy.mishaps = [abort]
    result = toy.run(STUBBORN)
    assert (result.status, len(toy.done)) == ("failed", 1)
    assert "controller aborted" in result.message


def test_progress_names_the_line_that_moves(toy):
    seen = []
    toy.run(f"# é\n\n{PUT}", on_progress=seen.append)
    assert [(p.line, p.step, len(p.planned)) for p in seen if p.stage == "move"] == [(3, 1, 1)]
