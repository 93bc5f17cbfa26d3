"""Worked examples: text files with an instruction in `#` lines, and then its program."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from i2a_ros.core.errors import BadInput
from i2a_ros.core.runs import PLACEHOLDER
from i2a_ros.core.yaml_files import read_small_file

_BUILT_IN = Path(__file__).parents[1] / "examples"


@dataclass(frozen=True)
class Example:
    instruction: str
    program: str


def load_examples(own_folder: Path | None = None) -> list[Example]:
    """The user's examples, and then the package's."""
    own = sorted(own_folder.glob("[!.]*.txt")) if own_folder else []
    if own_folder and not own:
        raise BadInput(f"planning.examples_folder: there is no *.txt file in {own_folder}.")
    return [_read(path) for path in (*own, *sorted(_BUILT_IN.glob("*.txt")))]


def by_relevance(examples: list[Example], instruction: str) -> list[Example]:
    """Those that share the most words with the instruction first. A rare word counts for more."""
    uses = Counter(word for example in examples for word in _words(example.instruction))
    wanted = _words(instruction)

    def score(example: Example) -> float:
        return math.fsum(math.log(len(examples) / uses[word]) for word in _words(example.instruction) & wanted)

    return sorted(examples, key=score, reverse=True)


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", PLACEHOLDER.sub(" _named ", text.lower()))}


def _read(path: Path) -> Example:
    try:
        lines = read_small_file(path).decode("utf-8-sig").strip().splitlines()
    except UnicodeDecodeError as error:
        raise BadInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    head = list(takewhile(lambda line: line.startswith("#"), lines))
    example = Example(" ".join(line.lstrip("#").strip() for line in head), "\n".join(lines[len(head) :]).strip())
    if not example.instruction or not example.program:
        raise BadInput(f"{path} must have an instruction on a first line that starts with #, and then its program.")
    return example
