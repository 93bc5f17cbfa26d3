"""Mending slips of the keyboard. A word of English is never changed into another."""

from __future__ import annotations

import re
from collections.abc import Iterator
from string import ascii_lowercase

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import is_english, known_words
from i2a_ros.planning.grammar.text.spelling import NUMBERS

_DEFINED = re.compile(
    r"(?:\b(?:is|shows) an?|\b(?:called|named)(?: an?)?|\b(?:call|name) [^.,]*?) (\w+) (?=[#$.,]|and |then )"
    r"|\b(\w+) (?=means |i mean |is (?:an?|the|this|[#$])|looks like )"
)
_SHORTEST_TYPO = 3  # letters
_SHORTEST_WRONG_KEY = 5  # letters; a shorter word with a wrong letter is as likely a made-up name


def repaired(tokens: str) -> str:
    """Mend only what is no English word, and only if one known word is the likeliest."""
    known = known_words() | NUMBERS.keys() | {"please", "thanks", "thank", "could", "would", "hundred", "not"}
    known |= {f"{noun}{'es' if noun[-1] in 'sxh' else 's'}" for noun in (*vocabulary.SHAPES, *vocabulary.KINDS)}
    defined = {word + end for pair in _DEFINED.findall(tokens) for word in pair if word for end in ("", "s", "es")}

    def mended(word: str) -> str:
        if word in known or word in defined or not _SHORTEST_TYPO <= len(word) <= max(map(len, known)) + 1:
            return word
        if not re.fullmatch("[a-z]+", word):
            return word
        for guesses in _slips(word):
            if near := guesses & known:
                return near.pop() if len(near) == 1 and not is_english(word) else word
        return word

    repairs = {word: mended(word) for word in set(tokens.split())}
    return "".join(f"{repairs[word]} " for word in tokens.split())


def _slips(word: str) -> Iterator[set[str]]:
    """What may have been meant, the likeliest kind of slip first."""
    cuts = [(word[:index], word[index:]) for index in range(len(word) + 1)]
    yield {start + end[1] + end[0] + end[2:] for start, end in cuts if len(end) > 1}  # two letters swapped
    yield {start + end[1:] for start, end in cuts if start and start[-1] == end[:1]} | {
        start + letter + end for start, end in cuts for letter in ascii_lowercase
    }  # one doubled or missed
    if len(word) >= _SHORTEST_WRONG_KEY:
        # A wrong or stray letter. The first is kept, since a prefix can turn the meaning round.
        yield {start + letter + end[1:] for start, end in cuts[1:-1] for letter in ("", *ascii_lowercase)}
