"""One spelling for each thing that people type in many: quotes, signs, contractions, lists and numbers."""

from __future__ import annotations

import re
import unicodedata

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import is_known, is_reserved
from i2a_ros.planning.grammar.tree import Unclear

_OF_A_SHAPE = "(?= (?:shape|one|thing|piece|object|block))"
_SHORT_FORMS = {
    "pls|plz|plse": "please",
    r"thx|thnx|tnx|thanx|(?:ty|ta)(?! \w)": "thanks",
    r"(?:(?<=can )|(?<=could )|(?<=would )|(?<=will )|(?<=thank ))(?:u|ya)": "you",
    "let'?s see(?! if| you)": "i want",
    "let'?s|let us": "please",
    "gimme": "i want",
    "(?:in )?the same (?:way|direction) as (?:the hands of )?a clock(?:'s hands)?": "clockwise",
    "(?:in )?the opposite (?:way|direction) (?:to|from|of) (?:the hands of )?a clock(?:'s hands)?": "anticlockwise",
    **{"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth", "5th": "fifth", "6th": "sixth"},
    "wanna": "want to",
    "gotta": "has to",
    "ontop": "on top",
    "infront": "in front",
    "inbetween": "in between",
    "cyl": "cylinder",
    "grn": "green",
    "rot": "rotate",
    "mid(?:dle)? sized?|medium sized?": "medium",
    "(?:anti|counter) ?clock ?wise|against the clock|widdershins": "anticlockwise",
    "clock wise": "clockwise",
    "em": "them",
    "da": "the",
    "guy|fella|fellow|thingy|thingie|thingamajig|doodad|workpiece": "thing",
    "guys|fellas|thingies|workpieces": "things",
    "love ?heart": "heart",
    "(?:with|that has) (?:five|5) points": "that is a star",
    "(?:with|that has) (?:three|3) (?:sides|corners)": "that is a triangle",
    f"(?:three|3) (?:sided|cornered|pointed){_OF_A_SHAPE}": "triangular",
    f"(?:five|5) point(?:ed)?(?: star|{_OF_A_SHAPE})": "star",
    f"(?:five|5) sided{_OF_A_SHAPE}": "pentagonal",
    f"(?:six|6) sided{_OF_A_SHAPE}": "hexagonal",
    r"i\.e(?=\.)": "meaning",
}
_SPELLINGS = (
    (r"[\u2018\u2019\u02bc`]", "'"),
    (r"\u2212|\u2013(?=\.?\d)", "-"),
    (r"(?i)([(\[=]|\d ?(?:[cm]?m)?,|\bby) *[-\u2013] +(?=\.?\d)", r"\1 -"),
    (r"[.!]*\?[.!?]*", "?"),
    (r"<[-=]+>|[\u2194\u21c4]", " swaps places with "),
    (r"[-=]*>|[\u2192\u21d2\u279c\u27a1]", " to "),
    (r"(?<!\S)-(?=(?:[xyXY]|pi|\u03c0)\b)", " minus "),
    (r"(?<![\w}])\+(?=[\d.]|[xyXY]\b)", " "),
    (r"(?<=\w)[-\u2010\u2011](?=[^\W\d])", " "),
    (r"(?i)\b(can)'?t\b|\b(do|is|are|does|should|must)n'?t\b", r"\1\2 not"),
    *((rf"(?i)\b(?:{short})\b", plain) for short, plain in _SHORT_FORMS.items()),
    (r"\bmeaning\.", "meaning"),
    (r"(?i)\b(approx|deg)\.(?= ?[a-z(,])", r"\1"),
    (r"(?i)\b(that|it|what|whatever|whichever|which|there|here|where|which one|everything)'s\b", r"\1 is"),
    (r"(?i)\b(that|what|there|where)s\b", r"\1 is"),
    (r"(?i)'s (?=(?:going|got|in|on|at|too|a|the|supposed|meant) )", " is "),
    (r"(?i)'d\b", " would"),
    (r"(?i)'ve\b", " have"),
    (r"(?i)'re\b", " are"),
    (r"(?i)(?<=\bi)'m\b", " am"),
    (r"(?i)\b(i|that)'ll\b", r"\1 will"),
    (r"(?m)(?:^|(?<=[.;:] ))\s*(?:\d\d?[.)]|[-*\u2022])\s+(?=[^\W\d])", " . "),  # the marks of a list
    (r"(?i)\bstep (?:\d\d?|one|two|three|four)\s*[:.,)-]", " . "),
    (r"(?:[\u2013\u2014]| --? |--)(?! *[-.]?\d)", " , "),  # before a number it may be a sign, and no rule reads it
    (r"--+", " - - "),
    (r"(?i)\b(left|right|top|bottom|front|back|rear|upper|lower) (most)\b", r"\1\2"),
    (r"(?i)\b(north|south) ?(east|west)(?:ern)?\b", r"\1 \2"),
    (r"\b((?i:the|" + "|".join(vocabulary.COLORS) + r")) ([AI])\b", r"\1 letter \2"),
    (r"[&+]", " and "),
    (r"\u03c0", " pi "),
    (r"\u2044", "/"),
    (r"[:;]-?\)|[\U0001f600-\U0001f60a\U0001f642\U0001f64f\U0001f44d\U0001f916\ufe0f]", " "),  # smiles and thanks
    (r"[\"\u201c\u201d\u201e\u00ab\u00bb\u200b\ufeff]|(?<!\w)'(?![sS]\b)|'(?!\w)", " "),
)
# "T-shirt", "A-113", "M8" and "9V", which the rest of this file would take apart.
_COMPOUND = re.compile(r"(?<![\w.-])(?:[A-Za-z]+-(?:[A-Za-z]+|\d+)|[A-Za-z]+\d[A-Za-z\d]*|\d+[A-LN-WYZ])(?![\w-]|\.\d)")
_TOKEN = re.compile(r"\w+_\w*|-?(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)|'s\b|[^\W\d]+(?:'(?!s\b)\w+)?|\S")
_MARKS = {";": ".", "!": ".", "=": ":", "\N{DEGREE SIGN}": "degrees", "[": "(", "]": ")"}

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: value for value, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_DIGIT, _TEEN, _TEN = ("|".join(list(NUMBERS)[span]) for span in (slice(1, 10), slice(0, 20), slice(20, None)))
_BELOW_100 = rf"(?:(?:{_TEN}) (?:(?:{_DIGIT}) )?|(?:{_TEEN}) )"
_NUMBER = re.compile(rf"\b(?:(?:(?:a|{_DIGIT}) )?hundred (?:(?:and )?{_BELOW_100})?|{_BELOW_100})")
_NUMBER_FORMS = (
    (r"\bone (?=and a half |point \d |80 )", "1 "),
    (r"(?<![\d.])1 80 ", "180 "),
    (r"(?<![\d.])(\d+) and a half ", r"\1.5 "),
    (r"(?<![\d.])(\d+) point (\d) ", r"\1.\2 "),
    (r"\bpairs? of (?=(?:\w+ )?(?:scissors|pliers|tongs|tweezers|shears|\w*glasses|goggles|\w+phones) )", ""),
    (r"\b(?:a|(the)) (?:couple|pair) of ", r"\1 2 "),
)


