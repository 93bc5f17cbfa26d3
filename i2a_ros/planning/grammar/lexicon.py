"""The grammar's words, and the small notation in which its rules spell them."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Any

import pyparsing as pp

from i2a_ros.core import vocabulary

if TYPE_CHECKING:
    from spellchecker import SpellChecker

TABLE = "the (whole|entire)? (table top|tabletop|table|workspace|desk|bench|work surface)"
IMAGE = "the (camera ('s)?|top (down)?|overhead)? (image|picture|photo|view|screen)"
CONTAINERS = frozenset({"bowl", "tray", "bin", "frame", "container", "box", "cup", "mug", "plate", "pan", "pallet"})
SOLIDS = frozenset(vocabulary.SHAPES.values()) - CONTAINERS - {"ring"}
# Adjectives that a camera can judge, beyond those that perception measures. Any other is refused.
MATERIALS = frozenset(
    [
        "wooden",
        "wood",
        "metal",
        "metallic",
        "plastic",
        "glass",
        "paper",
        "cardboard",
        "rubber",
        "ceramic",
        "steel",
        "foam",
        "stone",
        "granite",
        "marble",
        "shiny",
        "matte",
        "transparent",
        "rainbow",
        "paisley",
        "swirl",
        "tiled",
        "oval",
        "hollow",
        "stuffed",
    ]
)
# Words that carry a meaning which no rule reads. They must never pass for part of an object's name.
_NEVER_NAMES = frozenset(
    [
        "if",
        "unless",
        "until",
        "while",
        "whenever",
        "whether",
        "because",
        "although",
        "though",
        "since",
        "so",
        "nor",
        "neither",
        "never",
        "no",
        "none",
        "nothing",
        "without",
        "only",
        "even",
        "else",
        "otherwise",
        "instead",
        "twice",
        "thrice",
        "again",
        "times",
        "some",
        "several",
        "few",
        "many",
        "much",
        "more",
        "less",
        "most",
        "least",
        "either",
        "i",
        "me",
        "we",
        "us",
        "you",
        "he",
        "she",
        "him",
        "her",
        "they",
        "who",
        "whom",
        "whose",
        "what",
        "why",
        "how",
        "am",
        "be",
        "been",
        "being",
        "has",
        "have",
        "had",
        "does",
        "did",
        "may",
        "might",
        "must",
        "shall",
        "cannot",
        "upside",
        "sideways",
        "upright",
        "aside",
        "away",
        "apart",
        "along",
        "across",
        "through",
        "toward",
        "towards",
        "against",
        "beyond",
        "outside",
        "among",
        "amongst",
        "per",
        "via",
        "today",
        "tomorrow",
        "tonight",
        "yesterday",
        "later",
        "soon",
        "edge",
        "side",
        "end",
        "top",
        "bottom",
        "middle",
        "floor",
        "ground",
        "row",
        "line",
        "pair",
        "couple",
        "dozen",
        "half",
        "rest",
        "way",
        "time",
        "minute",
        "seconds",
        "somewhere",
        "anywhere",
        "nowhere",
        "something",
        "yourself",
        "itself",
        "different",
        "wrong",
        "favourite",
        "favorite",
        "last",
        "previous",
    ]
)
_SURNAMES = frozenset({"blok"})  # in the dictionary, but far likelier a slip
# Words of the rules that name an object after an article: "the cap", but "cap it".
ALSO_NOUNS = frozenset({"can", "cap", "camera", "clock", "crown", "file", "mount", "plant", "screen", "stand", "stick"})

_SIGNS = {"N": r"\d+", "W": "[a-z]+", "#": r"#\d+", "$": r"\$\d+", "@": r"@\d+", "[": r"\(", "]": r"\)"}
_WORD = re.compile(r"[a-z]{2,}|\b[ai]\b")
_spelled: set[str] = set()  # every word that a rule mentions; filled as the rules are built


def pattern(phrases: str) -> str:
    """A regular expression over tokens that each end in a space, from one in which a word is one token.

    N is any whole number and W any word; #, $ and @ are any picture, click and place; [ and ] are round brackets.
    """
    return re.sub(r"('?[a-z]+|\d+|[NW,.:/#$@\[\]])| ", lambda match: _token(match[1]), phrases)


def _token(token: str | None) -> str:
    if token is None:
        return ""
    return f"(?:{_SIGNS.get(token) or re.escape(token)} )"


def say(phrases: str, value: Any = None) -> pp.ParserElement:
    """Matches such as "on (the)? top of|onto", the first that fits. Yields `value`, or nothing."""
    _spelled.update(_WORD.findall(phrases))
    element = pp.Regex(pattern(phrases))
    return element.suppress() if value is None else element.set_parse_action(lambda: [value])


def maybe(phrases: str) -> pp.ParserElement:
    return pp.Opt(say(phrases))


def choice(**phrases: str) -> pp.ParserElement:
    """Yields the name of the first entry that matches."""
    return pp.MatchFirst(say(words, name) for name, words in phrases.items())


def known_words() -> frozenset[str]:
    return frozenset(_spelled) | vocabulary.APPEARANCE | MATERIALS | CONTAINERS


def is_reserved(word: str) -> bool:
    if vocabulary.is_appearance(word) or word in CONTAINERS:
        return False
    return word in _spelled or word in _NEVER_NAMES


def canonical(noun: str) -> str:
    return vocabulary.SHAPES.get(noun) or vocabulary.KINDS.get(noun) or noun


def is_container(noun: str) -> bool:
    return canonical(noun) in CONTAINERS


@cache
def _dictionary() -> SpellChecker:
    from spellchecker import SpellChecker

    return SpellChecker()


def is_english(word: str) -> bool:
    return word in _NEVER_NAMES or bool(lemmas(word)) or (word in _dictionary() and word not in _SURNAMES)


def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """The word's base forms by part of speech: NOUN, VERB, ADJ, ADV, AUX."""
    from lemminflect import getAllLemmas

    return getAllLemmas(word)
