"""Where a name begins and ends. Any words may be one, but for those that could say something else."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import takewhile

import pyparsing as pp

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import (
    CONTAINERS,
    MATERIALS,
    SOLIDS,
    canonical,
    is_container,
    is_english,
    is_reserved,
    lemmas,
    words,
)

_LONGEST = 7  # words in one description
_WORD = re.compile(r"(letters? [a-z]|'s|[a-z]+|\w+_\w*) ")
_SUFFIXES = words("colored coloured shaped sized patterned capital")
_NOUNS = frozenset({*vocabulary.SHAPES, *vocabulary.KINDS, *CONTAINERS}) - words(
    "round circular rectangular cylindrical triangular pentagonal hexagonal toy"
)
_ALSO_ADJECTIVES = words("square oblong")
# Words of the rules, and adjectives, that also name things: "the cap", but "cap it".
_ALSO_NOUNS = words(
    "can cap camera clock crown file mount plant screen stand stick fish ship pack cover tip level seat pointer scoop "
    "shuttle grip switch supply kit robot nest remote cleaner lighter toy orange lime olive rose cream charcoal glass "
    "paper marble stone wood foam rubber cardboard bolt tin tote vice game puzzle crisp accessory fitting wipe flop"
)
_ONLY_FIRST = words("extra hand table desk picture photo face work stock pop push twist set load chuck skipping action")
_ONLY_LAST = words("bit pick light")
_ONE_THING = words("scissors pliers tongs tweezers shears clippers glasses sunglasses goggles headphones earphones")
_BEGINS_NAME = re.compile(r"(?<![^ ])(?:the|an?|this|that|my|every|each|all|both|\d+|one|[a-z]+(?:est|most)|other) $")
_VERB_FOLLOWS = re.compile(
    r"(?:go|be|stay|remain|sit|come|move|get|rest|lie|live|stand|end|also|just|then|not|(?:you|i|we) (?:still )?see) "
)
_NEGATED = re.compile(f"(?:no[nt]|un)(?:{'|'.join(vocabulary.APPEARANCE)})s?")  # "nonred"
_OBJECT_FOLLOWS = re.compile(r"(?:it|them|the|everything|all) ")


@dataclass(frozen=True)
class Description:
    looks: tuple[str, ...]
    noun: str  # singular, and all of a name such as "bar of soap"; empty after adjectives alone
    plural: bool
    open_words: int  # how many of the words perception does not measure


class DescriptionWords(pp.Token):
    """The longest run of words that can be adjectives and then a name."""

    def parseImpl(self, instring: str, loc: int, do_actions: bool = True) -> tuple[int, list[Description]]:
        said: list[str] = []
        best = None
        end = loc
        begun = bool(_BEGINS_NAME.search(instring, max(loc - 20, 0), loc))
        while len(said) < _LONGEST and (match := _WORD.match(instring, end)):
            end = match.end()
            if not _may_follow(said, match[1], instring[end : end + 20], begun):
                break
            said.append(match[1])
            if description := _described(said, instring):
                best = end, [description]
        if best is None:
            raise pp.ParseException(instring, loc, "expected the name of an object", self)
        return best


def _is_measured(word: str) -> bool:
    return _is_shape(word) or word in _SUFFIXES or word in MATERIALS or vocabulary.is_appearance(word)


def _is_shape(word: str) -> bool:
    return vocabulary.singular(word, _NOUNS) in _NOUNS or bool(re.fullmatch("letters? .|[b-hj-z]", word))


def _also_noun(word: str) -> bool:
    return vocabulary.singular(word, _ALSO_NOUNS) in _ALSO_NOUNS


def _is_noun(word: str) -> bool:
    """Whether it can be one. A word that no dictionary has is a brand, a code or made up."""
    if _is_shape(word) or _also_noun(word) or word in _ONLY_LAST - {"light"}:
        return True
    parts = lemmas(word)
    return not _is_measured(word) and ("NOUN" in parts or not (parts or word.endswith(("ly", "most"))))


def _is_adjective(word: str) -> bool:
    """Whether it can describe a named thing, as in "hot sauce" and "frying pan". A comparison cannot."""
    parts = lemmas(word)
    if word.endswith("most"):
        return False
    return word in parts.get("ADJ", ()) or ("VERB" in parts and word.endswith(("ing", "ed")))


def _may_follow(said: list[str], word: str, rest: str, begun: bool) -> bool:
    if word in ("of", "'s"):
        return bool(said) and "of" not in said and _takes(said[-1], word)
    said = said[said.index("of") + 1 :] if "of" in said else said
    named = [one for one in said if _is_shape(one) or not _is_measured(one)]
    if (is_reserved(word) and not _is_measured(word)) or (said and word == "stick"):
        as_verb = (word == "can" and _VERB_FOLLOWS.match(rest)) or (said and _OBJECT_FOLLOWS.match(rest))
        listed = _also_noun(word) or word in (_ONLY_LAST if named else _ONLY_FIRST)
        if as_verb or not (listed and (begun or said or word == "can")) or any(map(_is_shape, said[-1:])):
            return False
    elif not (_is_measured(word) or _is_noun(word) or _is_adjective(word)) or _NEGATED.fullmatch(word):
        return False
    return not named or said[-1] == "'s" or _compounds(said[-1], word)


def _takes(before: str, word: str) -> bool:
    if word == "of":
        return (_is_noun(before) or before == "set") and before not in ("one", "ones")
    # "Rubik's cube" and "painter's tape" are names. "The apple's bowl" is the one that the apple is in.
    return not _is_measured(before) and ("NOUN" not in lemmas(before) or before.endswith(("er", "or", "chef")))


def _compounds(before: str, word: str) -> bool:
    """Whether a name goes on with this word."""
    if word in _SUFFIXES or (_is_measured(before) and (before in _ALSO_ADJECTIVES or not _is_shape(before))):
        return True
    if word in vocabulary.COLORS and not _is_measured(before) and lemmas(before) in ({}, {"NOUN": (before,)}):
        return True  # a brand or a kind comes before the colour: "Lego red brick"
    if _is_shape(before):  # "star block" and "dish soap", but "star tray" is an order
        if before != vocabulary.singular(before, _NOUNS) or before in ("one", "x"):
            return False
        if _is_shape(word):
            return len(before) == 1 or not is_container(vocabulary.singular(word, _NOUNS))
        if is_container(before) and before != "dish" and not re.fullmatch(".+ers?|(lid|bag|rack)s?", word):
            return False
    elif not _is_noun(before) or "ADJ" in lemmas(before) or before == "extra":
        # Only a name is judged as a whole. Of "the sturdy block", the block alone would be found.
        return (
            not _is_shape(word)
            or before.endswith("ing")
            or (_is_noun(before) and canonical(word) not in SOLIDS - {"bar"})
        )
    if _is_shape(word) or _also_noun(word) or word in _ONLY_LAST or "_" in word:
        return True
    return _is_noun(word) and is_english(word) and not lemmas(word).keys() & {"ADV", "ADJ"}


def _described(said: list[str], text: str) -> Description | None:
    if "of" in said:
        at = said.index("of")
        head, tail = _described(said[:at], text), said[at + 1 :]
        if not tail or all(_is_measured(word) and not _also_noun(word) for word in tail) or not _is_noun(tail[-1]):
            return None
        looks, noun, plural = (head.looks, head.noun, head.plural) if head else (tuple(said[: at - 1]), "set", False)
        return Description(looks, " ".join((noun, "of", *tail)), plural, len(tail))
    *before, last = said
    open_words = sum(not _is_measured(word) or word == "toy" for word in said)
    # "The orange" is a fruit, and so is "the small orange". "Dark orange" is a colour.
    shade = last in vocabulary.COLORS and any(word in vocabulary.TONES for word in before)
    if not (_is_noun(last) or (open_words and last in _ONLY_LAST)) or shade or last == "'s":
        return None if open_words or last in _SUFFIXES else Description(tuple(said), "", False, 0)
    if any(
        word.endswith("ing") and "VERB" in lemmas(word) and _is_noun(said[at]) for at, word in enumerate(before[1:])
    ):
        return None  # "fruit lacking stems"
    noun = _singular(last, text)
    looks = tuple(takewhile(_is_measured, before)) if open_words else tuple(before)
    if open_words and looks and _is_shape(looks[-1]):
        looks = looks[:-1]
    name = " ".join((*before[len(looks) :], noun)).replace(" 's", "'s")
    return Description(looks, name, noun != last, open_words)


def _singular(word: str, text: str) -> str:
    if _is_shape(word) or _also_noun(word):
        return vocabulary.singular(word, _NOUNS | _ALSO_NOUNS).replace("letters ", "letter ")
    nouns = lemmas(word).get("NOUN", ())
    if word in _ONE_THING or "_" in word:
        return word
    if nouns:
        return next(
            (noun for noun in nouns if noun != word and word.endswith("s")), word if word in nouns else nouns[0]
        )
    stem = re.sub(r"(?<=[sxz])es$|(?<=[cs]h)es$|(?<![su])s$", "", word)
    return stem if is_english(stem) or f" {stem} " in f" {text}" else word
