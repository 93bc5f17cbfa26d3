"""Expressions for the list of objects that fit a reference's words and limits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import SOLIDS, canonical, is_container
from i2a_ros.planning.grammar.past import RECEIVING
from i2a_ros.planning.grammar.tree import DIAGONALS, IT, SIDES, Link, Thing, Unclear
from i2a_ros.planning.grammar.writing.program import Value, joined, literal

if TYPE_CHECKING:
    from i2a_ros.planning.grammar.writing.references import Part, References

_RELATED = {
    **{name: name for name in (*SIDES, *DIAGONALS.values(), "in", "on", "under", "near")},
    "within": "on",
    "holds": "under",
}
_CALLS = {"picture": "picture", "click": "point", "place": "place"}
_CLEARLY = {"size": 0.002, "height": 0.003, "length": 0.003, "brightness": 0.03}  # more than the camera's error
_FURTHER = 1.5  # times the distance of the nearest
_AT = 0.03  # metres from given coordinates
_MIDDLE = 0.25  # share of the table's width and depth, on each side of its centre


def is_generic(thing: Thing) -> bool:
    return thing.kind == "words" and canonical(thing.noun) == "object"


def look(words: str) -> str:
    """The query for what is said to look so. "Lime" alone would be the fruit."""
    return literal(words + " object" * (words.split()[-1] in vocabulary.COLORS))


def is_positional(thing: Thing) -> bool:
    """Whether an earlier move may bring another object under this description."""
    return any(
        not link.earlier
        and (
            link.word in (*SIDES, "top", "bottom") or link.relation.startswith((*SIDES, "near", "far", "region", "mid"))
        )
        for link in thing.limits
    )


class Filters:
    def __init__(self, references: References) -> None:
        self._refs = references

    def handle(self, thing: Thing) -> str:
        return f"{_CALLS[thing.kind]}({literal(self._refs.text.names[thing.name])})"

    def query(self, thing: Thing) -> str:
        """The first argument of `find`; empty if the thing is any object at all."""
        if thing.kind in ("picture", "click"):
            return self.handle(thing)
        return self._words(thing)

    def pool(self, thing: Thing, part: Part, without: Sequence[Value]) -> str:
        talk = self._refs.talk
        # What a picture shows has been judged by its words there, and is matched by its looks.
        items, tests = "observe()" if self.is_pictured(thing) else self._described(thing), []
        for link in thing.limits:
            items, test = self._limit(items, link, thing)
            tests += [f"not ({test})" if link.negated else f"({test})" if " or " in test else test] if test else []
        contents = any(link.relation in ("in", "on", "within") and not link.negated for link in thing.limits)
        if is_generic(thing) and part != "anchor" and not (self._pictured(thing) or (contents and part == "subject")):
            tests.append("o.is_container" if part == "container" else "not o.is_container")
        if thing.other and not talk.mentioned:
            raise Unclear(f"it is not told what {thing.said!r} is other than")
        actions = self._refs.past.actions
        if thing.other and part == "subject" and talk.recalled and len(actions) > 1:
            # The runtime keeps only the last goal's objects. Those of the goals before it lie in or on something.
            if not all(step and step.goal and step.goal.relation in RECEIVING for step in actions[:-1]):
                raise Unclear(f"it cannot tell which objects {thing.said!r} leaves out")
            tests.append('not related("under", o)')
        if thing.other and part == "container" and self._refs.subject:
            tests.append(f'{self._refs.subject.name} not in related("in", o)')
        spent = talk.mentioned if thing.other else talk.moved if thing.amount == "any" and part == "subject" else []
        # A block is never the bowl that it goes into, and the program is shorter for not saying so.
        apart = [value for value in without if canonical(thing.noun) in SOLIDS and is_container(value.noun)]
        if excluded := [value for value in (*spent, *without) if value not in apart]:
            tests.append(f"o not in {joined(excluded)}")
        return _where(items, tests)

    def anchor(self, link: Link) -> Value:
        (thing,) = link.anchors
        if thing.kind == "pronoun" and thing.name == "it":
            talk, subject = self._refs.talk, self._refs.subject
            if link.role == "limit" and subject and (talk.recalled or talk.subjects in ([], [subject])):
                return subject  # "the bowl just below it"
            return self._refs.it_as_anchor(link)
        value = self._refs.bind(thing, "container" if link.relation == "in" else "anchor")
        if value.many and link.role == "limit" and link.relation not in ("in", "on", "within"):
            raise Unclear(f"{link.said!r} needs one object")
        return value

    def possible(self, thing: Thing) -> str:
        """A list that is empty only if the thing cannot be meant. It raises nothing and writes no line."""
        if thing.kind in ("pronoun", "place") or thing.noun in self._refs.talk.meanings:
            return "observe()"
        items = self._described(replace(thing, noun="object") if thing.noun in ("one", "", "rest") else thing)
        for link in thing.limits:
            if link.relation == "container":
                items = _where(items, ["not " * link.negated + "o.is_container"])
            elif link.relation in _RELATED and not (link.negated or link.earlier or _in_picture(link)):
                relation, anchors = literal(_RELATED[link.relation]), self.possible(link.anchors[0])
                if link.anchors[0].kind == "pronoun":
                    anchors = joined(self._refs.talk.mentioned)
                items = f"[o for a in {anchors} for o in related({relation}, a, {items})]"
        return items

    def _words(self, thing: Thing) -> str:
        noun = "object" if canonical(thing.noun) in ("", "object") else thing.noun
        words = " ".join(("the",) * (noun in vocabulary.COLORS) + (*thing.looks, noun))  # "orange" alone is a colour
        return "" if words == "object" else literal(self._refs.text.shown(words))

    def _described(self, thing: Thing) -> str:
        if thing.kind == "pronoun":
            return self._refs.pronoun(thing).items
        words = self._words(thing)
        if thing.kind == "words":
            items = f"find_all({words})" if words else "observe()"
        else:
            items = f"find_all({self.handle(thing)})"
            items = f"find_all({words}, {items})" if words else items
        if thing.colors:
            tests = " or ".join(f"o in find_all({look(color)})" for color in thing.colors)
            return f"[o for o in {items} if {tests}]"
        return items

    @staticmethod
    def is_pictured(thing: Thing) -> bool:
        shown = any((link.relation == "shown" or _in_picture(link)) and not link.negated for link in thing.limits)
        return shown and thing.kind == "words" and not (thing.many or thing.colors)

    @staticmethod
    def _pictured(thing: Thing) -> bool:
        """Whether it is picked out so that it may as well be a container."""
        by_looks = not thing.many and any(link.relation in ("shown", "like", "at") for link in thing.limits)
        return by_looks or any(link.relation in ("among", "is") and not link.negated for link in thing.limits)

    def _limit(self, items: str, link: Link, thing: Thing) -> tuple[str, str]:
        """The list after this limit, and a test on each of its items `o` that remains to be made."""
        relation = link.relation
        if link.earlier and relation not in _RELATED:
            raise Unclear(f"it cannot tell what held before in {link.said!r}")
        if relation == "shown" or _in_picture(link):
            return items, f"o in {self._in_scene(link, thing)}"
        if relation in _RELATED:
            return self._related(items, link, thing)
        match relation:
            case "table":
                return items, '(not related("under", o))' if link.negated else ""
            case "container":
                return items, "o.is_container"
            case "empty":
                filled = self._refs.talk.filled
                return items, 'not related("in", o)' + f" and o not in {joined(filled)}" * bool(filled)
            case "loose":
                return items, 'not related("under", o)'
            case "among" | "is":
                return items, f"o in {joined(self._exception(other, thing) for other in link.anchors)}"
            case "position":
                return items, " and ".join(f"abs(o.position[{i}] - {link.numbers[i]:g}) < {_AT}" for i in (0, 1))
            case "looks":
                looks = self._refs.text.shown(link.word).split("|")
                return items, " or ".join(f"o in find_all({look(words)})" for words in looks)
            case "at":
                return items, f"o in find_all({self.handle(link.anchors[0])})"
            case "except":
                return items, f"o not in {joined(self._exception(other, thing) for other in link.anchors)}"
            case "like":
                return items, self._like(link, thing)
            case "more" | "less":
                own, other = f"o.{link.word}", f"{self.anchor(link).name}.{link.word}"
                larger, smaller = (own, other) if relation == "more" else (other, own)
                return items, f"{larger} > {smaller} + {_CLEARLY[link.word]}"
            case "most" | "least" if link.negated and link.word in _CLEARLY:
                return items, f"o == {relation}({items}, {literal(link.word)})"
            case "region" | "side" | "most":
                return items, self.in_region(link.word)
            case "between":
                return items, self._between(link)
        raise Unclear(f"it cannot pick out an object by {link.said or thing.said!r}")

    def _related(self, items: str, link: Link, thing: Thing) -> tuple[str, str]:
        refs, relation = self._refs, literal(_RELATED[link.relation])
        (named,) = link.anchors
        # Of several bowls, "the star in the bowl" means the one that holds a star.
        one_of_several = thing.amount == "the" and link.relation in ("in", "on", "within") and not link.negated
        plain = named.kind == "words" and not (named.limits or named.other or link.earlier)
        any_one = not named.many and (named.amount == "any" or (one_of_several and plain))
        anchor = self.anchor(replace(link, anchors=(replace(named, amount="all", count=0),)) if any_one else link)
        if link.earlier:
            if anchor.many:
                raise Unclear(f"{link.said!r} needs one object")
            beside = "[:1]" if " its " in link.said else ""  # "at its west" is its neighbour
            return items, f"o in related({relation}, {refs.original(anchor)}, {refs.program.start()}){beside}"
        if anchor.many:
            return items, f"any(o in related({relation}, a) for a in {anchor.name})"
        if link.negated:
            return items, f"o in related({relation}, {anchor.name}) or o == {anchor.name}"
        adjacent = (
            "[:1]"
            if link.relation in SIDES
            and not thing.many
            and {"directly", "immediately", "immediate", "just", "straight"} & {*link.said.split()}
            else ""
        )
        if link.relation in ("in", "on", "within", "under", "holds"):  # these need the objects in between
            return items, f"o in related({relation}, {anchor.name})"
        here = refs.present(anchor, moving=False)
        found = f"related({relation}, {here}, {items}){adjacent}"
        if link.relation == "near" and thing.amount == "the" and not thing.many:  # not one that is clearly further
            apart = f"sum(({{}}.position[i] - {here}.position[i]) ** 2 for i in (0, 1))".format
            return f"[o for near in [{found}] for o in near if {apart('o')} < {_FURTHER**2:g} * {apart('near[0]')}]", ""
        return found, ""

    def _in_scene(self, link: Link, thing: Thing) -> str:
        picture, words = self.handle(link.anchors[0]), self._words(thing)
        if thing.many and link.relation != "shown":
            raise Unclear(f"{link.said!r} may mean inside that object, or shown in that picture")
        if thing.many:
            return f"match(find_all({words}, objects_in({picture})))" if words else f"match(objects_in({picture}))"
        return f"[find(find({words}, objects_in({picture})))]" if words else f"[find({picture})]"

    def _exception(self, other: Thing, thing: Thing) -> Value:
        if other.amount == "any" and other.said.startswith(("a ", "an ", "any ", "either ")):
            raise Unclear(f"{other.said!r} may leave out one of them, or all")
        borrows = other.kind == "words" and other.noun in ("one", "")
        return self._refs.aside(replace(other, noun=thing.noun) if borrows else other)

    def _like(self, link: Link, thing: Thing) -> str:
        refs = self._refs
        if (
            link.word == "all"
            and is_container(link.anchors[0].noun) != is_container(thing.noun)
            and link.anchors[0].kind == "words"
        ):
            link = replace(link, word="color")  # a cube can match a bowl in nothing else
        if link.anchors and link.anchors[0].kind == "picture" and link.word in ("all", "shape", "texture"):
            aspect = "" if link.word == "all" else f", by={literal(link.word)}"
            return f"o in find_all({self.handle(link.anchors[0])}{aspect})"
        named = link.anchors[0] if link.anchors else IT
        if link.word == "color" and named.kind == "words" and (named.amount == "any" or named.many):
            models = refs.aside(replace(named, amount="all", count=0))
            return f"any(o.color == a.color and o != a for a in {models.name})"
        model = refs.subject if named.kind == "pronoun" and (refs.subject or not link.anchors) else self.anchor(link)
        if model is None:
            raise Unclear(f"it is not told what {link.said or 'matching'!r} is compared with")
        if link.word == "color":
            return f"o.color == {model.name}.color" + f" and o != {model.name}" * (not link.negated)
        if link.word == "size":
            return f"abs(o.size - {model.name}.size) < {_CLEARLY['size']} and o != {model.name}"
        return f"o in find_all({model.name}, by={literal(link.word)})" + f" or o == {model.name}" * link.negated

    def in_region(self, region: str) -> str:
        workspace = self._refs.brief.cell.workspace
        if region == "middle":
            spans = [(high - low) * _MIDDLE for low, high in (workspace.x, workspace.y)]
            return " and ".join(f"abs(o.position[{i}] - {workspace.center[i]:g}) < {spans[i]:g}" for i in (0, 1))
        if not set(region.split()) <= SIDES.keys():
            raise Unclear(f"{region!r} may be about a stack or the camera's view")
        return " and ".join(
            f"o.position[{axis}] {'<' if sign < 0 else '>'} {workspace.center[axis]:g}"
            for axis, sign in (SIDES[side] for side in region.split())
        )

    def ends(self, link: Link, moving: bool, without: Sequence[Value] = ()) -> list[str]:
        """The two objects of "between ..."."""
        refs = self._refs
        if len(link.anchors) == 2 and not any(end.many for end in link.anchors):
            first, second = link.anchors
            return [
                refs.present(refs.bind(end), moving) for end in (replace(first, noun=first.noun or second.noun), second)
            ]
        if len(link.anchors) != 1 or not link.anchors[0].many:
            raise Unclear(f"{link.said!r} needs two objects")
        pair = refs.bind(replace(link.anchors[0], count=2), "anchor", without)
        return [f"only([now for now in observe() if now == {pair.name}[{index}]])" for index in (0, 1)]

    def _between(self, link: Link) -> str:
        """Well inside the circle that has the two as its diameter."""
        a, b = self.ends(link, moving=False)
        dot = f"sum((o.position[i] - {a}.position[i]) * (o.position[i] - {b}.position[i]) for i in (0, 1))"
        return f"o not in [{a}, {b}] and {dot} < 0"


def _in_picture(link: Link) -> bool:
    said = (link.relation == "in" and not link.said.startswith(("inside", "with"))) or link.said.startswith("from #")
    return said and link.anchors[0].kind == "picture"


def _where(items: str, tests: Sequence[str]) -> str:
    return f"[o for o in {items} if {' and '.join(tests)}]" if tests else items
