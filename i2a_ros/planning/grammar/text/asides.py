"""What people say round an instruction and that asks for nothing: courtesies, headings and reasons.

These are the only words that are ever passed over. Every list is closed, and none holds an object or an amount.
"""

from __future__ import annotations

import re

from i2a_ros.planning.grammar.lexicon import REMARKS, pattern

_WORD_START = "(?<![^ ])"
_LEADING = ("then", "and", "now", "so", "but", "first", "next", "also", "actually", "just", "finally")
_CLAUSE_START = "(?:^|(?<=[.,:] )|" + "|".join(rf"(?<=\b{word} )" for word in _LEADING) + ")"

# These make a request of a sentence that ends in a question mark.
_REQUESTS = (
    "(do you think|i wonder if|i was wondering if|i was hoping|any chance|it would be (great|nice|good|lovely) if|"
    "i would (appreciate|love|like) it if|i would be grateful if|think) you (could|can|would|might)|"
    "(could|can|would|will) (you|we) (please|kindly|possibly|just)* (mind|be so (kind|good) as to)? (?!see)|"
    "(could|can|may|might) i (trouble|ask|get|bother) you to|do you mind|why (do not (you|we)|not)|"
    "(how|what) about (?=put|place|move|rotate|turn|stack|swap|push|slide)"
)
_OPENINGS = (
    f"{_REQUESTS}|i am asking you to|(you|we) are (going)? to|feel free to|see if you can|"
    "(the (robot|arm)) (should|shall|must|is to|needs to|has to)|(have|make|let) the (robot|arm)|"
    "use (the|your) (robot|arm|gripper|suction cup) to|be a good robot and|"
    "i (would like|would love|want|need|am going to need|will need) (for)? you to|"
    "(i|we) (would like|want|need) to (?!see|have|end)|"
    "(i think)? (you|we) (need to|should|have to|must|can|may|had better) (?!see)|better (?=put|place|move)|"
    "(go ahead|be so kind|be a (dear|pal|sport|star|love)|do me a (favour|favor)) (and|,|:)|"
    "(help me|remember to|be sure to|make sure (to|you))|do not forget to|"
    "(your|the) (next|first|last|final|only)? (task|job|goal|mission|step) is to|all you (need|have) to do is"
)
_ANYWHERE = (
    "(pretty)? please (to (?!the|its|#|$|@))?|kindly|carefully|neatly|nicely|for (me|us)|"
    "(many)? thanks (a lot|so much|very much|in advance|a bunch|a million)?|thank you ((very|so) much)?|cheers|"
    "if you (can|could|would|will|do not mind|would not mind|would be so (kind|good)|please) (?=,|.|please)|"
    "if (possible|it is not too much trouble|that is (ok|okay|alright))|"
    "(when|whenever|if) you (are ready|(get|have) (a|the) (chance|moment|minute|second|sec)|can (?=,|.))|"
    "if (there is one|there are any) (?=,|.)|temporarily|ultimately|by the end (?=,|.)|"
    "(right now|at the moment|right away|straight away|for now|this time|as usual)|"
    "one (at a time|by one|after (the other|another))|in (any|either|whatever|whichever) order (you like)?|"
    "for (inspection|packing|shipping|storage|safekeeping|recycling|rework|review|testing) (?=,|.)|"
    "to (make (some)? (room|space)|tidy up|keep (things|it) tidy|free up (some)? (room|space)) (?=,|.)|"
    f"(because|since) (it is|they are) ({REMARKS}) (?=,|.)"
)
_OCCASION = (
    "(demo|test|trial|experiment|job|task|order|kit|request|instruction|instructions|command|step|exercise|challenge|"
    "favour|favor|goal|objective|todo|round|check|mission|assignment|ticket|batch|operation|op|"
    "lesson|class|lab|video|game|puzzle|project|presentation|practice|warm up|warmup|reminder|note|plan)"
)
_KIND = (
    "(next|last|first|second|final|new|quick|simple|easy|little|small|kit|kitting|work|test|sanity|tricky|more|"
    "demo|lab|bonus|packing|sorting|stacking|assembly|cleanup|calibration|rotation|pick)"
)
_GREETINGS = (
    "(hey|hi|hello|greetings|howdy|hiya|yo|ok|okay|alright|all right|dear|good (morning|afternoon|evening|day)|"
    "excuse me|oh|ah|um|uh|hmm) "
    "(there (?!is|are))? (,)? (little)? (robot|arm|buddy|mate|friend)? (,|:)?|robot (,|:)?|"
    "(it is)? time to|try (to|and)|try (?=put|place|move|rotate|turn|stack|swap|push|slide)|"
    "i (think|reckon)|(i need|give me) a hand (,|:|.)|mind (?!the)|care to|fancy|proceed to|"
    "(make|build) a (little|small)? (tower|stack) by|(tidy|clean|clear) (up|things up) (by|and)|"
    f"for (the|this|our|my|your|a|today 's) {_KIND}* {_OCCASION} (?=i|we|put|place|move)"
)
# These are passed over only where they stand alone between marks.
_ALONE = (
    "right (then)?|well|so|good|great|nice|perfect|cool|awesome|excellent|lovely|brilliant|got it|"
    "listen|morning|sorry to bother you|arm|buddy|mate|"
    "(good|nice|great) (job|work)|well done|no rush|good luck|much appreciated|(and)? you are done|"
    "(that (is (all|it|everything)|will (do|be all))|(we are|i am|all)? (all)? (done|finished)) (for (today|now))?|"
    "(will|would|could|can) you|yeah|by the way|(just)? (one|N) (more|last)? (thing|things)|"
    f"(for|as|in)? (just)? (here is)? (the|this|our|my|your|a|an|one|today 's)? {_KIND}* {_OCCASION} "
    "((number|no (.)?)? N)? (of the day|for (you|today))?|"
    f"(for|as part of) (the|this|our|my|your|a|today 's) {_KIND}* {_OCCASION} (N)?|just for (fun|practice)|"
    f"(an|a)? {_KIND} one|((do)? (the following|this)|here is (what (i|we) (want|need|would like)|the plan)) (?=:)|"
    "(time to)? (tidy|clean|clear) up (time)? (?=:)|(cleanup|kitting|sorting|packing) (time)? (?=:)|"
    "sort (by (shape|size|type|kind|color|colour)|as follows|like this)? (?=:)|"
    "(assemble|build|make|prepare|pack) (a|the|this) kit (?=:)"
)

