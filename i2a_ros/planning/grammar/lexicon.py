"""The grammar's words, and the small notation in which its rules spell them."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Any

import pyparsing as pp

from i2a_ros.core import vocabulary

if TYPE_CHECKING:
    from spellchecker import SpellChecker


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TABLE = "the (whole|entire)? (table top|tabletop|table|workspace|desk|bench|work surface)"
IMAGE = "the (camera ('s)?|top (down)?|overhead)? (image|picture|photo|view|screen)"
# What may be said of a thing without changing what is to be done with it.
REMARKS = (
    "(a bit|a little|slightly|rather|clearly)? (defective|faulty|broken|damaged|bad|scrap|a (reject|spare)|dirty|done|"
    "finished|ready|crooked|askew|misaligned|misplaced|lonely|in (the|my) way|in the wrong (places|spots|place|spot)|"
    "in each other 's (places|spots)|mixed up|at (the|a) (wrong|bad|funny) angle|out of place|surplus|"
    "my (favourite|favorite)|next|up next|(facing|pointing) the wrong way|"
    "too (far (to the)? (left|right|back|forward|up|down)|close (to the edge)?))"
)
CONTAINERS = words("bowl tray bin frame container box cup mug plate pan pallet")
SOLIDS = frozenset(vocabulary.SHAPES.values()) - CONTAINERS - {"ring"} | {"brick"}
MATERIALS = words(
    "wooden wood metal metallic plastic glass paper cardboard rubber ceramic steel foam stone granite marble shiny "
    "matte transparent rainbow paisley swirl tiled oval hollow stuffed"
)
# Any other word may be part of a name, so these are all that could turn its meaning round or hide a clause in it.
_NEVER_NAMES = words(
    # Conditions, negations and exceptions.
    "if unless until till til while whilst whenever whether because cause cos although though since so yet whereas "
    "provided providing assuming supposing nor neither never no non none nothing nobody nah without sans only even "
    "else otherwise instead excepting excepted excl exclude excluded barring omitting omit sparing avoid despite "
    "including incl versus vs unlike anti dont wont cant maybe perhaps stop cancel abort halt pause kidding joke jk "
    # Amounts.
    "twice thrice again times some several few many much more less fewer most least either pair pairs couple dozen "
    "dozens half rest thousand million triple trio duo quartet handful bunch number majority minority group lots "
    "loads plenty multiple various numerous certain qty pcs seventh ninth ii iii iv vi etc "
    # Pronouns and auxiliaries.
    "i me we us you he she him her his hers mine yours ours theirs they who whom whose what why how am be been being "
    "has have had does did may might must shall cannot something someone yourself itself themselves "
    # Places and times.
    "upside sideways upright aside away apart along across through toward towards against beyond outside among "
    "amongst amid amidst per via edge side end top bottom middle floor ground row line way somewhere anywhere nowhere "
    "everywhere wherever inner outer neighbour neighbor neighbours neighbors neighbouring neighboring surrounding "
    "counter mid midair today tomorrow tonight yesterday later soon during time minute minutes seconds hour hours "
    "noon midnight monday tuesday wednesday thursday friday saturday sunday "
    # What a camera cannot tell.
    "different wrong favourite favorite last previous latter usual proper appropriate suitable aforementioned said "
    "relevant random odd heavy lightweight fragile delicate expensive cheap valuable important dangerous safe unsafe "
    "useless useful unwanted wet ugly pretty"
)
_SURNAMES = frozenset({"blok"})  # in the dictionary, but far likelier a slip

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


def is_known(word: str) -> bool:
    return is_reserved(word) or word in known_words() | vocabulary.FILLERS or vocabulary.is_appearance(word)


def canonical(noun: str) -> str:
    """The shape or kind that the noun is a plain word for, or else the noun. Not every object is a toy."""
    return noun if noun == "toy" else vocabulary.SHAPES.get(noun) or vocabulary.KINDS.get(noun) or noun


def is_container(noun: str) -> bool:
    return canonical(noun) in CONTAINERS


@cache
def _dictionary() -> SpellChecker:
    from spellchecker import SpellChecker

    return SpellChecker()


def is_english(word: str) -> bool:
    return word in _NEVER_NAMES or bool(lemmas(word)) or (word in _dictionary() and word not in _SURNAMES)


def commonness(word: str) -> int:
    return _dictionary()[word]


def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """The word's base forms by part of speech: NOUN, VERB, ADJ, ADV, AUX."""
    from lemminflect import getAllLemmas

    return getAllLemmas(word)
