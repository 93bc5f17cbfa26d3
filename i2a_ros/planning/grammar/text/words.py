"""From an instruction to plain tokens, with its pictures, clicks and places marked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher

from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.runs import PLACEHOLDER, Brief
from i2a_ros.planning.grammar.lessons import with_lessons
from i2a_ros.planning.grammar.lexicon import is_reserved
from i2a_ros.planning.grammar.text.asides import without_asides
from i2a_ros.planning.grammar.text.paraphrases import paraphrased, with_base_verbs
from i2a_ros.planning.grammar.text.spelling import plain, with_digits, without_numbering
from i2a_ros.planning.grammar.text.typos import repaired

_QUOTED_CHARS = 200
_POINTING = ("here", "there", "this", "that", "it")


@dataclass(frozen=True)
class Text:
    """Tokens, each followed by a space. "#0", "$1" and "@2" stand for a picture, a click and a place.

    "%3" stands for a word that was taught by examples, and its name is an expression. "t_shirt" is named "T-shirt".
    """

    tokens: str
    names: Mapping[str, str]
    typed: str = ""

    def quoted(self, message: str) -> str:
        """The message with each quotation of tokens turned back into the words that were typed."""
        typed, tokens = list(re.finditer(r"\{.*?\}|\w+|\S", self.typed)), self.tokens.split()
        changes = SequenceMatcher(None, tokens, [word[0].lower() for word in typed], autojunk=False).get_opcodes()
        spans = [
            (start + at - first, start + at - first) if change == "equal" else (start, end - 1)
            for change, first, last, start, end in changes
            for at in range(first, last)
        ]

        def as_typed(match: re.Match[str]) -> str:
            before, found, _ = f" {self.tokens}".partition(f" {match[2]} ")
            covered = spans[len(before.split()) :][: len(match[2].split())] if found else []
            words = typed[covered[0][0] : covered[-1][1] + 1] if covered else []
            return repr(self.typed[words[0].start() : words[-1].end()][:_QUOTED_CHARS]) if words else match[0]

        return self.shown(re.sub(r"(?<!\w)(['\"])(.+?)\1(?!\w)", as_typed, message))

    def shown(self, tokens: str) -> str:
        def name(token: str) -> str:
            known = self.names.get(token, token)
            return f"{{{known}}}" if token in self.names and token[0] in "#$" else known

        return re.sub(r"[#$@]\d+|\w+_\w*", lambda match: name(match[0]), re.sub(r"%\d+", "(as shown)", tokens))


def read(brief: Brief, names: dict[str, str] | None = None, program: str = "") -> Text:
    """The turns of a conversation share `names`, so that their tokens differ. An earlier turn has its `program`."""
    names = {} if names is None else names

    def token(mark: str, name: str) -> str:
        new = f"{mark}{len(names)}"
        names[new] = name
        return new + " "

    tokens = ""
    for index, part in enumerate(PLACEHOLDER.split(without_numbering(brief.request.instruction))):
        tokens += token(_mark(part, brief), part) if index % 2 else plain(part, names)
    tokens = with_lessons(tokens + ". ", names)
    for word in _POINTING:  # a click called "here" needs no braces
        if word in brief.request.points and word not in PLACEHOLDER.findall(brief.request.instruction):
            tokens = re.sub(rf"\b{word} (?!is |are )", token("$", word), tokens, count=1)
    for name in sorted(brief.cell.places, key=len, reverse=True):
        words = plain(name, {}).replace("_", " ").split()
        if words and not is_reserved(" ".join(words)):
            said = "[ _]".join(map(re.escape, words))
            tokens = re.sub(rf"\b(the|to|in|into|on|onto|at) {said} ", rf"\1 {token('@', name)}", tokens)
    tokens = paraphrased(without_asides(with_digits(with_base_verbs(repaired(_marks_within(tokens))))))
    nouns = re.findall(r'find\("(.+?)"', program) if program else [obj.name for obj in brief.objects]
    return Text(_with_articles(tokens, nouns), names, brief.request.instruction)


def _with_articles(tokens: str, nouns: Iterable[str]) -> str:
    """ "Golf" is no verb where there is a golf ball."""
    for noun in sorted({noun.lower() for noun in nouns if " " in noun and not noun.startswith("the ")}):
        tokens = re.sub(rf"(^|[.,:] |\b(?:and|then) )(?={re.escape(noun)} )", r"\1the ", tokens)
    return tokens


def _marks_within(tokens: str) -> str:
    """In "What is this? {a}" the mark belongs to the sentence."""
    return re.sub(r"\b((?:this|that) (?:one |thing |object )?)([.?] )([#$]\d+ )\. $", r"\1\3\2", tokens)


def _mark(name: str, brief: Brief) -> str:
    kinds = {"#": brief.request.pictures, "$": brief.request.points, "@": brief.cell.places}
    for mark, known in kinds.items():
        if name in known:
            return mark
    hint = suggest(name, [known for kind in kinds.values() for known in kind])
    raise BadInput(f"The instruction names {{{name}}}, but no picture or click has that name. {hint}")
