import itertools
from dataclasses import replace

import pytest
from support.briefs import OBJECTS, Table, brief, click
from support.toy import VIEW, block, tray

from i2a_ros.core import vocabulary
from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Picture
from i2a_ros.core.limits import MAX_INSTRUCTION_CHARS, MAX_OBJECTS, MAX_PICTURES, MAX_PROGRAM_CHARS
from i2a_ros.core.runs import Rejection, Turn
from i2a_ros.core.settings.planning import PlanningSettings
from i2a_ros.planning.llm.examples import load_examples
from i2a_ros.planning.llm.prompt import prompt_for

KINDS = itertools.product(
    sorted(set(vocabulary.SHAPES.values())), sorted(set(vocabulary.COLORS.values())), ("", "striped")
)
CROWD = [
    block(key, color, 0.5, 0, shape=shape, pattern=pattern) for key, (shape, color, pattern) in enumerate(KINDS, 1)
]
NAMES = dict.fromkeys(f"IMG_2026_{index:04}_xq" for index in range(MAX_PICTURES))
LONG = ("Put the red block 12.5 cm left of the bowl, then rotate it by 30\u00b0. " * 40)[:MAX_INSTRUCTION_CHARS]
FAILED = [
    Rejection(('pick_place(find("red block"), (0.512, -0.25))\n' * 500)[:MAX_PROGRAM_CHARS], "error[E1]: bad\n" * 500)
] * 3


@pytest.fixture(scope="module")
def tokenizer():
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    return Tokenizer.from_file(hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", "tokenizer.json"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    ["Put the star in the bowl", LONG, "\u628a\u7ea2\u8272\u65b9\u5757\u653e\u8fdb\u7897\u91cc" * 20],
    ids=["short", "long", "chinese"],
)
@pytest.mark.parametrize("rejections", [(), FAILED], ids=["first", "repair"])
@pytest.mark.parametrize("crowded", [False, True])
def test_the_prompt_fits_by_a_real_tokenizer(tokenizer, text, rejections, crowded):
    more = {"pictures": NAMES, "points": NAMES, "places": NAMES} if crowded else {}
    told = brief(text, CROWD[:MAX_OBJECTS] if crowded else OBJECTS.values(), rejections, **more)
    turns = (Turn(LONG, FAILED[0].program, "ambiguous", FAILED[0].reason),) * 4 * crowded
    prompt = prompt_for(replace(told, turns=turns))
    chat = f"<|im_start|>system\nYou are a helpful assistant.<|im_end|>\n<|im_start|>user\n{prompt.text}<|im_end|>\n"
    assert len(tokenizer.encode(chat + "<|im_start|>assistant\n").ids) <= 3000
    assert text.strip() in chat


def test_an_instruction_that_cannot_fit_is_refused_and_not_cut():
    with pytest.raises(BadInput, match="prompt_tokens"):
        prompt_for(brief("\u7897" * MAX_INSTRUCTION_CHARS))


def test_the_prompt_names_the_api_the_scene_and_all_that_can_be_referred_to():
    text = prompt_for(brief("Go", OBJECTS.values(), places=["bin"], pictures={"kit": None}, points={"here": None})).text
    for part in ("def pick_place(", "1 green bowl (container)", "Pictures: 'kit'", "Clicks: 'here'", "Places: 'bin'"):
        assert part in text
    assert text.count("Example:") == len(load_examples())


def test_the_prompt_does_not_change_with_noise_or_order():
    shifted = [replace(obj.moved((0.4, 0.1, 0.02)), id=obj.id + 50) for obj in reversed(OBJECTS.values())]
    assert prompt_for(brief("Go", shifted)) == prompt_for(brief("Go", OBJECTS.values()))


def test_a_users_example_is_picked_when_it_is_relevant(tmp_path):
    (tmp_path / "mine.txt").write_bytes(
        b'\xef\xbb\xbf# Deburr the flange.\r\npick_place(find("flange"), place("grinder"))\r\n'
    )
    settings = PlanningSettings(examples="picked", examples_folder=tmp_path)
    text = prompt_for(brief("Deburr two flanges"), settings).text
    assert 'Example: Deburr the flange.\n```python\npick_place(find("flange"), place("grinder"))\n```' in text
    assert text.count("Example:") == 3
    (tmp_path / "bad.txt").write_text("observe()")
    with pytest.raises(BadInput, match=r"bad\.txt"):
        prompt_for(brief("Go"), settings)


@pytest.mark.parametrize("example", load_examples(), ids=lambda example: example.instruction[:12])
def test_each_example_passes_a_rehearsal(example):
    objects = OBJECTS | {
        "red": block(1, "red", 0.35, -0.39, size=0.02),
        "star": replace(OBJECTS["star"], color="green"),
        "ring": block(8, "pink", 0.5, 0.22, shape="ring"),
        "part": block(9, "white", 0.45, -0.3, shape="cylinder"),
    }
    pictured = [
        replace(tray(20, "red", 0.4, 0.0, size=0.2), picture="goal"),
        block(21, "blue", 0.4, 0.0, z=0.005, support=20, picture="goal"),
    ]
    pictures = {name: Picture(name, (VIEW,)) for name in ("part", "goal")}
    table = Table(None, objects, pictured=pictured)
    result = table.run(example.program, pictures=pictures, points={"here": click(0.42, 0.05)}, dry_run=True)
    assert result.status == ("refused" if example.program.startswith("refuse") else "succeeded"), result.message
    assert "type check" not in result.message


@pytest.mark.parametrize(
    ("warning", "program"),
    [
        ("numpy", "import numpy"),
        ("next", "next(o for o in observe())"),
        ("map", "list(map(find, ['star']))"),
        ("filter", "list(filter(None, observe()))"),
        ("getattr", "getattr(find('star'), 'size')"),
        ("del", "a = observe()\ndel a[0]"),
        ("yield", "def f():\n    yield 1\nlist(f())"),
        ("class", "class Oops(Exception):\n    pass"),
        ("key=", "sorted(observe(), key=lambda o: len(related('on', o)))"),
    ],
)
def test_the_prompt_warns_of_each_thing_that_the_sandbox_lacks(warning, program):
    result = Table(None).run(f"{program}\npick_place(find('star'), find('bowl'))")
    assert (result.status, result.motions) == ("refused", 0)
    assert warning in prompt_for(brief("Go")).text.partition("```python\n")[0]
