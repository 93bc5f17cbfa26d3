"""Text as people really bring it gives the same program as clean text, or a message that names the cause."""

import pytest
from support.briefs import Table, brief

from i2a_ros.core.limits import MAX_INSTRUCTION_CHARS
from i2a_ros.planning.grammar.planner import GrammarPlanner

SAME = {
    "rotate the star 30 degrees": [
        "Rotate the star 30\u00b0",
        "Rotate the star 30 \u00ba.",
        "Rotate the star thirty degrees",
        "Rotate the \u201cstar\u201d +30.0 deg",
        "\ufeffROTATE\u00a0THE\tSTAR \uff13\uff10 DEGREES\r\n",
        "I\u2019d like you to rotate the \u2018star\u2019 30 degrees \U0001f642",
        "hi robot! can u roate teh star 30 degress pls, thx",
        "Kit order 17: rotate the star 30 degrees, because it is in my way.",
        "How about rotating the star a twelfth of a turn?",
        "Rotate the star 30 degrees about its own axis",
    ],
    "rotate the star -22.5 degrees": [
        "Rotate the star \u221222.5\u00b0",
        "Rotate the star twenty-two and a half degrees counter-clockwise",
        "Rotate the star minus pi/8",
    ],
    "move the star 0.0127 m left": [
        "Move the star \u00bd inch to the left",
        "Move the star 12.7mm in the -y direction",
    ],
    "put the star at (0.4, 0.06)": ["Put the star at y=6cm, x=40cm", "Move the star to [400, 60] mm"],
    "put the star in the bowl then put the heart in the tray": [
        "- Put the star in the bowl\n- Put the heart in the tray",
        "Step 1: put the star in the bowl. Step 2: put the heart in the tray.",
    ],
}


@pytest.mark.parametrize(("clean", "typed"), [(clean, typed) for clean, texts in SAME.items() for typed in texts])
def test_the_way_it_is_typed_changes_nothing(clean, typed):
    assert GrammarPlanner().write(brief(typed)) == GrammarPlanner().write(brief(clean))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "empty"),
        (" \n\t", "empty"),
        ("Mets l\u2019\u00e9toile dans le bol", "English"),
        ("\u041f\u043e\u043b\u043e\u0436\u0438 \u0437\u0432\u0435\u0437\u0434\u0443", "OPENAI_API_KEY"),
        ("Put {part} in the bowl", "--image part=FILE"),
        ("Put {part in the bowl", "{"),
        ("Rotate the star 22,5 degrees", "22"),
        ("Put the star in the bowl. " * 80, f"{MAX_INSTRUCTION_CHARS:,}"),
    ],
    ids=lambda value: ascii(value[:16]),
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, named):
    table = Table(GrammarPlanner())
    result = table.tell(text)
    assert (result.status, table.done) == ("refused", [])
    assert named in result.message
