"""What people say round an instruction and that asks for nothing: courtesies, headings and reasons.

These are the only words that are ever passed over. Each list is closed, but for a reason or an occasion.
"""

from __future__ import annotations

import re

from i2a_ros.planning.grammar.lexicon import pattern

_WORD_START = "(?<![^ ])"
_CLAUSE_START = r"(?:^|(?<=[.,:] )|(?<=\bthen )|(?<=\band )|(?<=\bnow ))"

_ANYWHERE = (
    "(pretty)? please (to (?!the|its|#|$|@))?|kindly|carefully|neatly|nicely|for (me|us)|"
    "(many)? thanks (a lot|so much|very much|in advance|a bunch|a million)?|thank you ((very|so) much)?|cheers|"
    "if you (can|could|would|will|do not mind|would not mind|would be so (kind|good)|please) (?=,|.|please)|"
    "if (possible|it is not too much trouble|that is (ok|okay|alright))|"
    "(when|whenever|if) you (are ready|(get|have) (a|the) (chance|moment|minute|second|sec)|can (?=,|.))|"
    "(do you think|i wonder if|i was wondering if|i was hoping|any chance|it would be (great|nice|good|lovely) if|"
    "i would (appreciate|love|like) it if|i would be grateful if) you (could|can|would|might)?|"
    "(could|can|would|will) (you|we) (please|kindly|possibly|just)* (mind|be able to|be so (kind|good) as to)?|"
    "(could|can|may|might) i (trouble|ask|get|bother) you to|i am asking you to|(you|we) are (going)? to|feel free to|"
    "(the (robot|arm)) (should|shall|must|is to|needs to|has to)|(have|make|let) the (robot|arm)|"
    "use (the|your) (robot|arm|gripper|suction cup) to|be a good robot and|think you (could|can)|"
    "if (there is one|there are any|you (can)? (find|see) (one|it|any)) (?=,|.)|temporarily|eventually|"
    "ultimately|by the end (?=,|.)|"
    "do you mind|are you able to|(is it|would it be) possible (for you)? to|see if you can|why (do not (you|we)|not)|"
    "i (would like|would love|want|need|am going to need|will need) (for)? you to|"
    "(i|we) (would like|want|need) to (?!see|have|end)|(i think)? (you|we) (need to|should|have to|must|can|may)|"
    "(go ahead|be so kind|be a (dear|pal|sport|star|love)|do me a (favour|favor)) (and|,|:)|"
    "(help me|remember to|be sure to|make sure (to|you))|"
    "(your|the) (next|first|last|final|only)? (task|job|goal|mission|step) is to|all you (need|have) to do is|"
    "do not forget to|(right now|right away|straight away|for now|this time|as usual)|"
    "one (at a time|by one|after (the other|another))|in (any|either|whatever|whichever) order (you like)?|"
    "for (inspection|packing|shipping|storage|safekeeping|later|recycling|rework|review|testing)|"
    "to (make (some)? (room|space)|tidy up (?=,|.)|keep (things|it) tidy|free up (some)? (room|space))"
)
_OCCASION = (
    "(demo|test|trial|experiment|job|task|order|kit|request|instruction|instructions|command|step|exercise|challenge|"
    "favour|favor|goal|objective|todo|round|question|check|mission|assignment|ticket|batch|operation|op|idea|"
    "lesson|class|lab|video|game|puzzle|project|presentation|practice|warm up|warmup|reminder|note|plan)"
)
_KIND = (
    "(next|last|first|second|final|new|quick|simple|easy|little|small|kit|kitting|work|test|sanity|tricky|more|"
    "demo|lab|bonus|packing|sorting|stacking|assembly|cleanup|calibration|rotation|pick)"
)
_GREETINGS = (
    "(hey|hi|hello|greetings|howdy|hiya|yo|ok|okay|alright|all right|dear|good (morning|afternoon|evening|day)|"
    "excuse me|oh|um|uh|hmm) "
    "(there (?!is|are))? (,)? (little)? (robot|arm|buddy|mate|friend)? (,|:)?|robot (,|:)?|(how|what) about|"
    "(it is)? time to|try (to|and)?|"
    "i (think|reckon|guess|believe)|(i need|give me) a hand (,|:|.)|mind (?!the)|care to|fancy|proceed to|"
    "(make|build) a (little|small)? (tower|stack) by|(tidy|clean|clear) (up|things up) (by|and)|"
    f"for (the|this|our|my|your|a|today 's) W? W? {_OCCASION} (?=i|we|put|place|move)"
)
# These are passed over only where they stand alone between marks.
_ALONE = (
    "right (then)?|well|so|good|great|nice|perfect|cool|listen|morning|sorry to bother you|arm|buddy|mate|"
    "(good|nice|great) (job|work)|well done|no rush|good luck|much appreciated|that is (all|it)|(and)? you are done|"
    "(will|would|could|can) you|yeah|by the way|(just)? (one|N) (more|last)? (thing|things)|"
    f"(for|as|in)? (just)? (here is)? (the|this|our|my|your|a|an|one|today 's)? {_KIND}* {_OCCASION} "
    "((number|no (.)?)? N)? (of the day|for (you|today))?|"
    f"(for|as part of) (the|this|our|my|your|a|today 's) W? W? {_OCCASION} (N)?|just for (fun|practice)|"
    f"(an|a)? {_KIND} one|((do)? (the following|this)|here is (what (i|we) (want|need|would like)|the plan)) (?=:)|"
    "(time to)? (tidy|clean|clear) (up|the table|things up)? (time)? (?=:)|(cleanup|kitting|sorting|packing) "
    "(time)? (?=:)|"
    "sort (them|these|things|everything|the (objects|pieces|parts|items|table))? "
    "(by (shape|size|type|kind|color|colour)|as follows|like this)? (?=:)|"
    "(make|build) N (stacks|towers|piles) (?=:)|N (moves|steps|jobs|tasks|turns|rotations|swaps) (?=:)|"
    "(assemble|build|make|prepare|pack) (a|the|one|this) kit (?=:)"
)
_REASON = r"(?:, )?(?:because|since) (?:(?!and |but |then |so )[a-z']+ )+(?=[.,] )"

_ASIDES = tuple(
    re.compile(expression)
    for expression in (
        f"{_CLAUSE_START}(?:{pattern(_ALONE)})(?=[.,:] )(?:[,:] )?",
        f"{_WORD_START}(?:{pattern(_ANYWHERE)})",
        f"{_CLAUSE_START}(?:{pattern(_GREETINGS)})",
        _WORD_START + _REASON,
    )
)
_STRAY_MARKS = re.compile(r"(?<![^ ])[,:] (?=[.,:] )|(?:^|(?<=\. ))[,:] ")


def without_asides(tokens: str) -> str:
    before = ""
    while tokens != before:  # "ok, so, quick one: please ..."
        before = tokens
        for aside in _ASIDES:
            tokens = aside.sub("", tokens)
        tokens = _STRAY_MARKS.sub("", tokens)
    return tokens
