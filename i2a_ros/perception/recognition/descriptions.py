"""Reading a phrase such as "small red and white striped block"."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from i2a_ros.core import vocabulary
from i2a_ros.core.errors import NotFound

_WORD = re.compile(r"(?:middle|mid)-sized|[^\W_]+")
_PLURAL_LETTER = re.compile(r"\b([A-Za-z])['\N{RIGHT SINGLE QUOTATION MARK}]s\b|\b([A-Z])s\b")
_APOSTROPHE = re.compile(r"['\N{RIGHT SINGLE QUOTATION MARK}]")
_ARTICLES = ("the", "a", "an")
_GENERIC = frozenset({"block", "object"})  # beside another shape they only say that it is a thing


@dataclass(frozen=True)
class Description:
    colors: tuple[str, ...] = ()
    tones: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    sizes: tuple[str, ...] = ()
    shapes: tuple[str, ...] = ()  # names of shapes and of kinds; all must hold
    taught: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()  # the words that nothing measures
    said: tuple[str, ...] = ()  # all words, in lower case, without a leading article and what is taught


def words_of(text: str) -> str:
    """The form in which a taught name is kept: "Soup_Can" is "soup can"."""
    return " ".join(_WORD.findall(_APOSTROPHE.sub("", text.lower())))


def is_measurable(text: str) -> bool:
    return bool(words_of(text)) and not describe(text).unknown


def describe(text: str, taught: Collection[str] = (), everyday: bool = False) -> Description:
    """`everyday` says that the table holds more than plain figures, so that a bare "orange" is the fruit."""
    typed = _WORD.findall(_APOSTROPHE.sub("", _PLURAL_LETTER.sub(r"\1\2", text)))
    if not typed:
        raise NotFound(f'{text!r} describes nothing. Name a colour or a shape, such as "red block".')
    names, words, letters, said, index = [], [], [], [], 0
    while index < len(typed):
        if name := _taught_at(typed[index:], taught):
            names.append(name)
        elif _is_letter(typed, index):
            letters.append(f"letter {typed[index].upper()}")
        elif typed[index].lower() not in vocabulary.FILLERS:
            words.append(vocabulary.singular(typed[index]))
        if not name and (index or len(typed) == 1 or typed[0].lower() not in _ARTICLES):
            said.append(typed[index].lower())
        index += len(name.split()) if name else 1

    def of(table: Mapping[str, str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(table[word] for word in words if word in table))

    unknown = tuple(word for word in words if word not in vocabulary.APPEARANCE)
    if not names and said and _is_named_after(said[-1], bare=len(typed) == 1 and not everyday, before=words[:-1]):
        unknown, words = (*unknown, words[-1]), words[:-1]
    shapes = (*letters, *of(vocabulary.SHAPES), *of(vocabulary.KINDS))
    if {"square", "cube"}.isdisjoint(words) and (names or unknown or set(shapes) - _GENERIC):
        shapes = tuple(shape for shape in shapes if shape not in _GENERIC)
    tables = (vocabulary.COLORS, vocabulary.TONES, vocabulary.PATTERNS, vocabulary.SIZES)
    colors, tones, patterns, sizes = map(of, tables)
    return Description(colors, tones, patterns, sizes, shapes, tuple(names), unknown, tuple(said))


def _is_named_after(last: str, bare: bool, before: Sequence[str]) -> bool:
    """Whether a phrase ends in the thing that a colour is named after: "lime", "the orange", but not "orange"."""
    word = vocabulary.singular(last)
    as_color = {*vocabulary.SHAPES, *vocabulary.KINDS, *vocabulary.TONES} & {*before}  # "block, lime", "dark orange"
    return word in vocabulary.NAMESAKES and not as_color and not (bare and last in vocabulary.COLORS.values())


def _taught_at(words: list[str], taught: Collection[str]) -> str:
    for count in range(min(len(words), 6), 0, -1):
        name = vocabulary.singular(" ".join(words[:count]), frozenset(taught))
        if name in taught:
            return name
    return ""


def _is_letter(words: list[str], index: int) -> bool:
    word = words[index]
    if not re.fullmatch("[A-Za-z]", word):
        return False
    before, after = " ".join(words[index - 1 : index]).lower(), " ".join(words[index + 1 : index + 2]).lower()
    if word.lower() != "a" or before in ("letter", "letters", "capital") or after in ("", "shaped", "shape"):
        return True
    return word == "A" and index > 0 and not "".join(words).isupper()
