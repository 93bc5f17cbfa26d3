"""The robot API: the built-in skills and the user's own, and the stubs that describe them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module
from types import ModuleType
from typing import Any

from i2a_ros.core.errors import BadInput
from i2a_ros.skills import answering, comparing, finding, follow_ups, moving
from i2a_ros.skills.declaring import Declaration, declaration_of, type_stubs
from i2a_ros.skills.robot import Robot

_HEAD = """\
from typing import Literal, NoReturn
# Metres and degrees, as seen from above: right is +y, and south (down, the front) is +x."""


def declared_in(module: ModuleType) -> dict[str, Declaration]:
    return {found.name: found for found in map(declaration_of, vars(module).values()) if found}


STILL = declared_in(finding) | declared_in(comparing) | declared_in(answering)  # these never move the arm
FOLLOW_UPS = declared_in(follow_ups)
BUILT_IN = STILL | declared_in(moving) | FOLLOW_UPS


def load_skills(modules: Iterable[str] = (), functions: Iterable[Callable[..., Any]] = ()) -> dict[str, Declaration]:
    """The built-in skills, then those of the modules, then the functions, by name."""
    own = [found for name in modules for found in _skills_of(name)]
    for function in functions:
        if not (found := declaration_of(function)):
            raise BadInput(f"{getattr(function, '__name__', function)!r} is no skill. Put @i2a_ros.skill above it.")
        own.append(found)
    skills = dict(BUILT_IN)
    for found in own:
        if skills.setdefault(found.name, found) is not found or found.name in Robot.RESERVED:
            raise BadInput(f"The name of the skill {found.name!r} is taken already. Give it another.")
    return skills


def stubs(skills: Iterable[Declaration]) -> str:
    """What the type check and the LLM's prompt are both made from."""
    return "\n".join([_HEAD, type_stubs(), *(declared.stub for declared in skills)])


def _skills_of(name: str) -> Iterable[Declaration]:
    try:
        found = declared_in(import_module(name))
    except BadInput as error:
        raise BadInput(f"The skills of {name!r} cannot be used. {error}") from error
    except Exception as error:  # importing runs the user's code, which may raise anything
        raise BadInput(
            f"Cannot load the skills of {name!r}: {type(error).__name__}: {error}. "
            "Name a module, such as my_lab.skills, that is installed or on PYTHONPATH."
        ) from error
    if not found:
        raise BadInput(f"The module {name!r} has no skill. Put @i2a_ros.skill above its functions.")
    return found.values()
