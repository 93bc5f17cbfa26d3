"""What is known of the turns before this one, and how that completes what is said now."""

from __future__ import annotations

from dataclasses import dataclass, replace

from i2a_ros.planning.grammar.lexicon import is_container
from i2a_ros.planning.grammar.tree import IMPLIED, Chain, Clause, Link, Step, Thing, Unclear

RECEIVING = ("in", "on", "at")
_COMPLETED = ("put", "push", "remove", "rotate")


@dataclass(frozen=True)
class Past:
    status: str = ""  # of the last turn; empty if there was none
    step: Step | None = None  # what the last turn said, if that was one plain thing
    actions: tuple[Step | None, ...] = ()  # of the turns that may have moved something
    unfinished: tuple[Clause, ...] = ()  # of the last turn, if it was refused
    kept: tuple[Clause, ...] = ()  # "don't touch the mug", said by itself
    turn: float = 0.0  # clockwise degrees

    @property
    def noun(self) -> str:
        """What "one" stands for, where that is certain."""
        nouns = {thing.noun for thing in self.step.things} if self.step else set()
        return nouns.pop() if len(nouns) == 1 and nouns.isdisjoint({"one", "rest"}) else ""

    @property
    def asked(self) -> bool:
        return self.step is not None and self.step.verb == "ask"

    def completed(self, clauses: list[Clause]) -> list[Clause]:
        """The clauses, after those of earlier turns that they go on from."""
        first = clauses[0]
        head, links = (first.chains[0].head, first.chains[0].links) if first.chains else (IMPLIED, ())
        only_where = (first.verb, first.word) == ("put", "bare")
        if head.kind == "pronoun" and first.chains and first.verb != "ask" and (held := self._held):
            if head == IMPLIED and links and (first.verb == "amend" or only_where):  # "in the tray", "5 cm left"
                verb = self.unfinished[-1].verb
                first = Clause(verb if verb in ("push", "rotate") else "put", first.chains)
            return [*held, first, *clauses[1:]]
        if (first.verb == "amend" or only_where) and self.unfinished:
            return [*self.unfinished, replace(first, verb="amend"), *clauses[1:]]
        if only_where:  # "now onto the pear" may be a change of subject
            receives = all(one.kind in ("place", "pronoun") or _holds(one) for one in links[0].anchors)
            if not (self._moved_last and receives):
                raise Unclear(f"it cannot tell what is to go {links[0].said!r}")
            return [replace(first, word="")]
        if first.verb == "amend" and self._moved_last:
            if links and links[0].relation in (*RECEIVING, "back", "home", "table"):  # "no, on the plate"
                return [replace(first, verb="put"), *clauses[1:]]
            if self._received and not links and _holds(head) and not is_container(self.noun):  # "I meant the plate"
                goal = Link("at", "goal", (head,), said=head.said)
                return [Clause("put", (Chain(IMPLIED, (goal,)),)), *clauses[1:]]
            raise Unclear("it cannot tell whether to undo the last move. Say 'undo that', and then what to do")
        if first.verbless and self.asked and all(link.role != "goal" for link in links):
            raise Unclear(f"it cannot tell whether {head.said!r} is asked about, or is to move")
        if first.instead and self._moved_last and first.verb == "put" and head.kind != "pronoun":
            returned = any(link.relation in ("back", "home") for link in links)
            if head.noun != self.noun and not returned and any(link.relation == "there" for link in links):
                raise Unclear(
                    "it cannot tell whether the last move is to be undone first. Say that, or leave out 'instead'"
                )
        several = any(chain.head.many for clause in clauses if clause.verb != "ask" for chain in clause.chains)
        return [*self.kept, *clauses] if several else clauses

    @property
    def _held(self) -> list[Clause]:
        """The last turn, if it only named things and did not say where they go or how far they turn."""
        *before, last = self.unfinished or (Clause("else"),)
        if not all(one.verb in ("hold", "mention") for one in before):
            return []
        if last.verb in ("hold", "mention"):
            return [*before, last]
        lacking = all(link.role == "limit" for chain in last.chains for link in chain.links)
        return [*before, Clause("hold", last.chains)] if lacking and last.verb in _COMPLETED else []

    @property
    def _moved_last(self) -> bool:
        return self.status == "succeeded" and not self.asked

    @property
    def _received(self) -> bool:
        return bool(self.step and self.step.goal and self.step.goal.relation in RECEIVING)

    def repeated(self, step: Step) -> Step:
        """The last turn's step, for the things of "the same with ..."."""
        last, new = self.step, step.things[0]
        # After a move and then a question, "now the pear" may go on with either.
        may_move = step.word == "added" or (step.word != "asked" and self.actions)
        if last is None or (may_move if self.asked else step.word == "asked"):
            raise Unclear(
                f"it cannot tell what to do with {new.said!r}"
                + ", and a question never moves the arm" * bool(step.word == "asked")
            )
        old = last.things[0]
        if self.asked:  # "and the pears?", "and on the plate?"
            said = tuple(link for link in old.limits if link.said)
            own = tuple(link for link in old.limits if not link.said)
            changed = replace(old, limits=(*own, *new.limits)) if new.kind == "pronoun" and new.limits else new
            return replace(last, things=(changed if new.limits else new.limited(*said), *step.things[1:]))
        adds_up = last.verb == "rotate" or (last.goal is not None and last.goal.relation in ("shift", "onward"))
        # After "the apple in the bowl", "now the plate" may be where the apple goes next.
        as_goal = step.word == "next" and not adds_up and (new.kind == "place" or _holds(new) > _holds(old))
        as_goal = as_goal or (step.word == "added" and not self._received)
        if last.verb not in ("put", "push", "rotate", "restore") or as_goal or (step.word == "again" and not adds_up):
            raise Unclear(f"it cannot tell what to do the same as with {new.said!r}")
        origin: list[Link] = [link for link in old.limits if link.relation == "within" and not link.negated]
        return replace(last, things=tuple(one if one.limits else one.limited(*origin) for one in step.things))


def _holds(thing: Thing) -> bool:
    return is_container(thing.noun) and thing.noun not in ("cup", "mug", "box")
