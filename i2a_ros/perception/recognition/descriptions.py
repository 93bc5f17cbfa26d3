"""Reading a phrase such as "small red and white striped block"."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from i2a_ros.core import vocabulary
from i2a_ros.core.errors import NotFound

_WORD = re.compile(r"(?:middle|mid)-sized|[^\W_]+")
_PLURAL_LETTER = re.compile(r"\b([A-Za-z])['\N{RIGHT SINGLE QUOTATION MARK}]s\b|\b([A-Z])s\b")
_GENERIC = frozenset({"block", "object"})  # beside another shape they only say that it is a thing


@dataclass(frozen=True)
class Description:
    colors: tuple[str, ...] = ()
    tones: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    sizes: tuple[str, ...] = ()
    shapes: tuple[str, ...] = ()  # names of shapes and of kinds; all must hold
    taught: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()


def words_of(text: str) -> str:
    """The form in which a taught name is kept: "Soup_Can" is "soup can"."""
    return " ".join(_WORD.findall(text.lower()))


def is_measurable(text: str) -> bool:
    return bool(words_of(text)) and not describe(text).unknown


def unmeasured(text: str, description: Description) -> str:
    """The words that are left for CLIP: "small red wooden block" is "wooden block"."""
    dropped = {*vocabulary.COLORS, *vocabulary.TONES, *vocabulary.PATTERNS, *vocabulary.SIZES, *vocabulary.FILLERS}
    dropped.update(*(name.split() for name in description.taught))
    return " ".join(word for word in words_of(text).split() if vocabulary.singular(word) not in dropped) or text


def describe(text: str, taught: Collection[str] = ()) -> Description:
    typed = _WORD.findall(_PLURAL_LETTER.sub(r"\1\2", text))
    if not typed:
        raise NotFound(f'{text!r} describes nothing. Name a colour or a shape, such as "red block".')
    names, words, letters, index = [], [], [], 0
    while index < len(typed):
        if name := _taught_at(typed[index:], taught):
            names.append(name)
        elif _is_letter(typed, index):
            letters.append(f"letter {typed[index].upper()}")
        elif typed[index].lower() not in vocabulary.FILLERS:
            words.append(vocabulary.singular(typed[index]))
        index += len(name.split()) if name else 1

    def of(table: Mapping[str, str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(table[word] for word in words if word in table))

    unknown = tuple(word for word in words if word not in vocabulary.APPEARANCE)
    shapes = (*letters, *of(vocabulary.SHAPES), *of(vocabulary.KINDS))
    if {"square", "cube"}.isdisjoint(words) and (names or unknown or set(shapes) - _GENERIC):
        shapes = tuple(shape for shape in shapes if shape not in _GENERIC)
    tables = (vocabulary.COLORS, vocabulary.TONES, vocabulary.PATTERNS, vocabulary.SIZES)
    colors, tones, patterns, sizes = map(of, tables)
    return Description(colors, tones, patterns, sizes, shapes, tuple(names), unknown)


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
