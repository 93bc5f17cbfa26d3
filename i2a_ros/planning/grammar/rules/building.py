"""Helpers with which the rules make the parts of a tree."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import pyparsing as pp

from i2a_ros.planning.grammar.tree import Chain, Clause, Link, Role, Thing, Verb, as_limit

_REMEMBERED = 1024  # places in a text, for each rule


class Remembered(pp.Token):
    """A rule that is tried once at each place, however many others begin with it. pyparsing's own cache is global."""

    def __init__(self, element: pp.ParserElement, name: str) -> None:
        super().__init__()
        self.set_name(name)

        @lru_cache(_REMEMBERED)
        def attempt(text: str, at: int) -> tuple[int, tuple[Any, ...]] | None:
            try:
                end, tokens = element._parse(text, at)
            except pp.ParseException:
                return None
            return end, tuple(tokens)

        self._attempt = attempt

    def parseImpl(self, instring: str, loc: int, do_actions: bool = True) -> tuple[int, list[Any]]:
        if found := self._attempt(instring, loc):
            return found[0], list(found[1])
        raise pp.ParseException(instring, loc, self.errmsg, self)


def quoting(element: pp.ParserElement) -> pp.ParserElement:
    """The same rule, whose `Thing` or `Link` knows the words that it came from."""

    def action(text: str, _: int, tokens: pp.ParseResults) -> list[Any]:
        start, (value,), end = tokens
        return [replace(value, said=text[start:end].strip(" ,:"))]

    return pp.Located(element).set_parse_action(action)


def made(element: pp.ParserElement, make: Any) -> pp.ParserElement:
    """A new rule that yields `make(tokens)`. The element itself, which others may share, stays as it is."""
    return pp.And([element]).set_parse_action(lambda tokens: [make(tokens)])


def such(element: pp.ParserElement, test: Any) -> pp.ParserElement:
    """A new rule that matches only if its first token passes the test."""
    return pp.And([element]).add_condition(lambda tokens: bool(test(tokens[0])))


def link(element: pp.ParserElement, role: Role, relation: str = "") -> pp.ParserElement:
    """A link from the element's tokens: things are its anchors, floats its numbers, strings its relation and word."""

    def make(tokens: pp.ParseResults) -> Link:
        words = [relation] * bool(relation) + [item for item in tokens if isinstance(item, str)]
        anchors = tuple(item for item in tokens if isinstance(item, Thing))
        numbers = tuple(item for item in tokens if isinstance(item, int | float))
        return Link(words[0], role, anchors, " ".join(words[1:]), numbers)

    return made(element, make)


def clause(verb: Verb, things: Iterable[Any], word: str = "") -> Clause:
    return Clause(verb, tuple(item if isinstance(item, Chain) else Chain(item) for item in things), word)


def with_goal(verb: Verb, things: Iterable[Any], links: Iterable[Link], more: Iterable[Chain] = ()) -> Clause:
    """For word orders that leave no doubt which phrase is the goal."""
    *others, last = (replace(one, links=tuple(map(as_limit, one.links))) for one in clause(verb, things).chains)
    goals = [replace(one, role="goal") if one.role == "either" and not at else one for at, one in enumerate(links)]
    return Clause(verb, (*others, replace(last, links=(*last.links, *goals)), *more))
