from support.looking import Watcher, item

from i2a_ros.bench.frames import phrases
from i2a_ros.bench.frames.folders import LabelledFrame, Phrase


def test_each_outcome_is_counted():
    star, bowl = item("yellow star", 0.4, 0.2), item("green bowl", 0.6, 0.25)
    table = Watcher(star, bowl, item("red block", 0.4, -0.2), item("red block", 0.6, 0.0))
    box = table.of(star).box
    present = [Phrase(text=text, box=box) for text in ("star", "bowl", "block", "ring")]
    given = LabelledFrame("table", table.frame, None, (*present, Phrase(text="heart"), Phrase(text="star")))
    asked = list(phrases.ask(given, table.perceiver, table.perceiver.look()))
    assert [one.outcome for one in asked] == ["right", "wrong", "asks", "none", "none", "wrong"]
    assert phrases.summary(asked)["absent"] == {"right": 0, "wrong": 1, "asks": 0, "none": 1}
