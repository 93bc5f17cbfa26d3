"""The lines that answer a question."""

from __future__ import annotations

from dataclasses import replace

from i2a_ros.planning.grammar.tree import EVERYTHING, Step, Thing, Unclear
from i2a_ros.planning.grammar.writing.program import Value
from i2a_ros.planning.grammar.writing.rankings import ranks
from i2a_ros.planning.grammar.writing.references import References
from i2a_ros.planning.grammar.writing.steps import spoke_of
from i2a_ros.skills.goals import FLATWARE

_WHERE = f"""\
def where(item: Obj) -> str:
    at = f"at ({{item.position[0]:.3f}}, {{item.position[1]:.3f}})"
    for under in related("under", item):
        return f"{{'in' if under.is_container and under.name not in {FLATWARE} else 'on'}} the {{under.name}}, {{at}}"
    return at
"""
_OF_ONE = {
    "where": "where({})",
    "color": "{}.color",
    "shape": "{}.shape",
    **{measure: f'str(round(100 * {{}}.{measure}, 1)) + " cm"' for measure in ("size", "height", "length")},
}


def ask(refs: References, step: Step) -> None:
    if len(step.things) != 1:
        raise Unclear("it answers about one thing at a time")
    (thing,) = step.things
    if thing.kind == "words" and thing.noun in ("", "one") and not any(one.relation == "among" for one in thing.limits):
        # After "put the pear in the bowl", "how many are in it?" is not about pears alone.
        contents = not refs.past.asked and any(link.relation in ("in", "on") for link in thing.limits)
        thing = replace(thing, noun="object" if contents else refs.talk.subject_noun or "object")
    if any(one.kind == "place" for link in thing.limits for one in link.anchors if link.relation in ("in", "on")):
        raise Unclear("it cannot look into a named place")
    if step.word in _OF_ONE:
        about = refs.bind(thing)
        value = _OF_ONE[step.word].format("o" if about.many else about.name)
        value = f'"; ".join([o.name + ": " + {value} for o in {about.name}])' if about.many else value
        if step.word == "where":
            refs.program.helper(_WHERE)
    elif step.word == "is":
        about = refs.bind(replace(thing, limits=tuple(link for link in thing.limits if not link.said)))
        fitting = refs.aside(EVERYTHING.limited(*(link for link in thing.limits if link.said)))
        value = f"all(o in {fitting.name} for o in {about.items})"
    else:
        about = _all_that_fit(refs, step, thing)
        count = f"len({about.items})"
        which = about.name if about.many else f'{about.name}.color + " " + {about.name}.name'  # "ball" would not say
        value = {"count": count, "exists": f"{count} >= {max(thing.count, 1)}", "which": which}[step.word]
    spoke_of(refs, step, [about])
    if not (refs.followed and step.word == "which"):  # else it only says what "it" is
        refs.program.move(f"answer({value}, about={about.name})")


def _all_that_fit(refs: References, step: Step, thing: Thing) -> Value:
    one = replace(thing, amount="the", count=0)
    best = any(ranks(link, one) and link.relation not in ("side", "region") for link in thing.limits)
    if (
        step.word == "which"
        and thing.count < 2
        and (best or refs.followed or (thing.kind != "words" and not thing.many))
    ):
        return refs.bind(one)
    if thing.kind == "pronoun" and not thing.limits:
        return refs.pronoun(thing)
    every = refs.spelled_out(replace(thing, amount="all", count=thing.count * best), "anchor")
    remaining = any(link.relation == "loose" for link in thing.limits)  # "what is left?" is not about the bowl
    return refs.program.bind(refs.expression(every, "subject" if remaining else "anchor"), every, many=True)
