import pytest
from support.looking import Watcher, item

PAIR = (item("red block", 0.45, -0.1), item("red block", 0.45, -0.06))


@pytest.mark.parametrize(
    "touching",
    [PAIR, (*PAIR, item("red block", 0.49, -0.06)), (*PAIR, item("red block", 0.45, -0.02))],
    ids=["two", "a corner", "a row"],
)
def test_blocks_that_touch_are_found_or_doubted(touching):
    table = Watcher(*touching, item("red block", 0.35, 0.2), ground="plain")
    answer = table.find("red blocks")
    assert {*answer.fitting, *answer.doubtful} == set(table.ids)
    assert not table.find("blue blocks").doubtful


def test_two_cubes_are_doubted_with_no_third_to_compare():
    table = Watcher(*PAIR, ground="plain")
    answer = table.find("blocks")
    assert answer.doubtful or len(answer.fitting) == 2


def test_an_ordinary_table_raises_no_doubt():
    bars = (item("red block", 0.6, -0.2, size=0.03, length=0.1, height=0.02), item("red block", 0.6, 0.2, length=0.06))
    others = [item(f"red {shape}", 0.35, 0.1 * i - 0.3) for i, shape in enumerate(["block", "L", "E", "star", "ring"])]
    table = Watcher(*bars, *others)
    assert [table.find(words).doubtful for words in ("blocks", "red cylinders", "stars")] == [(), (), ()]


@pytest.mark.parametrize("size", [0.03, 0.035, 0.042])
def test_no_cube_is_left_out_under_noisy_depth(size):
    cubes = [item("red block", 0.33 + 0.12 * (i % 3), 0.2 * (i // 3) - 0.22, size=size, yaw=15 * i) for i in range(9)]
    table = Watcher(*cubes, ground="cloth", sim={"depth_noise": 0.004})
    answer = table.find("blocks")
    assert len({*answer.fitting, *answer.doubtful}) == len(cubes)


def test_a_figure_of_a_few_pixels_may_have_any_compact_shape():
    tiny, large = item("red hexagon", 0.45, -0.1, size=0.015, height=0.01), item("red hexagon", 0.45, 0.1)
    table = Watcher(tiny, large, ground="plain")
    answer = table.find("blocks")
    assert {*answer.fitting, *answer.doubtful} == table.ids_of(tiny)
