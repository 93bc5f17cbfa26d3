"""From a model's reply to the one program that it means."""

from __future__ import annotations

import ast
import re
import textwrap
from dataclasses import dataclass

from i2a_ros.core.errors import NotUnderstood, ProgramError
from i2a_ros.core.limits import MAX_PROGRAM_CHARS

_THOUGHT_TAGS = "think|thinking|reasoning|thought"
_THOUGHT_START = re.compile(rf"<(?:{_THOUGHT_TAGS})>|\[THINK\]", re.IGNORECASE)
_THOUGHT_END = re.compile(rf"</(?:{_THOUGHT_TAGS})>|\[/THINK\]|<\|channel\|>final<\|message\|>", re.IGNORECASE)
_FENCE = re.compile(r"(?:`{3,}|~{3,})(?:[ \t]*([\w+-]*)[ \t]*$)?", re.MULTILINE)
_PYTHON_TAGS = ("", "python", "python3", "py")
_ASK_AGAIN = "Reply with the whole program in one ```python fence."
_QUOTED_CHARS = 200  # of a reply that holds no program


@dataclass(frozen=True)
class Reply:
    text: str
    finish_reason: str = "stop"
    refusal: str = ""
    reasoned: bool = False  # the server sent reasoning apart from the text


def read_program(reply: Reply) -> str:
    """The final answer's program. Raises `ProgramError` if asking again may help."""
    if reply.refusal or reply.finish_reason == "content_filter":
        raise NotUnderstood(f"The model declined: {_quoted(reply.refusal or 'its content filter stopped it')}")
    if reply.finish_reason in ("length", "max_tokens", "abort", "error"):
        raise ProgramError("The model's reply was cut off before its end. Write a shorter program, with no comments.")
    answer = _THOUGHT_END.split(reply.text.replace("\r\n", "\n"))[-1]
    if _THOUGHT_START.search(answer):
        raise ProgramError(f"The model's reply ends inside its reasoning. {_ASK_AGAIN}")
    if reply.reasoned and not answer.strip():
        raise ProgramError(
            "The model's whole reply came in reasoning_content, and none in content; the server's reasoning parser "
            f"may not suit the model. {_ASK_AGAIN}"
        )
    if not answer.strip():
        raise ProgramError(f"The model's reply is empty. {_ASK_AGAIN}")
    if _FENCE.search(answer):
        return _fenced(answer)
    if not _is_code(_tidy(answer)):
        raise ProgramError(f"The model's reply is not a program: {_quoted(answer)} {_ASK_AGAIN}")
    return _tidy(answer)


def _fenced(answer: str) -> str:
    fences = list(_FENCE.finditer(answer))
    if len(fences) % 2:
        raise ProgramError(f"A code fence in the model's reply is never closed. {_ASK_AGAIN}")
    programs = {
        _tidy(answer[start.end() : end.start()])
        for start, end in zip(fences[::2], fences[1::2], strict=True)
        if (start[1] or "").lower() in _PYTHON_TAGS
    } - {""}
    # Two blocks may be a draft and its correction, two halves, or two options: none is safe to pick.
    if len(programs) != 1:
        raise ProgramError(f"The model's reply holds {len(programs)} programs. {_ASK_AGAIN}")
    return programs.pop()


def _tidy(code: str) -> str:
    return textwrap.dedent(code).strip()


def _is_code(text: str) -> bool:
    """Prose such as "Done" is valid Python too, so a call is asked for."""
    try:
        return len(text) <= MAX_PROGRAM_CHARS and any(isinstance(node, ast.Call) for node in ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _quoted(text: str) -> str:
    return repr(" ".join(text.split())[:_QUOTED_CHARS]) + "."
