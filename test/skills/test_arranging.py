import pytest
from support.toy import VIEW, Toy, block, tray

from i2a_ros.core.frames import Picture
from i2a_ros.skills import space

GOAL = {"instruction": "Do {goal}.", "pictures": {"goal": Picture("goal", (VIEW,))}}


def test_what_is_in_the_way_is_parked_first_and_well_clear_and_goes_back_last():
    goal = [block(11, "blue", 0.6, 0.25, picture="goal"), block(12, "red", 0.5, 0, picture="goal")]
    toy = Toy(block(1, "blue", 0.35, 0.25), block(2, "red", 0.35, -0.25), block(3, "pink", 0.5, 0), pictured=goal)
    result = toy.run('start = observe()\narrange(objects_in(picture("goal")))\narrange(start)', **GOAL)
    assert result.status == "succeeded", result.message
    assert [skill.source.color for skill in toy.done] == ["pink", "blue", "red", "red", "blue", "pink"]
    assert space.gap(toy.done[0].outcome, goal[1]) > 0.05


@pytest.mark.parametrize(("size", "offset"), [(0.16, 0.03), (0.24, 0.0)])
def test_an_object_keeps_its_seat_only_between_like_containers(size, offset):
    part = block(1, "red", 0.53, -0.2, z=0.005, support=2)
    toy = Toy(part, tray(2, "blue", 0.5, -0.2), tray(3, "green", 0.5, 0.2, size))
    assert toy.run('pick_place(find("red"), find("green"))').status == "succeeded"
    assert toy.objects[1].position == pytest.approx((0.5 + offset, 0.2))
