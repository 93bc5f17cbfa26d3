"""What the commands print. Users' and models' text is never read as markup or as an escape code."""

from __future__ import annotations

import json
import os
import re
import signal
import sys
from dataclasses import asdict

from rich.console import Console
from rich.prompt import Confirm

from i2a_ros.core.runs import Progress, Result

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STATUS_STYLES = {"succeeded": "bold green", "ambiguous": "bold yellow", "cancelled": "bold yellow"}

console = Console(markup=False, emoji=False, highlight=False)
errors = Console(stderr=True, markup=False, emoji=False, highlight=False)  # progress goes here too
_document = sys.stdout


def reserve_stdout() -> None:
    """Keep standard output for `print_json`: PyBullet and DDS write to it from C."""
    global _document
    _document = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)


def print_json(document: object) -> None:
    print_line(json.dumps(document, allow_nan=False))


def print_line(text: str) -> None:
    print(text, file=_document, flush=True)


def say(text: str, style: str = "", to: Console = console) -> None:
    to.print(_CONTROL.sub("\N{REPLACEMENT CHARACTER}", text), style=style, soft_wrap=True)


def refuse(message: str, as_json: bool) -> None:
    if as_json:
        print_json(asdict(Result("refused", message)))
    else:
        say(f"refused: {message}", "bold red", errors)


def show_progress(progress: Progress) -> None:
    say(f"{progress.stage:>9}  {progress.message}", "dim", errors)


def show_result(result: Result) -> None:
    if result.program:
        say(f"\nProgram ({result.planner}):", "bold")
        say("\n".join(f"    {line}" for line in result.program.splitlines()) + "\n", "cyan")
    for notice in result.notices:
        say(f"note: {notice}", "yellow")
    say(f"{result.status}: {result.message}", _STATUS_STYLES.get(result.status, "bold red"))
    for candidate in result.candidates:
        say(f"  {candidate.label}: --point it={candidate.pixel[0]},{candidate.pixel[1]}")
    if result.report:
        say(f"Report: {result.report}")


def ask_approval(progress: Progress) -> bool:
    say(progress.program, "cyan", errors)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # so that Ctrl-C ends the prompt
    try:
        return Confirm.ask("Go ahead?", console=errors, default=False)
    except (EOFError, KeyboardInterrupt):
        return False
    finally:
        signal.signal(signal.SIGINT, handler)
