"""Every way to attach a clause's phrases.

"Put the block on the tray in the bowl" moves the block that is on the tray, or moves a block to the
tray that is in the bowl. Both readings are kept here; the program asks the scene which one fits.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from i2a_ros.planning.grammar.lexicon import canonical, is_container
from i2a_ros.planning.grammar.tree import IMPLIED, Chain, Clause, Link, Reading, Step, Thing, Unclear, as_limit

_MOST_READINGS = 8
_TAKES_GOAL = ("put", "stack", "push", "sort", "remove", "restore", "swap", "hold")
_NEEDS_GOAL = ("put", "push")
_MANNERS = {
    "put": {"turned", "by", "times"},
    "stack": {"turned", "by"},
    "sort": {"by"},
    "push": {"avoid", "short_of", "times"},
    "rotate": {"turn", "turned", "around", "align", "times"},
    "tower": {"level"},
}
_OF_THE_SUBJECT = ("except", "within")  # never about the object that is mentioned last
_UP_OR_NORTH = {"above": ("on", "north"), "below": ("under", "south")}
_CONTAINER = Link("container")


def readings(clause: Clause) -> list[Reading]:
    chains = _with_shared_nouns(clause.chains)
    for link in (link for chain in chains for link in chain.links):
        flips = link.relation == "turn" and link.said.startswith("over ")
        if flips or (link.role == "manner" and link.relation not in _MANNERS.get(clause.verb, ())):
            raise Unclear(f"it cannot use {link.said!r} with this verb")
    found = list(dict.fromkeys(_readings(clause, chains)))
    if not found:
        raise Unclear(_why_not(clause))
    if len(found) > _MOST_READINGS:
        raise Unclear("the sentence can be read in too many ways. Split it up")
    return found


def _readings(clause: Clause, chains: Sequence[Chain]) -> Iterator[Reading]:
    if (
        clause.verb == "rotate"
        and len(chains) == 1
        and [link.relation for link in chains[0].links] in (["back"], ["home"])
    ):
        yield (Step("rotate", (chains[0].head,), chains[0].links[0]),)
        return
    if clause.verb == "rotate":
        yield from _by_group(clause, chains, [bool(_manner(chain)) for chain in chains])
        return
    if clause.verb == "kit":  # "from the bowl" is about the parts, and not about what holds them
        for (parts,) in _single_step(clause, chains[1:]):
            yield (replace(parts, things=(chains[0].head, *parts.things)),)
        return
    if clause.verb not in _TAKES_GOAL:
        yield from _single_step(clause, chains)
        return
    if clause.verb in ("remove", "swap", "hold"):  # "take the block on the tray" says which block
        chains = [replace(chain, links=tuple(map(as_limit, chain.links))) for chain in chains]
    if len(chains) == 1 and len(chains[0].links) > 1:
        yield from _piled(clause, chains[0])
    ends = [any(_splits(chain)) for chain in chains]
    if ends[-1]:
        yield from _by_group(clause, chains, ends)
        # "Put the block next to the star and the ring in the bowl" may also send both to the bowl.
        if ends == [True, True] and not chains[0].head.many and not chains[1].after_then:
            for reading in _by_group(clause, chains, [False, True]):
                if reading[0].goal and reading[0].goal.relation in ("in", "on", "at"):
                    yield reading
    elif ends[0] and all(chain.after_then and not chain.links for chain in chains[1:]):
        yield from _continued(clause, chains)
    # Without a goal, "stack X on Y" could be read as "stack the X that is on Y".
    if clause.verb not in _NEEDS_GOAL and not (ends[-1] and clause.verb in ("stack", "sort", "restore")):
        yield from _single_step(clause, chains)


def _piled(clause: Clause, chain: Chain) -> Iterator[Reading]:
    """ "Stack X on Y on Z" may ask for both."""
    if all(link.relation == "on" and (clause.verb == "stack" or link.word == "top") for link in chain.links):
        uppers = [chain.head, *(link.anchors[0] for link in chain.links)]
        pairs = reversed(list(zip(uppers, chain.links, strict=False)))
        yield tuple(Step("stack", (upper,), replace(link, role="goal")) for upper, link in pairs)


def _manner(chain: Chain) -> tuple[Link, ...]:
    return tuple(link for link in chain.links if link.role == "manner")


def _placed(chain: Chain) -> list[Link]:
    return [link for link in chain.links if link.role != "manner"]


def _single_step(clause: Clause, chains: Sequence[Chain]) -> Iterator[Reading]:
    manner = tuple(link for chain in chains for link in _manner(chain))
    for things in _capped([list(_attached(chain.head, _placed(chain))) for chain in chains]):
        yield (Step(clause.verb, _listed(things), None, manner, clause.word),)


def _by_group(clause: Clause, chains: Sequence[Chain], ends: Sequence[bool]) -> Iterator[Reading]:
    """One step for each run of chains up to one that has a goal, or an angle."""
    if not ends[-1]:
        return
    options, start = [], 0
    for index in (index for index, end in enumerate(ends) if end):
        *others, last = group = chains[start : index + 1]
        start = index + 1
        if any(map(_manner, others)) or (any(chain.after_then for chain in others) and index != len(others)):
            return  # in "X in A, then Y and Z in B", Y may be where X goes next
        whole = [(thing, None) for thing in _attached(last.head, _placed(last))]
        splits: list[tuple[Thing, Link | None]] = [*(whole if clause.verb == "rotate" else _splits(last))]
        options.append(
            [
                Step(clause.verb, _listed((*things, thing)), goal, _manner(last), after_then=group[0].after_then)
                for things in _capped([list(_attached(chain.head, _placed(chain))) for chain in others])
                for thing, goal in splits
            ]
        )
    if clause.verb == "push" and len(options) > 1 and any(map(_manner, chains)):
        raise Unclear("it cannot tell which of the pushes must avoid what")
    yield from _capped(options)


def _capped(options: Sequence[Sequence]) -> Iterator[tuple]:
    for count, combination in enumerate(product(*options)):
        if count >= _MOST_READINGS:
            raise Unclear("the sentence can be read in too many ways. Split it up")
        yield combination


def _continued(clause: Clause, chains: Sequence[Chain]) -> Iterator[Reading]:
    """ "Put X in A, then B": X goes on to B if that is a container, and else B goes in A too."""
    heads = [chain.head for chain in chains[1:]]
    for (first,) in _by_group(clause, chains[:1], [True]):
        if first.goal is None or first.manner:
            continue
        on_a_tray = first.goal.relation == "on" and is_container(first.goal.anchors[0].noun)
        if first.goal.relation not in ("in", "at") and not on_a_tray:
            continue
        onward = [replace(first.goal, anchors=(head.limited(_CONTAINER),)) for head in heads]
        also = [head.limited(replace(_CONTAINER, negated=True)) for head in heads]
        if all(head.kind != "words" or is_container(head.noun) for head in heads):
            yield (first, *(Step("put", (IMPLIED,), goal, after_then=True) for goal in onward))
        if not any(is_container(head.noun) or head.kind == "place" for head in heads):
            yield (first, *(replace(first, things=(head,), after_then=True) for head in also))


def _splits(chain: Chain) -> Iterator[tuple[Thing, Link]]:
    """Each choice of one link as the goal: those before it describe the thing, those after it the goal."""
    links = _placed(chain)
    if links and links[-1].relation == "except":
        links = [links[-1], *links[:-1]]  # "... in the bowl except the star"
    for index, goal in enumerate(links):
        before, after = links[:index], links[index + 1 :]
        if goal.role == "limit" or (goal.relation == "table" and goal.role == "either" and after):
            continue
        if goal.relation in ("above", "under") and after:
            continue
        if before and _pictured(before[-1], goal):
            continue
        if goal.relation == "side" and before and before[-1].anchors and before[-1].role == "either":
            continue  # "in the bowl on the left" says which bowl
        if after and goal.relation == "table" and after[0].role != "limit":  # "onto the table next to the star"
            goal, *after = after
        if after and not (goal.anchors and goal.anchors[-1].kind == "words"):
            continue
        if any(link.relation in _OF_THE_SUBJECT for link in after):
            continue
        for thing in _attached(chain.head, before):
            for anchored in _anchored(goal, after):
                yield thing, anchored


def _pictured(link: Link, following: Link) -> bool:
    """In "next to the thing in {a}" the picture says which thing."""
    bare = [canonical(one.noun) == "object" and not one.looks for one in link.anchors] == [True]
    return bare and following.role == "either" and [one.kind for one in following.anchors] in (["picture"], ["click"])


def _attached(head: Thing, links: Sequence[Link]) -> Iterator[Thing]:
    """The first link narrows the head. Each later one narrows either the head or an earlier link's object."""
    if not links:
        yield head
        return
    link, *rest = links
    if link.role == "goal":
        return
    for count in range(len(rest) + 1):
        inner = rest[:count]
        if inner and not (link.anchors and link.anchors[-1].kind == "words"):
            break
        if inner and (inner[-1].relation in (*_OF_THE_SUBJECT, "table") or link.relation in ("among", "is")):
            break
        for anchored in _anchored(link, inner):
            # Nothing is stacked under or over a bowl, so "the bowl below it" is to the south.
            below = link.relation == "under" and is_container(head.noun) and link.said.startswith(("under", "beneath"))
            relations = _UP_OR_NORTH.get("below" if below else link.relation, (link.relation,))
            for relation in relations[-1 if is_container(head.noun) else 0 :]:
                yield from _attached(head.limited(replace(anchored, relation=relation, role="limit")), rest[count:])


