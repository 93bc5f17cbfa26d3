"""Mending slips of the keyboard. A word of English, or what may be a name, is never changed into another."""

from __future__ import annotations

import re
from collections.abc import Iterator
from string import ascii_lowercase

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import CONTAINERS, commonness, is_english, known_words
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
    names = {*vocabulary.SHAPES, *vocabulary.KINDS, *CONTAINERS}
    names |= {f"{noun}{'es' if noun[-1] in 'sxh' else 's'}" for noun in names}
    known |= names
    defined = {word + end for pair in _DEFINED.findall(tokens) for word in pair if word for end in ("", "s", "es")}

    def mended(word: str) -> str:
        if word in known or word in defined or not _SHORTEST_TYPO <= len(word) <= max(map(len, known)) + 1:
            return word
        if not re.fullmatch("[a-z]+", word):
            return word
        swapped, miscounted, mistyped = _slips(word)
        # A thing's name is not guessed from three letters, nor from a wrong one: "CPU" is no cup, "Crocs" no cross.
        guesses = (swapped, miscounted, mistyped - names)
        near = next((found for kind in guesses if (found := kind & known)), set())
        if len(near) != 1 or is_english(word) or (near <= names and len(word) == _SHORTEST_TYPO):
            return word
        guess = near.pop()  # "aple" is likelier an apple than pale
        rivals = [other for other in (swapped | miscounted) - known if commonness(other) > commonness(guess)]
        return word if rivals else guess

    repairs = {word: mended(word) for word in set(tokens.split())}
    return "".join(f"{repairs[word]} " for word in tokens.split())


def _slips(word: str) -> Iterator[set[str]]:
    """What may have been meant, the likeliest kind of slip first."""
    cuts = [(word[:index], word[index:]) for index in range(len(word) + 1)]
    yield {start + end[1] + end[0] + end[2:] for start, end in cuts if len(end) > 1}  # two letters swapped
    yield {start + end[1:] for start, end in cuts if start and start[-1] == end[:1]} | {
        start + letter + end for start, end in cuts for letter in ascii_lowercase
    }  # one doubled or missed
    # A wrong or stray letter. The first is kept, since a prefix can turn the meaning round.
    inner = cuts[1:-1] if len(word) >= _SHORTEST_WRONG_KEY else []
    yield {start + letter + end[1:] for start, end in inner for letter in ("", *ascii_lowercase)}
