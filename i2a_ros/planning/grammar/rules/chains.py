"""Rules for verbs, and for lists of things that each have their own phrases."""

from __future__ import annotations

from dataclasses import replace

import pyparsing as pp

from i2a_ros.planning.grammar.lexicon import choice, maybe, say
from i2a_ros.planning.grammar.rules.building import Remembered, made, such
from i2a_ros.planning.grammar.rules.links import LINK
from i2a_ros.planning.grammar.rules.things import THING
from i2a_ros.planning.grammar.tree import IMPLIED, Chain

_MOST_LINKS = 6  # after one thing; the ways to attach them grow fast

VERB = choice(
    put="((do|execute|perform|run) a)? pick (and|n) place (operation)? (of|on)?|put|place|move|drop (off)?|set|"
    "lay|stick|"
    "toss|throw|transfer|bring (?!me)|carry|deposit|insert|position|relocate|reposition|shift|pop|chuck|plop|"
    "plonk|plunk|bung|"
    "dump|load|store|stow|stash|pack|gather|collect|round up|scoop (?!up)|deliver|send|add|balance|rest|sit|"
    "seat|stand|park|"
    "perch|mount|plant|land|slip|tuck|nestle|file|tidy|translate|displace|offset|jog|scoot|scooch|budge|bump|"
    "hop|tip (?=it|them)|hide|ship|dunk|bin (?=the|it|them|this|that)|nest|whack|dispatch|forward (?=the|it)|"
    "migrate|escort|"
    "inch|release|match (?=the|each|all|every)|"
    "transport|convey|ferry|haul|shuttle|route|pass|hand|feed|give|serve|reject|discard|dispose of|get rid of|"
    "(center|centre) (?=the|it|#|$)|(?<=and)leave (?=it|them)",
    hold="(bring|get|fetch|find|grab) me|(get|take|grab) hold of|lower (?=it|them|the)|pick up|pick out|pick|grab|"
    "grasp|grip|snag|scoop up|lift (up)?|hoist|find|locate|identify|look for|select|choose|"
    "fetch|retrieve|go (get|find|grab)",
    remove="take out|take|remove|get|pull out|pull|fish|extract|unload|unstack",
    restore="return|restore|reset",
    stack="stack|pile",
    push="push|sweep|slide|nudge|shove|drag|shunt",
    rotate="rotate|turn|spin|twist|swivel|pivot|twirl|revolve|yaw|reorient|angle (?=the|it)",
    swap="(reverse|flip) the (positions|places) of|(swap|switch|exchange|interchange|trade|transpose) (over|round|"
    "around)? "
    "((the)? (positions|places|spots|position|locations) (of|between|for)?)?",
    sort="sort (out)?|distribute",
    repeat="(do (exactly)? the same (thing)?|do (that|likewise) (again)?|repeat (that|this)?|"
    "(the)? same (thing|again|goes)?|"
    "likewise|ditto) (with|for|to|on)",
)
PARTICIPLE = choice(
    put="put|placed|moved|dropped|set|laid|transferred|brought|carried|deposited|relocated|shifted|loaded|stored|"
    "stowed|packed|taken|sent|positioned|tossed|thrown|parked|gathered|collected|delivered|balanced|perched|added|"
    "tidied|cleared|translated|sitting|resting|lying|standing",
    stack="stacked|piled",
    push="pushed|slid|nudged|swept|dragged|shoved",
    rotate="rotated|turned|spun|twisted",
    swap="swapped|switched|exchanged",
    sort="sorted",
)
MODAL = (
    "(should|must|shall|will|can (?!be)|(needs|need|has (got)?|have (got)?|ought|wants|want|is|are|"
    "(is|are) (supposed|meant|going)|would like) to)"
)
THEN = (
    "(then|next (?!to)|after (that|this|which) (?=,|the|it|put|move|place|rotate|turn|stack|swap|push|slide|"
    "take|drop|set)|"
    "afterwards|afterward|finally|lastly|followed by|subsequently|following that|last (of all|but not least))"
)
# A thing that these words follow begins a clause of its own.
_PREDICATE = say(
    f"(both|all|each|also)? ({MODAL}|goes|go|belongs|belong|is|are|means|stays|stay|remains|gets|get|takes|"
    "receives|needs|need)"
)
_NEXT_COMMAND = VERB + say("the|it|them|a|an|all|every|each|both|everything|this|that|#|$")
ALONG_WITH = "as well as|along with|together with|plus"
END = pp.FollowedBy(
    say(f"{ALONG_WITH}|.|,|:|and|then|after|before|once|when|but|first|finally|so|only|last|otherwise|instead|now .")
    | _NEXT_COMMAND
)

LINKS = LINK[1, _MOST_LINKS]
CHAIN = Remembered(made(THING + pp.Opt(LINKS), lambda t: Chain(t[0], tuple(t[1:]))), "chain")
HEADLESS = made(LINKS, lambda t: Chain(IMPLIED, tuple(t)))
_NEXT = ~_NEXT_COMMAND + CHAIN
_ALSO = say("too|as well|likewise")
MORE = (
    (
        say(f"(,)? (and)? {THEN} (,)?")
        + made(
            such(HEADLESS, lambda one: one.links[0].relation in ("turn", "shift", "onward")) | _NEXT | HEADLESS,
            lambda t: replace(t[0], after_then=True),
        )
        | say(f"(,)? (and (also)?|{ALONG_WITH}|but)|,") + such(_NEXT, lambda one: one.links)
        | say(f"(,)? ({ALONG_WITH})") + _NEXT + ~say(".")
        | say("(,)? and (also)?|,") + _NEXT + ~(_ALSO + END)
    )
    + ~_PREDICATE
).set_name("more")
CHAINS = CHAIN + MORE[...]
PARTICLES = maybe("up|down|away|together|over|each") + maybe("(,)? (as well|too|also|again (?=.))")