def _anchored(link: Link, inner: Sequence[Link]) -> Iterator[Link]:
    if not inner:
        yield link
        return
    *others, last = link.anchors
    for anchor in _attached(last, inner):
        yield replace(link, anchors=(*others, anchor))


def _listed(things: Sequence[Thing]) -> tuple[Thing, ...]:
    """An exception or an origin at the end of a list holds for all of it. Another phrase may or may not."""
    *others, last = things
    shared = [link for link in last.limits if link.relation in _OF_THE_SUBJECT]
    unsure = [link for link in last.limits if link.said and link not in shared and link.relation != "table"]
    for thing in others:
        if any(link.relation == "except" for link in thing.limits):
            raise Unclear(f"it cannot tell whether {last.said!r} is left out too")
        if unsure and thing.many and not any(link.said for link in thing.limits):
            raise Unclear(f"it cannot tell whether {unsure[0].said!r} is also about {thing.said!r}")
    return (
        *(
            thing.limited(
                *(link for link in shared if (thing.many or link.relation == "within") and not _has(thing, link))
            )
            for thing in others
        ),
        last,
    )


def _has(thing: Thing, link: Link) -> bool:
    return any(limit.relation == link.relation for limit in thing.limits)


def _with_shared_nouns(chains: Sequence[Chain]) -> list[Chain]:
    """ "The red and the blue block" are two blocks."""
    shared = list(chains)
    for index in reversed(range(len(shared) - 1)):
        head, following = shared[index].head, shared[index + 1].head
        if head.kind == following.kind == "words" and not head.noun and not shared[index].links:
            if head.limits and following.limits and not following.count:  # "the largest and smallest cubes"
                following = replace(following, amount="the")
                shared[index + 1] = replace(shared[index + 1], head=following)
            amount = following.amount if head.amount == "the" and following.amount == "all" else head.amount
            shared[index] = replace(shared[index], head=replace(head, noun=following.noun, amount=amount))
    return shared


def _why_not(clause: Clause) -> str:
    last = clause.chains[-1]
    said = " ".join((last.head.said, *(link.said for link in last.links)))
    if clause.verb == "rotate" and not _manner(last):
        if said.startswith(("it on ", "it off ")) or said.endswith(" off"):
            return "the arm has no skill for switching things on or off"
        return f"it is not told by how many degrees to turn {said!r}"
    if not last.links:
        return f"it is not told where {said!r} should go"
    return f"it cannot tell what goes where in {said!r}"
