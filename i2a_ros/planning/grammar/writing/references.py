"""From a reference to the lines that find its objects."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from i2a_ros.core import vocabulary
from i2a_ros.core.runs import Brief
from i2a_ros.planning.grammar.lexicon import canonical, is_container
from i2a_ros.planning.grammar.past import Past
from i2a_ros.planning.grammar.text.words import Text
from i2a_ros.planning.grammar.tree import Link, Thing, Unclear
from i2a_ros.planning.grammar.writing.filters import Filters, is_generic, is_positional, look
from i2a_ros.planning.grammar.writing.program import Program, Talk, Value, joined, literal
from i2a_ros.planning.grammar.writing.rankings import ranked, ranks

# What is moved, what receives it, or any other object that is mentioned.
Part = Literal["subject", "container", "anchor"]


class References:
    def __init__(self, program: Program, text: Text, brief: Brief, past: Past) -> None:
        self.program, self.text, self.brief, self.past = program, text, brief, past
        self.talk = Talk()
        self.subject: Value | None = None  # what "the nearest bowl" and "the same colour" are measured from
        self.alone = True  # the step is the only one of its clause
        self.followed = False  # another clause comes after it
        self.filters = Filters(self)

    def remember(self, value: Value) -> Thing:
        """A reference that stands for a variable."""
        self.talk.meanings[f"={value.name}"] = value
        return Thing(noun=f"={value.name}")

    def bind(self, thing: Thing, part: Part = "anchor", without: Sequence[Value] = ()) -> Value:
        """Write the lines that look the thing up, and that refuse if it is not there."""
        thing = self.spelled_out(thing, part)
        named = self.talk.meanings.get(thing.noun)
        if isinstance(named, Value) and not (thing.looks or thing.limits):
            return named
        if thing.kind == "pronoun" and not thing.limits:
            return self.pronoun(thing)
        if earlier := self._mentioned_before(thing):
            return earlier
        expression = self.expression(thing, part, without)
        key = (expression, self.program.moves_done)
        value = self.talk.looked_up.get(key) or self.program.bind(expression, thing, thing.many)
        self.talk.looked_up[key] = value
        said = self.text.shown(thing.said)
        if thing.count and thing.many:
            self.program.refuse_if(
                f"len({value.name}) != {thing.count}", f"The number of objects does not fit {said!r}."
            )
        elif thing.many:
            self.program.refuse_if(f"not {value.name}", f"I see nothing that fits {said!r}.")
        for color in thing.colors:
            self.program.refuse_if(
                f"not find_all({look(color)}, {value.items})", f"I see nothing {color} that fits {said!r}."
            )
        if part == "subject" and is_positional(thing) and (moved := self.moved_earlier()):
            self.program.refuse_if(
                f"any(o in {joined(moved)} for o in {value.items})",
                f"{said!r} would mean an object that was just moved there. Name it in another way.",
            )
        self.talk.mentioned.append(value)
        return value

    def aside(self, thing: Thing) -> Value:
        """Like `bind`, for a thing that only narrows another: "it" and "the other" pass it over."""
        talk = self.talk
        nouns, mentioned = list(talk.nouns), list(talk.mentioned)
        if thing.many and not thing.count and thing.kind != "pronoun":  # there need be none of them
            value = self.program.bind(self.expression(self.spelled_out(thing, "anchor"), "anchor"), thing, True)
        else:
            value = self.bind(thing)
        talk.nouns, talk.mentioned = nouns, mentioned
        return value

    def _mentioned_before(self, thing: Thing) -> Value | None:
        """After "the red bowl", and no other bowl, "the bowl" is that one."""
        if thing != Thing(noun=thing.noun) or thing.noun in ("", "object"):
            return None
        if thing.said.startswith(("that ", "the same ")):
            recalled = [value for value in self.talk.recalled if not value.many and value.noun == thing.noun]
            if len(recalled) == 1:
                return recalled[0]
        fitting = {
            expression: value
            for (expression, _), value in self.talk.looked_up.items()
            if not value.many
            and value in self.talk.mentioned
            and value != self.subject
            and (value.noun == thing.noun or canonical(value.noun) == canonical(thing.noun) != "object")
        }
        return next(iter(fitting.values())) if len(fitting) == 1 else None

    def expression(self, thing: Thing, part: Part, without: Sequence[Value] = ()) -> str:
        """One object, or a list if the thing is many."""
        rankings = [link for link in thing.limits if ranks(link, thing)]
        if len(rankings) > 1:
            raise Unclear(f"it cannot tell which comparison comes first in {thing.said!r}")
        others = tuple(link for link in thing.limits if link not in rankings or " " in link.word)
        pool = self.filters.pool(replace(thing, limits=others), part, without)
        phrases = [thing.said, *(link.said for link in others if link.said not in thing.said)]
        said = self.text.shown(" ".join(phrases)).removeprefix("the ").removeprefix("a ")
        if rankings:
            return ranked(self, pool, thing, rankings[0], said)
        if thing.amount == "any":
            return f"{pool}[:{thing.count}]" if thing.many else f"only({pool}[:1], {literal(said)})"
        if thing.many:
            return pool
        # `find` weighs how well each fits, where `only` would call two rough fits ambiguous.
        if (query := self.filters.query(thing)) and not thing.other:
            if pool == f"find_all({query})":
                return f"find({query})"
            if is_generic(thing) and not (thing.colors or self.filters.is_pictured(thing)):
                return f"find({query}, {self.filters.pool(replace(thing, looks=(), limits=others), part, without)})"
        return f"only({pool}, {literal(said)})"

    def spelled_out(self, thing: Thing, part: Part) -> Thing:
        """The thing with a defined word, or "one", replaced by what it stands for."""
        talk = self.talk
        talk.unused_words.discard(thing.noun)
        if thing.kind == "place":  # a place's name may also be an object's
            return replace(thing, kind="words", name="", noun=self.text.names[thing.name])
        if isinstance(meaning := talk.meanings.get(thing.noun), Thing):
            looks = (*thing.looks, *meaning.looks)
            thing = replace(thing, noun=meaning.noun, looks=looks).limited(*meaning.limits)
        if thing.kind != "words":
            return thing
        if thing.noun == "rest":
            return self._the_rest(thing)
        if (
            is_generic(thing)
            and not thing.looks
            and [(link.relation, link.word) for link in thing.limits] == [("like", "all")]
        ):
            (model,) = thing.limits[0].anchors
            if model.kind == "picture" and not thing.many and not thing.limits[0].negated:
                return replace(thing, kind="picture", name=model.name, noun="", limits=())
        group = {one.noun for link in thing.limits if link.relation == "among" for one in link.anchors}
        if thing.noun in ("one", "") and group:  # "the smallest of the cubes" is a cube
            shared = len(group) == 1 and group.isdisjoint({"", "one", *talk.meanings})
            thing = replace(thing, noun=group.pop() if shared else "object")
        if thing.noun in ("one", ""):
            # After "the small red block", "the large one" is red too.
            colorless = part != "container" and not thing.many and vocabulary.COLORS.keys().isdisjoint(thing.looks)
            return replace(thing, noun=self._borrowed_noun(part), looks=thing.looks + talk.shared_colors * colorless)
        if part == "subject":
            one_of_several = (
                thing.limits or thing.amount == "any" or not vocabulary.SIZES.keys().isdisjoint(thing.looks)
            )
            talk.shared_colors = tuple(word for word in thing.looks if word in vocabulary.COLORS and one_of_several)
        if not is_generic(thing) and thing.noun not in talk.meanings:
            talk.nouns.append(thing.noun)
        return thing

    def pronoun(self, thing: Thing) -> Value:
        talk = self.talk
        if thing.name == "them":
            values = talk.clause_subjects
            if len(values) == 1 and not values[0].many:
                values = list(dict.fromkeys(talk.moved))
            if len(values) == 1 and not values[0].many:
                values = []
        else:
            values = talk.subjects
            if thing.name == "it" and not talk.held and (len(values) > 1 or any(value.many for value in values)):
                values = []
        if not values:
            raise Unclear(f"it cannot tell what {thing.said!r} refers to")
        value = values[0] if len(values) == 1 else self.program.bind(joined(values), Thing(), many=True)
        if value in talk.recalled and value.many and len(self.past.actions) > 1 and not self.past.asked:
            self.program.refuse_if(f"len({value.name}) < 2", f"Say which objects {thing.said!r} are.")
        if thing.count:
            self.program.refuse_if(f"len({value.items}) != {thing.count}", f"{thing.said!r} needs two objects.")
        return value if len(values) == 1 else replace(value, seen_at=-1)

    def it_as_anchor(self, link: Link) -> Value:
        """After "put X in Y", "it" as a landmark may be X or Y."""
        talk = self.talk
        moved = talk.subjects[0] if len(talk.subjects) == 1 and not talk.subjects[0].many else None
        target, before = talk.target, talk.goal.relation if talk.goal else "within"
        if target is None and talk.recalled:
            if talk.goal and talk.goal.anchors:  # a named place, or where the last turn did not get to
                raise Unclear(f"it cannot tell what {link.said!r} refers to")
            return self.pronoun(link.anchors[0])
        if target is None and link.relation == "in" and talk.mentioned:
            return self._the_container(talk.mentioned)
        if target is None:
            return self.pronoun(link.anchors[0])
        if target.many:
            raise Unclear(f"{link.said!r} may be about several objects")
        if moved is None or moved == self.subject:
            return target
        if link.relation in ("in", "within", "at"):
            if is_container(target.noun) != is_container(moved.noun):
                return target if is_container(target.noun) else moved
            return self._the_container([moved, target])
        if link.relation == "on" and (link.word == "top" or before != "on" or not is_container(target.noun)):
            if before in ("in", "on") or is_container(target.noun):
                return moved
        elif link.earlier:
            return moved
        elif before in ("in", "on") or (link.role == "either" and self.program.moves > self.program.moves_done):
            return target  # the two stand in one spot, or "X left of Y and Z right of it"
        raise Unclear(f"{link.said!r} may be about either of the last two objects")

    def _the_container(self, values: Sequence[Value]) -> Value:
        containers = f"[o for o in {joined(values)} if o.is_container]"
        return self.program.bind(f'only({containers}, "container that was mentioned")', Thing(noun="container"), False)

    def present(self, value: Value, moving: bool = True) -> str:
        """An expression for the object as it stands by then, where the variable holds an older snapshot."""
        moves = self.program.moves if moving else self.program.moves_done
        if moves == 0 or value.seen_at == moves:
            return value.name
        return f"only([now for now in observe() if now == {value.name}])"

    def original(self, value: Value) -> str:
        return f"only([then for then in {self.program.start()} if then == {value.name}])"

    def moved_earlier(self) -> list[Value]:
        return [value for value in self.talk.moved if value.seen_at < self.program.moves_done]

    def _borrowed_noun(self, part: Part) -> str:
        talk = self.talk
        if part == "container":
            return next((noun for noun in reversed(talk.nouns) if is_container(noun)), "object")
        if part == "subject":
            return talk.subject_noun or "object"
        nouns = {noun for noun in talk.nouns if not is_container(noun)} or set(talk.nouns)
        # With several earlier nouns, "the blue one" is any blue object: if there are two, the user is asked.
        return nouns.pop() if len(nouns) == 1 else "object"

    def _the_rest(self, thing: Thing) -> Thing:
        rest = replace(thing, noun="object")
        noun = self.talk.subject_noun
        if noun not in ("", "object"):
            self.program.refuse_if(
                f"any(o not in find_all({literal(noun)}) for o in {self.filters.pool(rest, 'subject', ())})",
                f"'The rest' may be every other {noun}, or everything else. Say which.",
            )
        return rest