_ASIDES = tuple(
    re.compile(expression)
    for expression in (
        f"{_CLAUSE_START}(?:{pattern(_ALONE)})(?=[.,:] )(?:[,:] )?",
        f"{_WORD_START}(?:{pattern(_ANYWHERE)})",
        f"{_CLAUSE_START}(?:{pattern(_GREETINGS)}|{pattern(_OPENINGS)})",
    )
)
_STRAY_MARKS = re.compile(r"(?<![^ ])[,:] (?=[.,:] )|(?:^|(?<=\. ))[,:] ")


_REQUEST = re.compile(_WORD_START + f"(?:{pattern(f'{_REQUESTS}|(can|could|may) i (have|get)')})")


def without_asides(tokens: str) -> str:
    """A question that is no request gets its mark at the front, where only the rules for questions read it."""
    sentences = re.findall(r"((?:\S+ )*?)([.?]) ", tokens)
    return "".join(
        "? " * (mark == "?" and not _REQUEST.search(words)) + _bare(f"{words}. ") for words, mark in sentences
    )


def _bare(tokens: str) -> str:
    before = ""
    while tokens != before:  # "ok, so, quick one: please ..."
        before = tokens
        for aside in _ASIDES:
            tokens = aside.sub("", tokens)
        tokens = _STRAY_MARKS.sub("", tokens)
    return tokens
