"""Where the words that describe an object end. Only words of appearance and names get in."""

from __future__ import annotations

import re
from dataclasses import dataclass

import pyparsing as pp

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import (
    ALSO_NOUNS,
    CONTAINERS,
    MATERIALS,
    is_container,
    is_english,
    is_reserved,
    lemmas,
)

_LONGEST = 7  # words in one description
_ARTICLES = ("the ", "a ", "this ", "that ", "my ", "every ", "each ")
_WORD = re.compile(r"(letters? [a-z]|[a-z]+) ")
_SUFFIXES = frozenset({"colored", "coloured", "shaped", "sized", "patterned", "capital"})
_NOUNS = frozenset({*vocabulary.SHAPES, *vocabulary.KINDS, *CONTAINERS}) - {
    "round", "circular", "rectangular", "cylindrical", "triangular", "pentagonal", "hexagonal",
}  # fmt: skip
_ALSO_ADJECTIVES = frozenset({"toy", "square", "oblong"})


@dataclass(frozen=True)
class Description:
    looks: tuple[str, ...]
    noun: str  # singular; empty after adjectives alone
    plural: bool
    open_words: int  # how many of the words perception does not measure


class DescriptionWords(pp.Token):
    """The longest run of words that can be adjectives and then a noun."""

    def parseImpl(self, instring: str, loc: int, do_actions: bool = True) -> tuple[int, list[Description]]:
        words: list[str] = []
        best = None
        end = loc
        after_article = instring.endswith(_ARTICLES, 0, loc)
        while len(words) < _LONGEST and (match := _WORD.match(instring, end)):
            if not _may_follow(words, match[1], after_article):
                break
            words.append(match[1])
            end = match.end()
            if description := _described(words):
                best = end, [description]
        if best is None:
            raise pp.ParseException(instring, loc, "expected the name of an object", self)
        return best


def _is_known(word: str) -> bool:
    return _is_noun(word) or vocabulary.is_appearance(word) or word in _SUFFIXES or word in MATERIALS


def _is_noun(word: str) -> bool:
    return vocabulary.singular(word, _NOUNS) in _NOUNS or bool(re.fullmatch("letters? .|[b-hj-z]", word))


def _may_follow(words: list[str], word: str, after_article: bool) -> bool:
    if not _is_known(word) and is_reserved(word) and not (after_article and word in ALSO_NOUNS):
        return False
    if not words:
        return True
    before = words[-1]
    if _is_noun(before) and before not in _ALSO_ADJECTIVES:  # "star block" and "star shaped", but not "block flat"
        compound = _is_noun(word) and not is_container(vocabulary.singular(word, _NOUNS))  # "star tray" is an order
        return before == vocabulary.singular(before, _NOUNS) != "one" and (compound or word in _SUFFIXES)
    if _is_known(before):
        return True
    # An unknown word before another must be a noun, as in "coffee mug": "heavy" or "broken" cannot be seen.
    parts = lemmas(before)
    return "ADJ" not in parts and ("NOUN" in parts or not parts) and not before.endswith(("ly", "ed", "est"))


def _described(words: list[str]) -> Description | None:
    *looks, last = words
    open_words = sum(not _is_known(word) for word in words)
    if _is_noun(last):
        noun = vocabulary.singular(last, _NOUNS).replace("letters ", "letter ")
        return Description(tuple(looks), noun, noun != last, open_words)
    if _is_known(last):
        return None if open_words or last in _SUFFIXES else Description(tuple(words), "", False, 0)
    parts = lemmas(last)
    after_noun = bool(looks) and (_is_noun(looks[-1]) or not _is_known(looks[-1]))
    if "NOUN" in parts and not (after_noun and parts.keys() & {"ADV", "ADJ"}):
        noun = last if last in parts["NOUN"] else parts["NOUN"][0]
    elif parts or last.endswith("ly") or (after_noun and not is_english(last)):
        return None
    else:  # a rare or made-up word
        noun = re.sub(r"(?<=[sxz])es$|(?<=[cs]h)es$|(?<![su])s$", "", last)
    return Description(tuple(looks), noun, noun != last, open_words)
