"""Expressions that pick out the largest, the nearest, the second from the left."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from i2a_ros.planning.grammar.tree import SIDES, Link, Thing, Unclear
from i2a_ros.planning.grammar.writing.program import literal

if TYPE_CHECKING:
    from i2a_ros.planning.grammar.writing.references import References

_RANKINGS = ("most", "least", "nearest", "farthest", "nearest_base", "farthest_base", "nearest_center", "middle")
_ON_SCREEN = {"top": "north", "bottom": "south"}


def ranks(link: Link, thing: Thing) -> bool:
    """ "The block on the left" is the leftmost; "the blocks on the left" are those in the left half."""
    by_side = link.relation == "side" or link.word in ("left", "right", "north", "south", "top", "bottom")
    if link.relation in ("side", "most") and by_side and (link.negated or (thing.many and not thing.count)):
        return link.relation == "most" and not link.negated and "most" in thing.said
    if link.relation == "region" and link.word == "middle":  # of the three that there are, if there are three
        return {"of", "table"}.isdisjoint(link.said.split()) and not (thing.many or link.negated)
    if link.relation in ("most", "least") and link.negated:
        return False
    if link.relation == "region":  # "the block in the top left corner" is the one nearest to that corner
        return " " in link.word and thing.amount == "the" and not (thing.many or link.negated)
    return link.relation in _RANKINGS or link.relation == "side"


def ranked(refs: References, pool: str, thing: Thing, link: Link, said: str) -> str:
    program, count = refs.program, thing.count if thing.many else 1
    if link.negated or link.earlier or not count:
        raise Unclear(f"it cannot tell how many or which are meant by {thing.said!r}")
    if pool.startswith("[") or thing.many or link.numbers not in ((), (1,)) or "middle" in (link.relation, link.word):
        pool = program.bind(pool, replace(thing, looks=()), many=True).name
    if "middle" in (link.relation, link.word):
        return _middle(refs, pool, thing, said)
    rank = int(link.numbers[0]) if link.numbers else 1
    enough = f"len({pool}) < {rank + count - 1}" if rank + count > 2 else f"not {pool}"
    program.refuse_if(enough, f"I see no {said}.")
    if link.relation in ("most", "least", "side"):
        if link.word in _ON_SCREEN:
            program.refuse_if(
                f'any(related("on", o, {pool}) for o in {pool})',
                f"{said!r} may be about the stack or the camera's view. Name it in another way.",
            )
        call, argument = (
            "least" if link.relation == "least" else "most",
            refs.text.names.get(link.word) or literal(_ON_SCREEN.get(link.word, link.word)),
        )
    else:
        call = "nearest" if link.relation == "region" else link.relation.partition("_")[0]
        argument = _landmark(refs, link, thing)
    if rank == count == 1:
        return f"{call}({pool}, {argument})"
    if rank > 1 and count > 1:
        raise Unclear(f"it cannot tell which are meant by {thing.said!r}")
    if call in ("most", "least"):  # only a tie at the edge of the choice matters
        order = program.unique("order")
        program.line(f"{order} = ranked({pool}, {argument})" + "[::-1]" * (call == "least"))
        if rank > 1:
            program.line(f"{call}({order}[{rank - 2}:], {argument})")
            return f"{call}({order}[{rank - 1}:], {argument})"
        return f"[*{order}[:{count - 1}], {call}({order}[{count - 1}:], {argument})]"
    chosen = program.unique("chosen")
    program.line(f"{chosen} = []", f"for _ in range({max(rank, count)}):")
    program.line(f"    {chosen}.append({call}([o for o in {pool} if o not in {chosen}], {argument}))")
    return f"{chosen}[-1]" if rank > 1 else chosen


def _middle(refs: References, pool: str, thing: Thing, said: str) -> str:
    """The one of three that lies between the others, along the line that they span; else the one in mid-table."""
    if thing.many:
        raise Unclear(f"it cannot tell which are meant by {thing.said!r}")
    across, down = (f'ranked({pool}, "{side}")' for side in ("left", "north"))
    wide = f"{across}[2].position[1] - {across}[0].position[1] > {down}[2].position[0] - {down}[0].position[0]"
    central = f"only([o for o in {pool} if {refs.filters.in_region('middle')}], {literal(said)})"
    return f"({across} if {wide} else {down})[1] if len({pool}) == 3 else {central}"


def _landmark(refs: References, link: Link, thing: Thing) -> str:
    if link.relation.endswith("_base"):
        return "(0, 0)"
    if link.relation == "region":
        workspace = refs.brief.cell.workspace
        ends = {
            axis: (workspace.x, workspace.y)[axis][sign > 0] for axis, sign in map(SIDES.__getitem__, link.word.split())
        }
        return f"({ends[0]:g}, {ends[1]:g})"
    if link.relation.endswith("_center"):
        return "({:g}, {:g})".format(*refs.brief.cell.workspace.center)
    if link.anchors and link.anchors[0].kind in ("click", "place"):
        return refs.filters.handle(link.anchors[0])
    if link.anchors and not (link.anchors[0].kind == "pronoun" and refs.subject):
        return refs.present(refs.filters.anchor(link), moving=False)
    if refs.subject is None:
        raise Unclear(f"it is not told what {thing.said!r} is measured from")
    return refs.present(refs.subject, moving=False)
