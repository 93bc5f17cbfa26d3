"""Type-checking and running a program in a worker process that has no files, network or processes."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from importlib.resources import files
from threading import Event
from typing import Any

import numpy as np
import pydantic_monty as monty

from i2a_ros.core.errors import Ambiguous, Cancelled, NotFound, ProgramError
from i2a_ros.core.limits import MAX_PROGRAM_CHARS
from i2a_ros.core.settings.runtime import RuntimeSettings
from i2a_ros.skills.api import stubs
from i2a_ros.skills.declaring import HANDLES, Declaration
from i2a_ros.skills.robot import Robot
from i2a_ros.skills.values import ATTRIBUTES, Obj

_MAX_CALLS = 5_000  # of the robot API in one program; a hundred moves need a few hundred
_MAX_ERROR_CHARS = 800
_PLAIN_RETURNS = ("None", "bool", "int", "float", "str")
_PRELUDE = files("i2a_ros.runtime").joinpath("prelude.txt").read_text(encoding="utf-8")


class Sandbox:
    """Runs one program against the functions of the robot API.

    A program can catch only `NotFound` and `Ambiguous`, as `LookupError`. After any other error it
    is never resumed, so no `except` or `finally` can run a further skill.
    """

    def __init__(
        self, skills: Mapping[str, Declaration], robot: Robot, settings: RuntimeSettings, cancel: Event
    ) -> None:
        self.line = 0
        self._skills, self._robot, self._settings, self._cancel = skills, robot, settings, cancel
        # The program calls these directly, so that progress can name its line. The rest go through the
        # prelude, which turns what they return into objects.
        self._direct = {name for name, declared in skills.items() if declared.returns in _PLAIN_RETURNS}
        self._held: list[object] = []
        self._raised: dict[str, NotFound | Ambiguous] = {}

    def run(self, program: str, deadline: Callable[[], bool] = lambda: False) -> None:
        """Raises `ProgramError` if the program is invalid, crashes, or is still running once `deadline()`."""
        source = _with_main_called(program)
        seconds = self._settings.program_seconds
        limits = monty.ResourceLimits(
            max_feed_duration_secs=seconds,
            max_memory=self._settings.program_megabytes * 2**20,
            max_suspensions=_MAX_CALLS,
        )
        try:
            with (
                monty.Monty(max_processes=1, request_timeout=seconds + 10) as pool,
                pool.checkout(
                    limits=limits,
                    type_check=True,
                    type_check_stubs=stubs(self._skills.values()),
                    type_check_format="concise",
                    # A fixed seed makes the live run take the path that was rehearsed.
                    os_policy={"sleep": "zero", "random_start": {"seed": 0}},
                ) as session,
            ):
                session.feed_run(_prelude(self._skills.keys() - self._direct), skip_type_check=True)
                step = session.feed_start(source, print_callback=lambda stream, text: None)
                while not isinstance(step, monty.MontyComplete):
                    if self._cancel.is_set():
                        raise Cancelled("Stopped on request.")
                    if deadline():
                        raise ProgramError("The program does not come to an end.")
                    step = self._answer(step, source)
        except monty.MontyTypingError as error:
            found = re.sub(r"^main\.py:(\d+):\d+: \w+\[[\w-]+\]", r"line \1:", error.display().strip(), flags=re.M)
            raise ProgramError(f"The program does not pass the type check: {found[:_MAX_ERROR_CHARS]}") from error
        except monty.MontyRuntimeError as error:
            if self._cancel.is_set():  # a loop that calls nothing hears no cancel until its time is up
                raise Cancelled("Stopped on request.") from error
            if original := self._raised.get(error.display("msg")):
                raise original from None
            if isinstance(error.exception(), TimeoutError):
                raise ProgramError(
                    f"The program does not come to an end within the time limit of {seconds:g} s "
                    "(runtime.program_seconds)."
                ) from error
            lines = [frame.line for frame in error.traceback() if frame.filename.endswith("-1>")]
            where = f" at line {lines[-1]}" if lines else ""
            raise ProgramError(f"The program stopped{where}: {error.display('type-msg')[:_MAX_ERROR_CHARS]}") from error
        except monty.MontyError as error:
            raise ProgramError(f"The sandbox ended the program: {str(error)[:_MAX_ERROR_CHARS]}") from error

    def _answer(self, step: monty.SyncSnapshot, source: str) -> monty.SyncSnapshot:
        if isinstance(step, monty.NameLookupSnapshot):
            known = step.variable_name in self._direct
            return step.resume(value=self._function(step.variable_name)) if known else step.resume()
        if not isinstance(step, monty.FunctionSnapshot) or step.is_os_function:
            raise ProgramError("A program cannot use files, processes, the network or modules such as numpy.")
        name = step.function_name.removeprefix("_host_")
        if name not in self._skills:
            raise ProgramError(f"The robot API has no function {name!r}.")
        if name in self._direct:
            self.line = source.encode()[: step.position.start].count(b"\n") + 1
        try:
            args, kwargs = self._to_host(step.args), {key: self._to_host(v) for key, v in step.kwargs.items()}
            value = getattr(self._robot, name)(*args, **kwargs)
        except (NotFound, Ambiguous) as error:
            self._raised[str(error)] = error
            return step.resume({"exc_type": "LookupError", "message": str(error)})
        return step.resume({"return_value": self._to_program(name, value)})

    def _function(self, name: str) -> Callable[..., object]:
        """The sandbox knows a function of the host by its name alone."""
        return inspect.unwrap(self._skills[name].function)

    def _to_program(self, name: str, value: object) -> object:
        if isinstance(value, list | tuple):
            return (list if isinstance(value, list) else tuple)(self._to_program(name, item) for item in value)
        if isinstance(value, np.generic):
            return value.item()
        if value is None or isinstance(value, int | float | str):
            return value
        if type(value) not in HANDLES or name in self._direct:
            raise ProgramError(f"The skill {name}() returned a {type(value).__name__}, which it does not declare.")
        self._held.append(value)
        attributes = {key: getattr(value, key) for key in ATTRIBUTES} if isinstance(value, Obj) else {}
        return {"kind": HANDLES[type(value)], "_key": len(self._held) - 1, **attributes}

    def _to_host(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(self._to_host(item) for item in value)
        if isinstance(value, monty.MontyClassProxy):
            key = value.attributes.get("_key")
            if isinstance(key, int) and 0 <= key < len(self._held):
                return self._held[key]
        return value


def _prelude(names: Iterable[str]) -> str:
    wrapper = "def {0}(*args, **kwargs):\n    return _unpacked(_host_{0}(*args, **kwargs))\n"
    return _PRELUDE + "".join(wrapper.format(name) for name in names)


def _with_main_called(program: str) -> str:
    """A program may be top-level statements, or a `main()` that it does or does not call."""
    if len(program) > MAX_PROGRAM_CHARS:
        raise ProgramError(f"The program has {len(program):,} characters; the limit is {MAX_PROGRAM_CHARS:,}.")
    program = program.replace("\r\n", "\n")
    try:
        tree = ast.parse(program)
    except SyntaxError as error:
        raise ProgramError(f"The program is not Python: line {error.lineno}: {error.msg}.") from error
    except (RecursionError, MemoryError, ValueError) as error:
        raise ProgramError("The program cannot be parsed: it is nested too deeply, or is not text.") from error
    defined = any(isinstance(node, ast.FunctionDef) and node.name == "main" for node in tree.body)
    used = any(isinstance(node, ast.Name) and node.id == "main" for node in ast.walk(tree))
    return f"{program}\nmain()\n" if defined and not used else program
