import pytest
from support.truth import cell_with, thing

from i2a_ros.bench.harness.judging import Judge, Want

BOWL = thing("bowl", "bowl", 0.5, 0.2)


def test_only_what_rests_in_the_container_is_in_it():
    things = thing("in", "block", 0.5, 0.2), thing("out", "block", 0.5, 0), thing("tray", "tray", 0.5, -0.25, size=0.1)
    bar = thing("across", "block", 0.5, -0.25, size=0.02, length=0.105, on="tray")
    with cell_with(BOWL, *things, bar) as cell:
        verdict = Judge(cell.tabletop).verdict
        assert not verdict((Want(("in",), "bowl"), Want(("in", "out"), "bowl", 1))).unmet
        assert verdict((Want(("in", "out"), "bowl"),)).unmet == ("out is not in the bowl",)
        assert verdict((Want(("in", "out"), "bowl", 2),)).unmet and verdict((Want(("across",), "tray"),)).unmet


@pytest.mark.parametrize(("count", "disturbed"), [(1, 1), (2, 0)])
def test_one_more_than_was_asked_for_is_a_disturbed_bystander(count, disturbed):
    with cell_with(BOWL, thing("a", "block", 0.4, 0), thing("b", "block", 0.6, 0)) as cell:
        judge = Judge(cell.tabletop)
        cell.tabletop.shove("a", (0.4, -0.1))
        cell.tabletop.shove("b", (0.6, -0.03))
        cell.tabletop.physics.touched |= {"a", "bowl"}
        verdict = judge.verdict((Want(("a", "b"), "bowl", count),))
        assert (verdict.disturbed, verdict.contacts, verdict.taken) == (("b",) * disturbed, ("bowl",), ())
