import pytest

from i2a_ros.core.errors import BadInput
from i2a_ros.core.settings import load_settings
from i2a_ros.perception.recognition.descriptions import describe
from i2a_ros.perception.recognition.nouns import Nouns

NOUNS = Nouns()


@pytest.mark.parametrize(
    ("name", "inside", "outside"),
    [
        ("Fruit", "banana", "tomato"),
        ("tools", "drill", "fork"),
        ("spanner", "wrench", "pliers"),
        ("cups", "mug", "bowl"),
        ("mug", "mug", "cup"),
        ("knives", "knife", "fork"),
        ("bars of soap", "bar of soap", "sponge"),
        ("glasses", "glasses", "drinking glass"),
        ("rubik\N{RIGHT SINGLE QUOTATION MARK}s cubes", "Rubik's cube", "dice"),
    ],
)
def test_a_name_covers_its_synonyms_and_kinds(name, inside, outside):
    assert inside in NOUNS.covered(name)
    assert outside in set(NOUNS.things) - NOUNS.covered(name)


def test_the_head_of_a_phrase():
    phrases = ("wooden bowl with a lid", "old tennis ball", "flange")
    assert [NOUNS.head(phrase) for phrase in phrases] == ["bowl", "tennis ball", ""]


def test_users_add_nouns_as_a_list_or_by_kind(tmp_path):
    def nouns(text):
        (tmp_path / "a.yaml").write_text(f"recognition: {{nouns: {text}}}")
        return Nouns(load_settings(tmp_path / "a.yaml").recognition.nouns)

    assert nouns("[O-ring/seal]").covered("seals") == {"O-ring"}
    by_kind = nouns("{Tools: [torque wrench], fitting: [elbow, tee], wrench: [ring spanner]}")
    assert by_kind.covered("tool") == NOUNS.covered("tool") | {"torque wrench", "ring spanner"}
    assert by_kind.covered("fittings") == {"elbow", "tee"}
    with pytest.raises(BadInput, match="nouns"):
        nouns("['?']")


@pytest.mark.parametrize("words", ["lime", "the orange", "oranges", "green olive", "cream cheese", "glue stick"])
def test_a_name_is_left_to_the_model_though_it_holds_a_measured_word(words):
    assert describe(words).unknown


@pytest.mark.parametrize("words", ["orange", "dark orange", "lime block", "the orange one", "lime green"])
def test_a_colour_stays_a_colour(words):
    assert describe(words).colors
    assert not describe(words).unknown
