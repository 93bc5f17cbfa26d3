"""A kit, given as what a container should hold."""

from dataclasses import replace

import pytest
from support.briefs import Table
from support.told import moves
from support.toy import block, tray

from i2a_ros.planning.grammar.planner import GrammarPlanner

KIT = "The tray should hold 2 red blocks and a hexagon"
PARTS = {
    "red1": block(1, "red", 0.35, -0.25),
    "red2": block(2, "red", 0.35, -0.1),
    "red3": block(3, "red", 0.35, 0.1),
    "hexagon": block(4, "blue", 0.35, 0.25, shape="hexagon"),
    "star": block(5, "red", 0.5, -0.1, shape="star"),
    "heart": replace(block(6, "pink", 0.65, -0.28, shape="heart"), support=8),
    "bowl": replace(tray(8, "green", 0.65, -0.28, size=0.2), shape="bowl"),
    "tray": tray(7, "white", 0.65, 0.2, size=0.22),
}


def table_with(*inside):
    """Those parts lie in the tray."""
    parts, holder = dict(PARTS), PARTS["tray"]
    for index, name in enumerate(inside):
        at = (0.59 + 0.06 * index, 0.14, holder.floor + parts[name].height / 2)
        parts[name] = replace(parts[name].moved(at), support=holder.id)
    return Table(GrammarPlanner(), parts)


@pytest.mark.parametrize(
    ("text", "inside", "brought"),
    [
        (KIT, [], "hexagon red1 red2"),
        (KIT, ["red3"], "hexagon red1"),
        ("the tray must contain exactly two red blocks, and the hexagon.", ["hexagon", "red2"], "red1"),
        ("Kit 7: the white tray needs to hold 3 red blocks", ["red2"], "red1 red3"),
        ("The tray should hold a red object and a block", ["red1", "star"], ""),
        ("The tray should hold at least a hexagon", ["star"], "hexagon"),
        ("The tray should have 2 red blocks in it", ["star", "red3"], "red1"),
        ("The tray should hold an object from the bowl", [], "heart"),
    ],
)
def test_only_what_is_lacking_is_brought_and_a_second_time_nothing(text, inside, brought):
    table = table_with(*inside)
    for _ in range(2):
        result = table.tell(text)
        assert result.status == "succeeded", f"{result.message}\n{result.program}"
        assert sorted(moves(table)) == [f"{name}>tray" for name in brought.split()]


@pytest.mark.parametrize(
    ("text", "inside", "said"),
    [
        ("The tray should hold 5 red blocks, a star and 2 hexagons", ["red1"], "kit: 1 x hexagon, 2 x red block."),
        ("The tray should hold 3 blocks and a red block", [], "Missing for the kit: 1 x"),
        (KIT, ["red1", "red2", "red3"], "In the tray, and not part of the kit: 1 x red block."),
        ("The tray should hold another red block", [], "how many there are of each"),
        ("The tray should hold a star and the leftmost block", [], "how many there are of each"),
        ("The tray should not hold 2 red blocks", [], "does not understand"),
        ("The tray should hold 2 red blocks slowly", [], "slowly"),
        ("The tray should hold 2 red blocks or a hexagon", [], "does not understand"),
        ("Should the tray hold 2 red blocks?", [], "a question never moves"),
    ],
)
def test_a_shortage_a_surplus_and_an_unclear_list_move_nothing(text, inside, said):
    table = table_with(*inside)
    result = table.tell(text)
    assert (result.status, table.done) == ("refused", []) and said in result.message, result.message
