"""The scripts of `examples/`, as a user runs them."""

import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
PRINTS = {
    "conversation.py": ["bowl. -> succeeded", "bowl? -> succeeded red block", "back. -> succeeded"],
    "own_skill.py": ["succeeded 1"],
    "click_and_record.py": ["approve It will move", "succeeded in"],
}


@pytest.mark.slow
@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_it_does_what_it_says(script, tmp_path):
    printed = subprocess.run([sys.executable, script], cwd=tmp_path, stdout=subprocess.PIPE, text=True).stdout
    assert [part for part in PRINTS[script.name] if part not in printed] == [], printed
