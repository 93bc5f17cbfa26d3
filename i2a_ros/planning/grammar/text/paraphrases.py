"""Turns of phrase that are put into other words with the same meaning, so that the rules need only one."""

from __future__ import annotations

import re
from typing import Any

from i2a_ros.planning.grammar.lexicon import known_words, lemmas, pattern

_START = r"(^|[.,:] |\bthen |\bnow )"
_WHAT = r"(?<=[a-z] )(?<!\bme )(?<!\bus )(?<!know )(?<!\band )(?<!\bnow )(?<!\bso )what"  # that asks nothing
_HAS = r"(?=(?:is|are|sits|lies|has|matches|looks|shares) )"
_RANKED = (
    r"(?=(?:is|sits|lies) (?:the )?(?:[a-z]+(?:est|most)|nearer|closer|further|farther|bigger|larger|smaller|taller|"
    r"shorter|directly|immediately|just|at \$\d+) )"
)


def _the(match: re.Match[str]) -> str:
    return f"the {match[1] or 'object '}"


_PARAPHRASES: tuple[tuple[re.Pattern[str], Any], ...] = tuple(
    (re.compile(said), plain)
    for said, plain in (
        # A form: "object: star, destination: tray".
        (r"(^|[.,] )(?:(?:pick |source )?(?:object|item|part)|source|pick|pick up|what|from) : ", r"\1"),
        (
            r"(?:[.,] )?\b(?:(?:drop|drop off|place|target) )?(?:destination|dest|target|place|to|where|location|"
            r"container) : (?!#)",
            "to ",
        ),
        (r"(?:[.,] )?\b(?<!wrong )(?:angle|direction|distance|amount) : ", ""),
        (r"(?:[.,] )?\baction : ", ", "),
        (rf"\b(?:whatever|whichever|{_WHAT}|all that) {_RANKED}", "the object that "),
        (rf"\b(?:whatever|all that) {_HAS}|\b{_WHAT} (?=is (?:in|inside|on|left|next) )", "everything that "),
        (r"\beverything that is left (?!of |hand )(?:over )?", "everything else "),
        (rf"\b(?:whichever|whatever) (?:one )?(of (?:[a-z\d]+ ){{1,8}}?){_HAS}", r"the one \1that "),
        (rf"\b(?:whichever|whatever) ((?:[a-z]+ ){{1,3}}?){_HAS}", r"the \1that "),
        (r"^(?:move|put|place|pick place) \( ([^(),]+), ([^(),]+)\) ", r"move \1to \2"),
        (r"^(rotate|turn|swap) \( ([^()]+)\) ", r"\1 \2"),
        (rf"{_START}(?:move )?from (\$\d+ to )", r"\1move \2"),
        (r"\b(?:color|colour) (?:sort|match) ([^.]+?)(?=\. )", r"sort \1by color "),
        (r"\bneither (the [a-z]+est )nor ", r"not \1that is not "),
        (r"\b(that (?:is|are) not (?:[a-z]+ ){1,3})(?:,|and) not ", r"\1that is not "),
        (r"\b(the (?:(?!the )[a-z]+ ){1,3})'s (?:nearest|closest) neighbou?r ", r"the object nearest \1"),
        (r"\bthe (?:nearest|closest) neighbou?r of ", "the object nearest "),
        (r"\b(star|heart|triangle|triangular|shaped) (?:tile|token|figure|cutout)(s?) ", r"\1 piece\2 "),
        (r"\b(?:whichever|whatever|what) ((?:[a-z]+ ){0,2}?)(?=i (?:am |have )?(?:click|point|mark))", _the),
        (r"(?<!the )\bright (?=above |below |behind |in front of )", "directly "),
        (r"\ball (?:but|except) (the [a-z]+est )([a-z]+ )(?<!one )", r"every \2except \1one "),
        (r"^it is ((?!not )[^.?]+?)(?:that |which )?(?:i (?:want|need) |(?=goes |belongs |should |needs ))", r"\1"),
        (
            r"^(?:\. )*((?:[a-z]+ ){1,4})\. (?=(?:in|into|on|onto|to) (?:[a-z]+ ){1,4}\. )",
            r"\1",
        ),  # "The star. In the tray."
        (r"\b(?:change|adjust|alter) ((?:[a-z]+ ){1,4})'s (?:orientation|angle|heading|yaw) by ", r"rotate \1by "),
        (r"\b(?:change|adjust|alter) the (?:orientation|angle|heading|yaw) of ([^.]+?)by ", r"rotate \1by "),
        (r"\b(?:set|change) ((?:[a-z]+ ){1,4})'s (?:position|location) to ", r"move \1to "),
        (r"\b(swap|switch|exchange) ([^.]+?)'s (?:positions|places|spots) ", r"\1 \2"),
        (r"\b(?:put|place|move) ([^.]+?)(?:in|into|to) each other 's (?:places|spots|positions|place) ", r"swap \1"),
        (r"\b(that (?:is|are) (?:[a-z]+ ){1,3})(?:and|but) (is|are) ", r"\1that \2 "),
        (r"\bthis (?:object |one |thing )?on the table : (?=#)", "this "),
        (rf"{_START}((?:call|name) (?:[^., ]+ )+?)(?<!\ba )(?<!\ban )(?=[a-z]+ (?:[.,]|and|then) )", r"\1\2: "),
        (r"\bas soon as ", "once "),
        (r"\bfrom there (?=to |into |onto )", "then "),
        (r"\bthe contents of ", "everything from "),
        (r"\bin (?:color|colour|shape) (?=[.,] |in |into |on |onto |to |goes |go )", ""),
    )
)
_BEFORE_INFLECTED_VERB = re.compile(
    pattern(
        "((after|before|once|when|by) (you (have)?|having)?|having|mind|fancy|about|try|needs|need|"
        "(done|finished) (with)?)"
    )
    + r"(?P<verb>[a-z]+) "
)
_PHOTO = pattern("(the|this|that) (picture|photo|image)")
_PHOTO_GIVEN = re.compile(
    pattern(
        "(here is|this is|attached is|(i|they|someone|(the|my) W) (sent|uploaded|took) (me|us|you)?|look at|"
        "see|i have|i attached) (a|an|the|this|my) (reference)? (picture|"
        "photo|image) (:|,)?"
    )
    + r"(?P<picture>#\d+) (?=[.,] |and )"
)


def paraphrased(tokens: str) -> str:
    for said, plain in _PARAPHRASES:
        tokens = said.sub(plain, tokens)
    if given := _PHOTO_GIVEN.search(tokens):  # "Here is a photo: {a}. Put the thing in the photo ..."
        rest, uses = re.subn(rf"({_PHOTO})(?!#|: #)", rf"\1{given['picture']} ", tokens[given.end() :])
        return tokens[: given.start()] + (rest if uses else f"here is {given['picture']} {rest}")
    return tokens


def with_base_verbs(tokens: str) -> str:
    """ "After rotating it" becomes "after rotate it"."""
    return _BEFORE_INFLECTED_VERB.sub(_base_verb, tokens)


def _base_verb(match: re.Match[str]) -> str:
    word = match["verb"]
    if word in ("done", "finished", "matching", "green", "red") or not word.endswith(("ing", "ed", "en", "lt", "id")):
        return match[0]
    base = lemmas(word).get("VERB", (word,))[0]
    return match[0].removesuffix(f"{word} ") + f"{base if base in known_words() else word} "
