"""Seeded properties of the grammar and of the reading of replies."""

import ast
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.briefs import brief

from i2a_ros.core.errors import BadInput, NotUnderstood, ProgramError
from i2a_ros.core.limits import MAX_INSTRUCTION_CHARS, MAX_PROGRAM_CHARS
from i2a_ros.planning.grammar.lexicon import is_english, known_words
from i2a_ros.planning.grammar.planner import GrammarPlanner
from i2a_ros.planning.grammar.text.words import read
from i2a_ros.planning.llm.replies import Reply, read_program


def pick(words):
    return st.sampled_from(words.split("|"))


def phrase(*parts):
    return st.tuples(*parts).map(" ".join)


SUBJECTS = phrase(pick("the red|a blue|every small|the largest|a striped|every red"), pick("block|star|mug"))
GOALS = pick("in the bowl|onto the tray|left of the heart|10 cm to the left|next to {a}|into the bin")
CLAUSES = phrase(pick("put|move|place"), SUBJECTS, GOALS) | phrase(
    pick("rotate|turn"), SUBJECTS, pick("30 degrees|a quarter turn")
)
SENTENCES = st.lists(CLAUSES, min_size=1, max_size=3).map(" then ".join)
MEANINGFUL = pick("not|never|gently|slowly|halfway|unless|if|maybe|without|or|quickly|until|nor|upside down|heavy")
FRAGMENTS = pick(
    "put|stack|rotate|swap|take|push|sort|pick up|build a tower with|call|is a dax|the dax|the block|all stars|a bowl|"
    "it|them|the other one|the rest|two rings|the nearest|the largest one|{a}|{p}|in|on|into|left of|between|except|"
    "out of|with|that is|that was|not|and|then|,|.|back|there|on top|at the bottom|30 degrees|5 cm left|by colour|"
    "of the same colour|first|after|leave|alone|if there is|otherwise|no wait|too|twice|the other way|respectively|"
    "goes|where it was|:|of the stars"
)


def write(text):
    return GrammarPlanner().write(brief(text, places=["bin"], pictures={"a": None}, points={"p": None}))


@settings(max_examples=30)
@given(
    SENTENCES,
    pick("|Please |Could you |Hey robot, "),
    pick("|.|!|, please.| Thanks!"),
    st.sampled_from([str.upper, str.title, str]),
)
def test_case_courtesy_and_punctuation_change_nothing(text, before, after, case):
    dressed = case(before + text.replace(" ", "  ") + after).replace("{A}", "{a}")
    assert write(dressed) == write(text)


@settings(max_examples=150)
@given(SENTENCES, MEANINGFUL, st.integers(0, 100))
def test_a_word_that_carries_meaning_is_never_dropped_or_taken_for_a_name(text, word, at):
    words = text.split()
    words.insert(at % (len(words) + 1), word)
    with pytest.raises(NotUnderstood):
        write(" ".join(words))


@settings(max_examples=200)
@given(
    phrase(
        pick("put|stack|rotate|swap|take|sort|put the star in the bowl then put"),
        st.lists(FRAGMENTS, max_size=7).map(" ".join),
    )
    | st.text(max_size=40)
)
def test_any_text_gives_a_refusal_or_valid_python(text):
    with suppress(NotUnderstood, BadInput):
        assert ast.parse(write(text)).body


@given(
    st.text(st.characters(exclude_characters="{}", exclude_categories=["Cs"]), min_size=1, max_size=20)
    .map(str.strip)
    .filter(bool)
)
def test_a_name_enters_the_program_only_as_a_string(name):
    program = GrammarPlanner().write(brief(f"Put {{{name}}} in the bowl", pictures={name: None}))
    plain = GrammarPlanner().write(brief("Put {a} in the bowl", pictures={"a": None}))
    assert ast.dump(ast.parse(program)) == ast.dump(ast.parse(plain)).replace("value='a'", f"value={name!r}")


@settings(max_examples=100)
@given(st.sampled_from(sorted(known_words())), st.integers(0, 12), pick("|a|e|i|o|r|s|t|l|n"), st.integers(0, 1))
def test_typo_repair_leaves_real_words_alone(word, at, letter, dropped):
    typed = word[:at] + letter + word[at + dropped :]
    (token, *_) = read(brief(f"zzzzzz {typed}")).tokens.split()[1:]
    assert token == typed or not is_english(typed) or not token.isalpha()


@pytest.mark.parametrize(
    "piece", ["put the red block in the bowl, then ", "the red block and ", "in the bowl ", "red ", "( ", "9", "then "]
)
def test_the_longest_instruction_ends_in_a_program_or_a_refusal(piece):
    text = "put the star " * (piece[:3] != "put") + piece * ((MAX_INSTRUCTION_CHARS - 40) // len(piece))
    if piece[:3] == "put":
        program = write(text + "rotate it 5 degrees")
        assert (program.count("pick_place"), len(program) < MAX_PROGRAM_CHARS) == (text.count("put") + 1, True)
    else:
        with pytest.raises(NotUnderstood):
            write(text)


PROGRAMS = st.lists(
    pick('a = find("star")|pick_place(a, a, turn=3)|for o in observe():\n    print(o)'), min_size=1, max_size=4
).map("\n".join)
PROSE = st.text(st.characters(exclude_characters="`~<["), max_size=40)


@given(PROGRAMS, PROGRAMS, PROSE, PROSE, pick("python|py|"), pick("|<think>"), st.booleans())
def test_only_the_final_answer_is_read(program, draft, before, after, tag, opening, thinks):
    thought = f"{opening}{after}\n```python\n{draft}\n```\n</think>" * thinks
    assert read_program(Reply(f"{thought}{before}\n```{tag}\n{program}\n```\n{after}")) == program


@given(PROGRAMS, st.integers(0, 200))
def test_a_cut_reply_never_runs(program, length):
    whole = f"```python\n{program}\n```"
    with pytest.raises(ProgramError):
        read_program(Reply(whole[:length], "length"))
    with pytest.raises(ProgramError):  # nor when the server does not say that it is cut
        read_program(Reply(whole[: min(length, len(whole) - 1)]))
