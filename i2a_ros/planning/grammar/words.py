"""From typed text to plain tokens: case, quotes, numbers, courtesies, names and typos."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from string import ascii_lowercase

from i2a_ros.core import vocabulary
from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.runs import PLACEHOLDER, Brief
from i2a_ros.planning.grammar.lessons import with_lessons
from i2a_ros.planning.grammar.lexicon import is_english, is_reserved, known_words, lemmas, pattern
from i2a_ros.planning.grammar.tree import Unclear

_SPELLINGS = (
    (r"[\u2018\u2019\u02bc`]", "'"),
    (r"\u2212|\u2013(?=\d)", "-"),
    (r"(?<=\w)[-\u2010\u2011](?=[^\W\d])|_", " "),
    (r"(?i)\b(can)'?t\b|\b(do|is|are|does)n'?t\b", r"\1\2 not"),
    (r"(?i)\blet'?s\b", "please"),
    (r"(?i)\b(that|it|what|whatever|which|there|here|everything)'s\b", r"\1 is"),
    (r"(?i)\b(whatever|what|all that) is(?= (?:in|inside|on|left of|next to)\b)", "everything that is"),
    (r"(?i)\bthe contents of\b", "everything from"),
    (r"(?i)'d\b", " would"),
    (r"(?i)'ve\b", " have"),
    (r"(?i)'re\b", " are"),
    (r"(?m)(?:^|(?<=[.;:] ))\s*(?:\d\d?[.)]|[-*\u2022])\s+(?=[^\W\d])", " . "),  # the marks of a list
    (r"(?i)\bstep \d\d?\s*[:.,]", " . "),
    (r"[\u2013\u2014]| - ", " , "),
    (r"(?i)\b(?:(left|right|top|bottom|front|back|rear|upper|lower) (most)|(anti|counter) (clockwise))\b", r"\1\2\3\4"),
    (r"(?i)\bmid(?:dle)? sized?\b", "medium"),
    (r"\b((?i:the|" + "|".join(vocabulary.COLORS) + r")) ([AI])\b", r"\1 letter \2"),
    (r"&", " and "),
    (r"[\"\u201c\u201d\u201e\u00ab\u00bb\u200b\ufeff]|(?<!\w)'|'(?!\w)", " "),
)
_TOKEN = re.compile(r"-?(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)|[^\W\d]+(?:'\w+)?|\S")
_MARKS = {";": ".", "!": ".", "?": ".", "\N{DEGREE SIGN}": "degrees", "[": "(", "]": ")"}
_COURTESIES = re.compile(
    "(?<![^ ])(?:"
    + pattern(
        "(please|pls|plz|kindly|thanks (a lot)?|thank you (very much)?|cheers|for me)|"
        "if you (can|could|would|do not mind) (?=,|.|please)|"
        "(could|can|would|will) (you|we) (please)? (mind|be able to|be so kind as to)?|"
        "i (would like|would love|want|need) (for)? you to|i (would like|want|need) to (?!see|have)|you (need to|should|have to|must)|"
        "(go ahead|be so kind) and|your (task|job) is to|the (task|goal) is to|"
        "(hey|hi|hello|ok|okay|alright) (there)? (,)? (robot)?"
    )
    + ")|^robot "
)
_BEFORE_INFLECTED_VERB = re.compile(
    pattern("((after|before|once|when|by) (you (have)?|having)?|mind)") + r"(?P<verb>[a-z]+) "
)
_DEFINED = re.compile(
    r"(?:\b(?:is|shows) an?|\b(?:called|named)(?: an?)?|\bcall [^.,]*?) (\w+) (?=[#$.,]|and |then )"
    r"|\b(\w+) (?=means |i mean |is (?:an?|the|this|[#$])|looks like )"
)
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = {word: value for value, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())} | {
    word: 10 * value for value, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)
}
_DIGIT, _TEEN, _TEN = ("|".join(list(_NUMBERS)[span]) for span in (slice(1, 10), slice(0, 20), slice(20, None)))
_BELOW_100 = rf"(?:(?:{_TEN}) (?:(?:{_DIGIT}) )?|(?:{_TEEN}) )"
_NUMBER = re.compile(rf"\b(?:(?:(?:a|{_DIGIT}) )?hundred (?:(?:and )?{_BELOW_100})?|{_BELOW_100})")
_POINTING = ("here", "there", "this", "that", "it")
_SHORTEST_TYPO = 3  # letters
_SHORTEST_WRONG_KEY = 5  # letters; a shorter word with a wrong letter is as likely a made-up name


@dataclass(frozen=True)
class Text:
    """Tokens, each followed by a space. "#0", "$1" and "@2" stand for a picture, a click and a place.

    "%3" stands for a word that was taught by examples, and its name is an expression.
    """

    tokens: str
    names: Mapping[str, str]

    def shown(self, tokens: str) -> str:
        def name(token: str) -> str:
            return (
                token
                if token not in self.names
                else self.names[token]
                if token[0] == "@"
                else f"{{{self.names[token]}}}"
            )

        return re.sub(r"[#$@]\d+", lambda match: name(match[0]), re.sub(r"%\d+", "(as shown)", tokens))


def read(brief: Brief) -> Text:
    names: dict[str, str] = {}

    def token(mark: str, name: str) -> str:
        new = f"{mark}{len(names)}"
        names[new] = name
        return new + " "

    tokens = ""
    for index, part in enumerate(PLACEHOLDER.split(brief.request.instruction)):
        tokens += token(_mark(part, brief), part) if index % 2 else _plain(part)
    tokens = with_lessons(tokens + ". ", names)
    for word in _POINTING:  # a click called "here" needs no braces
        if word in brief.request.points and word not in names.values():
            tokens = re.sub(rf"\b{word} (?!is |are )", token("$", word), tokens, count=1)
    for name in sorted(brief.cell.places, key=len, reverse=True):
        words = _plain(name)
        if words and not is_reserved(words.strip()):
            tokens = re.sub(rf"\b(the|to|in|into|on|onto|at) {re.escape(words)}", rf"\1 {token('@', name)}", tokens)
    tokens = _BEFORE_INFLECTED_VERB.sub(_base_verb, _repaired(tokens))
    return Text(_NUMBER.sub(_digits, _COURTESIES.sub("", tokens)), names)


def _mark(name: str, brief: Brief) -> str:
    kinds = {"#": brief.request.pictures, "$": brief.request.points, "@": brief.cell.places}
    for mark, known in kinds.items():
        if name in known:
            return mark
    hint = suggest(name, [known for kind in kinds.values() for known in kind])
    raise BadInput(f"The instruction names {{{name}}}, but no picture or click has that name. {hint}")


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", re.sub("[\u00ba\u02da]", "\N{DEGREE SIGN}", text))
    if sign := re.search(r"[#$@]", text):
        raise Unclear(f"it cannot read the sign {sign[0]!r}")
    for spelling, plain in _SPELLINGS:
        text = re.sub(spelling, plain, text)
    text = re.sub(r"\n(?=\s*[A-Z])", " . ", text)
    return "".join(f"{_MARKS.get(token, token)} " for token in _TOKEN.findall(text.lower()))


def _digits(match: re.Match[str]) -> str:
    if match[0] == "one ":  # also a pronoun
        return match[0]
    total = 0
    for word in match[0].split():
        total = max(total, 1) * 100 if word == "hundred" else total + _NUMBERS.get(word, 0)
    return f"{total} "


def _base_verb(match: re.Match[str]) -> str:
    word = match["verb"]
    if word in ("done", "finished", "left") or not word.endswith(("ing", "ed", "en", "lt", "id")):
        return match[0]
    if vocabulary.is_appearance(word):
        return match[0]
    base = lemmas(word).get("VERB", (word,))[0]
    return match[0].removesuffix(f"{word} ") + f"{base if base in known_words() else word} "


def _repaired(tokens: str) -> str:
    """Mend only what is no English word, and only if one known word is the likeliest."""
    known = known_words() | _NUMBERS.keys() | {"please", "thanks", "thank", "could", "would", "hundred", "not"}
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
    """What may have been meant: first by a swapped, doubled or missed letter, then by a wrong or stray one."""
    cuts = [(word[:index], word[index:]) for index in range(len(word) + 1)]
    yield (
        {start + end[1] + end[0] + end[2:] for start, end in cuts if len(end) > 1}
        | {start + end[1:] for start, end in cuts if start and start[-1] == end[:1]}
        | {start + letter + end for start, end in cuts for letter in ascii_lowercase}
    )
    if len(word) >= _SHORTEST_WRONG_KEY:
        # The first letter is kept, since a prefix can turn the meaning round.
        yield {start + letter + end[1:] for start, end in cuts[1:-1] for letter in ("", *ascii_lowercase)}
