"""`@skill`: a function's signature and docstring become its entry in the robot API."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NoReturn, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, validate_call

from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Picture
from i2a_ros.core.objects import Aspect
from i2a_ros.skills.goals import Place
from i2a_ros.skills.relations import Measure, Side
from i2a_ros.skills.values import ATTRIBUTES, Examples, Obj, Point, Position

Function = TypeVar("Function", bound=Callable[..., Any])

HANDLES = {Obj: "Obj", Picture: "Picture", Point: "Point", Place: "Place"}  # values that stay outside the sandbox
_PLAIN = {NoneType: "None", NoReturn: "NoReturn", bool: "bool", int: "int", float: "float", str: "str"}
_ALIASES = {"Position": Position, "Aspect": Aspect, "Side": Side, "Measure": Measure, "Examples": Examples}
_USABLE = "Use bool, int, float, str, Literal, Obj, Picture, Point, Place, None, or lists, tuples and unions of them."


@dataclass(frozen=True)
class Declaration:
    name: str
    function: Callable[..., Any]  # checks its arguments
    stub: str
    returns: str  # as the stub writes it; empty if the function does not say


def skill(function: Function) -> Function:
    """Make a function a skill, which programs can call. Its first parameter is the robot.

    It is your own trusted code, outside the sandbox, and it runs in the rehearsal as well as for real.
    """
    try:
        function.declaration = _declared(function)  # type: ignore[attr-defined]
    except (TypeError, NameError) as error:
        raise BadInput(f"{getattr(function, '__name__', function)!r} cannot be a skill: {error}") from error
    return function


def declaration_of(value: object) -> Declaration | None:
    found = getattr(value, "declaration", None)
    return found if isinstance(found, Declaration) else None


def type_stubs() -> str:
    """The types that the skills' stubs name."""
    aliases = [f"{name} = {_written(kind, but=name)}" for name, kind in _ALIASES.items()]
    fields = [
        f"    {name}: {_written(get_type_hints(value.fget)['return'])}"
        + (f"  # {value.__doc__}" if value.__doc__ else "")
        for name, value in ATTRIBUTES.items()
    ]
    others = [f"class {name}: ..." for kind, name in HANDLES.items() if kind is not Obj]
    return "\n".join([*aliases[:-1], "class Obj:", f'    """{Obj.__doc__}"""', *fields, *others, aliases[-1]])


def _declared(function: Callable[..., Any]) -> Declaration:
    if not inspect.isfunction(function) or not function.__name__.isidentifier() or function.__name__[0] == "_":
        raise TypeError("it must be defined with `def`, under a name that does not begin with an underscore.")
    if function.__code__.co_flags & (inspect.CO_COROUTINE | inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR):
        raise TypeError("it must be a plain function, without `async` or `yield`.")
    hints = get_type_hints(function)
    parameters = list(inspect.signature(function).parameters.values())
    robot = parameters.pop(0) if parameters else None
    if robot is None or robot.kind > robot.POSITIONAL_OR_KEYWORD or hints.get(robot.name) in (*HANDLES, *_PLAIN):
        raise TypeError("its first parameter must be the robot, as in `def tidy(robot, thing: Obj) -> None`.")
    written: list[str] = []
    for parameter in parameters:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise TypeError(f"give each parameter a name of its own, in place of `{parameter}`.")
        if parameter.name not in hints:
            raise TypeError(f"its parameter {parameter.name!r} has no type. {_USABLE}")
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in written:
            written.append("*")
        default = "" if parameter.default is parameter.empty else f" = {_default(parameter.default)}"
        written.append(f"{parameter.name}: {_written(hints[parameter.name])}{default}")
    returns = _written(hints["return"]) if "return" in hints else ""
    head = f"def {function.__name__}({', '.join(written)}){returns and f' -> {returns}'}:"
    said = (inspect.getdoc(function) or "").replace("\\", "\\\\").replace('"""', "'" * 3)
    said += " " * said.endswith('"')
    body = "\n" + textwrap.indent(f'"""{said}"""', "    ") if said else " ..."
    checked = validate_call(function, config=ConfigDict(arbitrary_types_allowed=True))  # type: ignore[call-overload]
    return Declaration(function.__name__, checked, head + body, returns)


def _default(value: object) -> str:
    parts = value if isinstance(value, tuple | list) else [value]
    return (
        repr(value).replace("'", '"') if all(type(part) in _PLAIN and "'" not in f"{part}" for part in parts) else "..."
    )


def _bare(kind: Any) -> Any:
    """The type without its `Annotated` constraints."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _bare(parts[0])
    return origin[tuple(map(_bare, parts))] if origin in (list, tuple) and parts else kind


def _written(kind: Any, but: str = "") -> str:
    kind = _bare(kind)
    if alias := next((name for name, known in _ALIASES.items() if _bare(known) == kind and name != but), None):
        return alias
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return " | ".join(map(_written, parts))
    if origin in (list, tuple) and parts:
        return f"{origin.__name__}[{', '.join('...' if part is ... else _written(part) for part in parts)}]"
    if origin is Literal and all(type(part) in _PLAIN for part in parts):
        return f"Literal[{', '.join(map(_default, parts))}]"
    if name := _PLAIN.get(kind) or HANDLES.get(kind):
        return name
    raise TypeError(f"a program cannot pass or get {getattr(kind, '__name__', kind)}. {_USABLE}")
