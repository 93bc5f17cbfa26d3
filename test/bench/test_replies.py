"""The sets of written instructions, and the replies that were written from the prompt."""

from pathlib import Path

import pytest
from support.briefs import Table
from support.cli import i2a_json

from i2a_ros.bench.instructions.cases import Cases
from i2a_ros.bench.instructions.replies import Replies, fingerprint, keeping_prompts, replaying
from i2a_ros.core.errors import BadInput
from i2a_ros.core.settings import Settings
from i2a_ros.core.yaml_files import load
from i2a_ros.planning.llm.planner import LlmPlanner

SETS = Path(__file__).parents[2] / "config" / "instructions"
REPLIES = SETS / "llm_replies.yaml"


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


def test_the_stored_replies_answer_todays_prompt():
    stored = load(Replies, REPLIES)
    assert stored.prompt_sha256 == fingerprint(Settings()), (
        "The prompt changed. See docs/llm.md on writing new replies."
    )
    assert list(stored.replies) == [
        turn.say for case in load(Cases, SETS / "llm.yaml").cases for turn in (case, *case.then) if not turn.program
    ]


def test_replies_to_another_prompt_are_not_served():
    with pytest.raises(BadInput, match="another prompt"):
        replaying(REPLIES, Settings(planning={"examples": "picked"}))


def test_the_prompt_is_kept_as_it_is_sent(tmp_path):
    with keeping_prompts(tmp_path / "new", Settings()) as settings:
        assert Table(LlmPlanner(settings.planning)).tell("Put the star in the bowl").status == "refused"
    kept = (tmp_path / "new" / "001.txt").read_text()
    assert "def pick_place(" in kept and kept.endswith("Instruction: Put the star in the bowl\n")
    with pytest.raises(BadInput, match="new folder"):
        keeping_prompts(tmp_path / "new", Settings())


@pytest.mark.slow
def test_a_stored_reply_is_run_and_judged_by_the_truth(tmp_path):
    case = "  - {{say: green cube onto blue cube, expect: [{{item: green_block, onto: {}}}]}}\n"
    cases = case.format("blue_block") + case.format("red_block") + "  - {say: Not stored, expect: []}\n"
    (tmp_path / "cases.yaml").write_text(f"scene: {SETS.parent / 'scenes' / 'workshop.yaml'}\ncases:\n{cases}")
    _, document = i2a_json("bench", "instructions", tmp_path / "cases.yaml", "--replies", REPLIES)
    assert (document["right"], document["wrong"], document["refused"]) == (1, 1, 1)
