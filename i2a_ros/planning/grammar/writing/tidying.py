"""Clauses in their plainest form: without what is said twice, and with corrections made."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from i2a_ros.core import vocabulary
from i2a_ros.planning.grammar.lexicon import SOLIDS, canonical, is_container
from i2a_ros.planning.grammar.tree import IT, SIDES, Chain, Clause, Link, Thing, Unclear

_IN_THE_VIEW = {"above": "north", "below": "south"}
# What a verb does in any case.
_IMPLIED = {
    "in_place": ("rotate",),
    "unturned": ("put", "stack", "swap"),
    "around": ("swap",),
    "unlifted": ("push",),
    "in_order": ("put", "push", "rotate"),
}


def tidied(clauses: Sequence[Clause]) -> list[Clause]:
    done: list[Clause] = []
    for clause in clauses:
        if done and all(map(_takes_a_place, (done[-1], clause))):  # "X goes where Y is, Y goes where X is"
            done[-1] = replace(done[-1], chains=done[-1].chains + clause.chains)
        elif clause.verb != "amend":
            done.append(clause)
        elif done:
            done[-1] = _amended(done[-1], clause.chains[0])
        else:
            raise Unclear("it finds nothing to correct")
    for tidy in (_plain, _without_summary, _paired, _as_swap, _bottom_up, _with_own_container):
        done = [tidy(clause) for clause in done]
    return done


def _takes_a_place(clause: Clause) -> bool:
    said = [(link.relation, link.word) for chain in clause.chains for link in chain.links]
    return clause.verb == "put" and said == [("former", "now")]


def _plain(clause: Clause) -> Clause:
    in_view = any(link.relation == "view" for chain in clause.chains for link in chain.links)
    several = [chain.head for chain in clause.chains if chain.head.many]

    def links(chain: Chain) -> Iterator[Link]:
        for link in chain.links:
            the_rest = link.said.startswith(("leaving", "without")) and all(one.other for one in link.anchors)
            if link.relation == "view" or clause.verb in _IMPLIED.get(link.relation, ()):
                continue
            if link.relation == "not":
                yield _ruled_out(link, several)
            elif link.relation != "except" or not the_rest:
                yield replace(link, relation=_IN_THE_VIEW.get(link.relation, link.relation)) if in_view else link

    return replace(clause, chains=tuple(replace(chain, links=_merged(links(chain))) for chain in clause.chains))


def _ruled_out(link: Link, several: Sequence[Thing]) -> Link:
    """In "the cubes in the tray, not the bowl" the goal is narrowed; in "..., not the blue cube" what is moved."""
    (thing,) = link.anchors
    alike = any(canonical(one.noun) == canonical(thing.noun) for one in several)
    may_be_goal = is_container(thing.noun) and not alike
    if several and (
        thing.noun in ("one", "") or (may_be_goal and any(canonical(one.noun) not in SOLIDS for one in several))
    ):
        raise Unclear(f"it cannot tell what {link.said!r} is about")
    if several and not may_be_goal:
        return replace(link, relation="except")
    if thing.kind != "words" or thing.limits or thing.colors or thing.noun in vocabulary.COLORS:
        return replace(link, relation="is", negated=True)
    words = " ".join((*thing.looks, thing.noun if thing.noun != "one" else "")).strip()
    return Link("looks", word=words, negated=True, said=link.said)


def _merged(links: Iterator[Link]) -> tuple[Link, ...]:
    """ "Next to the heart, on its right" and "right of the heart, close by" name one spot."""
    kept: list[Link] = []
    for link in links:
        last = kept[-1] if kept else Link("")
        worded = link.relation == "close" or (link.relation in ("side", "region") and link.paused)
        again = worded or (link.role == "either" and [one.name for one in link.anchors] == ["it"])
        side = {last.relation, (link.word or "near") if worded else link.relation} - {"near"}
        if (
            again
            and last.role != "limit"
            and (side or not link.numbers)
            and len(side) <= 1
            and side <= {*SIDES, "below"}
        ):
            kept[-1] = replace(last, relation=side.pop() if side else "near", numbers=link.numbers or last.numbers)
        elif link.said == _click(link) and last.role != "limit" and [one.kind for one in last.anchors] == ["words"]:
            kept[-1] = replace(
                last, anchors=(replace(last.anchors[0], kind="click", name=link.said),)
            )  # "in the bowl {a}"
        else:
            kept.append(link)
    return tuple(kept)


def _click(link: Link) -> str | None:
    return next((one.name for one in link.anchors if one.kind == "click"), None)


def _without_summary(clause: Clause) -> Clause:
    """In "two cubes, red and green" and "two pieces, the star and the heart" the count only announces them."""
    summary, *named = clause.chains or (Chain(Thing()),)
    head = summary.head
    if clause.verb == "tower" or summary.links or head.amount != "any" or head.count != len(named):
        return clause
    borrowing = all(chain.head.kind == "words" and chain.head.noun in ("", "one") for chain in named)
    generic = canonical(head.noun) == "object"
    if head.count == 1 and (borrowing or generic) and not head.looks:
        raise Unclear(f"it cannot tell whether {named[0].head.said!r} is {head.said!r}, or another")
    if head.count > 1 and borrowing:
        named = [replace(chain, head=replace(chain.head, noun=head.noun)) for chain in named]
    announced = generic or all(canonical(chain.head.noun) == canonical(head.noun) for chain in named)
    return replace(clause, chains=tuple(named)) if head.count > 1 and announced else clause


def _bottom_up(clause: Clause) -> Clause:
    """ "X on Y and Y on Z" says how they should end up, and only Y can move first."""
    chains = clause.chains
    stacked = all([link.relation for link in chain.links] == ["on"] and not chain.after_then for chain in chains)
    if clause.verb not in ("put", "stack") or len(chains) < 2 or not stacked:
        return clause
    if any(chain.head.kind == "pronoun" or is_container(chain.head.noun) for chain in chains):
        return clause
    if not all(_same(upper.links[0].anchors[0], lower.head) for upper, lower in pairwise(chains)):
        return clause

    def named(thing: Thing) -> Thing:
        """In "the smallest cube on the medium one", the noun is said in what is done last."""
        return (
            replace(thing, noun=chains[0].head.noun) if thing.kind == "words" and thing.noun in ("", "one") else thing
        )

    def piled(chain: Chain) -> Chain:
        (link,) = chain.links
        return Chain(named(chain.head), (replace(link, anchors=(named(link.anchors[0]),)),))

    return replace(clause, chains=tuple(map(piled, chains[::-1])))


def _with_own_container(clause: Clause) -> Clause:
    """In "each cube that matches a bowl goes in that bowl", each has its own."""
    if len(clause.chains) != 1 or len(clause.chains[0].links) != 2:
        return clause
    (chain,) = clause.chains
    like, goal = chain.links
    if like.relation == "like" and not like.negated and len(like.anchors) == len(goal.anchors) == 1:
        (some,), (that,) = like.anchors, goal.anchors
        if some.amount == "any" and is_container(some.noun) and that in (Thing(noun=some.noun), IT):
            own = replace(goal, anchors=(Thing(noun=some.noun, limits=(Link("like", word="color"),)),))
            return replace(clause, chains=(replace(chain, links=(like, own)),))
    return clause


def _paired(clause: Clause) -> Clause:
    """ "X and Y in A and B respectively"."""
    if not clause.chains or [link.relation for link in clause.chains[-1].links[-1:]] != ["respectively"]:
        return clause
    chains = [*clause.chains[:-1], replace(clause.chains[-1], links=clause.chains[-1].links[:-1])]
    linked = [index for index, chain in enumerate(chains) if chain.links]
    if len(linked) == 1 and len((goal := chains[linked[0]].links[0]).anchors) == len(chains[linked[0]].links) == 1:
        heads = [one for chain in chains[: linked[0] + 1] for one in _each_color(chain.head)]
        named = (*goal.anchors, *(chain.head for chain in chains[linked[0] + 1 :]))
        targets = [one for thing in named for one in _each_color(thing)]
        if len(heads) == len(targets):
            pairs = zip(heads, targets, strict=True)
            return replace(clause, chains=tuple(Chain(one, (replace(goal, anchors=(to,)),)) for one, to in pairs))
    raise Unclear("it cannot pair up the objects that 'respectively' is about")


def _each_color(thing: Thing) -> list[Thing]:
    singles = [replace(thing, colors=(), looks=(color, *thing.looks), amount="the") for color in thing.colors]
    return singles or [thing]


def _as_swap(clause: Clause) -> Clause:
    """ "X where Y is, and Y where X is", or "... and vice versa"."""
    chains = clause.chains
    if clause.verb != "put" or not all(chain.links and chain.links[0].relation == "former" for chain in chains):
        return clause
    heads = [chain.head for chain in chains]
    others = [anchor for chain in chains for anchor in chain.links[0].anchors]
    rest = [link.relation for chain in chains for link in chain.links[1:]]
    if len(heads) == len(others) == 1 and rest == ["mutual"]:
        return Clause("swap", (Chain(heads[0]), Chain(others[0])), first=clause.first)
    if len(heads) == len(others) == 2 and not rest and all(map(_same, heads, others[::-1])):
        return Clause("swap", (Chain(heads[0]), Chain(others[0])), first=clause.first)
    return clause


def _same(a: Thing, b: Thing) -> bool:
    """Whether the second says no more, and nothing else, than the first or the other way round."""
    nouns = {canonical(thing.noun) for thing in (a, b)} - {"", "object"}
    looks = set(a.looks) <= set(b.looks) or set(b.looks) <= set(a.looks)
    return (a.kind, a.name, a.limits) == (b.kind, b.name, b.limits) and len(nouns) <= 1 and looks


def _amended(clause: Clause, new: Chain) -> Clause:
    """The clause with the one part replaced that "make that ..." can be about."""
    chain = clause.chains[0] if len(clause.chains) == 1 else Chain(Thing())
    if len(chain.links) == 1 and len(new.links) <= 1:
        (old,), thing = chain.links, new.head
        if chain.head == IT and new.links and new.links[0].said == _click(new.links[0]):  # it says what "that" was
            return replace(clause, chains=(replace(chain, head=new.links[0].anchors[0]),))
        if new.links and (link := _amended_link(old, new.links[0])):
            return replace(clause, chains=(replace(chain, links=(link,)),))
        into_container = len(old.anchors) == 1 and is_container(old.anchors[0].noun)
        described = thing.noun == "one" and into_container and old.anchors[0].looks and not chain.head.many
        other_container = is_container(thing.noun) or (described and not chain.head.looks)
        if not new.links and into_container and other_container and not is_container(chain.head.noun):
            return replace(clause, chains=(replace(chain, links=(replace(old, anchors=(thing,)),)),))
        as_goal = old.anchors and (is_container(thing.noun) or not into_container or old.relation == "on")
        if not (new.links or as_goal or thing.kind == "place") and thing.noun not in ("one", ""):
            # "The jar" may turn out to be where it should go.
            unknown = old.anchors and canonical(thing.noun) not in SOLIDS
            head = thing.limited(Link("container", negated=True)) if unknown else thing
            return replace(clause, chains=(replace(chain, head=head),))
    said = " ".join(link.said for link in new.links) or new.head.said
    raise Unclear(f"it cannot tell what {said!r} corrects")


def _amended_link(old: Link, new: Link) -> Link | None:
    if old.relation == new.relation == "turn" and old.numbers and new.numbers and new.word in ("", "unsaid"):
        backwards = new.word == "unsaid" and old.numbers[0] < 0
        return replace(new, numbers=(-new.numbers[0] if backwards else new.numbers[0],))
    return new if {old.role, new.role} <= {"goal", "either"} else None
