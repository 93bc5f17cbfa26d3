"""Everyday nouns, and which of them are synonyms or kinds of which."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from i2a_ros.perception.recognition.descriptions import words_of

_IRREGULAR = {"knives": "knife", "mice": "mouse", "leaves": "leaf", "loaves": "loaf", "scarves": "scarf"}
_IRREGULAR |= {"shelves": "shelf", "feet": "foot", "teeth": "tooth", "geese": "goose"}
_LINKS = frozenset({"of", "with", "for", "in", "on", "from", "to", "that", "which"})  # the head noun stands before one


class Nouns:
    """`things` are the names that an object can be given. Other names are their synonyms, or kinds."""

    def __init__(self, extra: Sequence[str] | Mapping[str, Sequence[str]] = ()) -> None:
        text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
        parted = [line.split(": ") for line in text.splitlines() if line and not line.startswith("#")]
        self._meanings: dict[str, set[str]] = defaultdict(set)
        self._words: set[str] = set()
        self._members: dict[str, list[str]] = defaultdict(list)
        for kind, members in parted:
            self._members[self._learn(kind.removeprefix("="))] += map(self._learn, members.split(", "))
        things = [name for members in self._members.values() for name in members if name not in self._members]
        things += [self._learn(kind[1:]) for kind, _ in parted if kind.startswith("=")]
        for kind, names in extra.items() if isinstance(extra, Mapping) else [("", extra)]:
            things += (added := [self._learn(name) for name in names])
            for head in self._meanings.get(words_of(self.singular(kind))) or [self._learn(kind)]:
                self._members[head] += added
        self.things = tuple(dict.fromkeys(things))

    def covered(self, name: str) -> set[str]:
        """The things that may be called so: "ball" covers "tennis ball". Empty for a name that is not listed."""
        found, waiting = set(), list(self._meanings.get(words_of(self.singular(name)), ()))
        while waiting:
            if (one := waiting.pop()) not in found:
                found.add(one)
                waiting += self._members.get(one, ())
        return found.intersection(self.things)

    def marks(self, name: str) -> NDArray[np.bool_]:
        """For each thing, whether the name covers it."""
        covered = self.covered(name)
        return np.array([thing in covered for thing in self.things])

    def is_abstract(self, name: str) -> bool:
        """Whether it is only a kind, as "fruit" is, which nothing is named as."""
        meanings = self._meanings.get(words_of(self.singular(name)))
        return bool(meanings and meanings.isdisjoint(self.things))

    def wider(self, things: set[str]) -> set[str]:
        """The other things that cover one of these."""
        return {kind for kind in self._members if kind in self.things and self.covered(kind) & things} - things

    def head(self, phrase: str) -> str:
        """The listed name of which the phrase is a kind: "bowl" of "wooden bowl with a lid". Empty if there is none."""
        words = phrase.split()
        words = words[: _end_of_head(words)]
        return next((name for start in range(len(words)) if self.covered(name := " ".join(words[start:]))), "")

    def singular(self, phrase: str) -> str:
        """With its head noun in the singular, if the list knows that word. "Glasses" stay glasses."""
        words = phrase.lower().split()
        if not words or words_of(phrase) in self._meanings:
            return phrase
        word = words[at := _end_of_head(words) - 1]
        forms = (_IRREGULAR.get(word), word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
        options = [" ".join([*words[:at], form, *words[at + 1 :]]) for form in forms if form in self._words]
        listed = [option for option in options if words_of(option) in self._meanings]
        return (listed or ([] if word in self._words else options) or [phrase])[0]

    def _learn(self, names: str) -> str:
        first, *_ = synonyms = [name.strip() for name in names.split("/")]
        for name in filter(words_of, synonyms):
            self._meanings[words_of(name)].add(first)
            self._words.update(words_of(name).split())
        return first


def _end_of_head(words: Sequence[str]) -> int:
    return next((index for index, word in enumerate(words) if index and word in _LINKS), len(words))