def without_numbering(text: str) -> str:
    """ "1. ... 2. ..." as sentences, also where they stand on one line."""
    if not re.search(r"(?:^|:)\s*\(?1[.)]\s", text):
        return text
    number, found = 0, 1
    while found:
        number += 1
        text, found = re.subn(rf"(?<!\S)\(?{number}[.)]\s", " . ", text, count=1)
    return text


def plain(text: str, names: dict[str, str]) -> str:
    """Tokens in lower case, each followed by a space. `names` gains the spelling of each compound that stays whole."""

    def whole(match: re.Match[str]) -> str:
        first, *others = parts = re.findall(r"[a-z]+|\d+", match[0].lower())
        if others[0].isdigit():
            name = first not in ("x", "y") and (len(first) == 1 or not is_known(first))
        else:
            closed = [part for part in parts if len(part) > 1 and (is_reserved(part) or part in NUMBERS)]
            name = first.isdigit() or (closed in ([], ["it"]) and not all(len(p) == 1 or is_known(p) for p in parts))
        if not name:
            return match[0]
        token = "_".join(parts)
        names[token] = match[0]
        return token

    text = re.sub(r"(\d*) ?([\u00bc-\u00be\u2150-\u215e])", _mixed_number, text)
    if raised := [char for char in text if unicodedata.category(char) == "No"]:
        raise Unclear(f"it cannot read the number {raised[0]!r}")
    text = unicodedata.normalize("NFKC", re.sub("[\u00ba\u02da]", "\N{DEGREE SIGN}", text))
    if sign := re.search(r"[#$@%]", text):
        raise Unclear(f"it cannot read the sign {sign[0]!r}")
    text = _COMPOUND.sub(whole, text.replace("_", " "))
    for spelling, usual in _SPELLINGS:
        text = re.sub(spelling, usual, text)
    for glued in re.finditer(r"(?<![\w.])[\d.]+([a-z]+)\b", text.lower()):
        if not (glued[1] == "m" or is_reserved(glued[1])):
            raise Unclear(f"it cannot read the number {glued[0]!r}")
    text = re.sub(r"\n(?=\s*[A-Z])", " . ", text)
    return "".join(f"{_MARKS.get(token, token)} " for token in _TOKEN.findall(text.lower()))


def _mixed_number(match: re.Match[str]) -> str:
    return (
        f" {int(match[1] or 0) + unicodedata.numeric(match[2]):.6g} "
        if match[1]
        else f" {unicodedata.normalize('NFKC', match[2])} "
    )


def with_digits(tokens: str) -> str:
    tokens = _NUMBER.sub(_digits, tokens)
    for form, number in _NUMBER_FORMS:
        tokens = re.sub(form, number, tokens)
    return "".join(f"{token} " for token in tokens.split())


def _digits(match: re.Match[str]) -> str:
    if match[0] == "one ":  # also a pronoun
        return match[0]
    total = 0
    for word in match[0].split():
        total = max(total, 1) * 100 if word == "hundred" else total + NUMBERS.get(word, 0)
    return f"{total} "
