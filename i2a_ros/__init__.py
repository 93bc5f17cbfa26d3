"""Tell a robot arm what to do, in words, pictures or clicks."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from i2a_ros.core.errors import Ambiguous, BadInput, Fault, I2AError, NotFound
    from i2a_ros.core.frames import Picture
    from i2a_ros.core.runs import Candidate, Progress, Result
    from i2a_ros.findings import Finding
    from i2a_ros.ros.session import connect
    from i2a_ros.session import Look, Seen, Session, open_record, see, simulate
    from i2a_ros.skills.declaring import skill
    from i2a_ros.skills.goals import Place
    from i2a_ros.skills.robot import Robot
    from i2a_ros.skills.values import Obj, Point, Position

__all__ = [
    "Ambiguous",
    "BadInput",
    "Candidate",
    "Fault",
    "Finding",
    "I2AError",
    "Look",
    "NotFound",
    "Obj",
    "Picture",
    "Place",
    "Point",
    "Position",
    "Progress",
    "Result",
    "Robot",
    "Seen",
    "Session",
    "connect",
    "open_record",
    "see",
    "simulate",
    "skill",
]

# Every node and command imports this package, so a name's module is imported when the name is used.
_MODULES = {
    "core.errors": ("Ambiguous", "BadInput", "Fault", "I2AError", "NotFound"),
    "core.frames": ("Picture",),
    "core.runs": ("Candidate", "Progress", "Result"),
    "findings": ("Finding",),
    "ros.session": ("connect",),
    "session": ("Look", "Seen", "Session", "open_record", "see", "simulate"),
    "skills.declaring": ("skill",),
    "skills.goals": ("Place",),
    "skills.robot": ("Robot",),
    "skills.values": ("Obj", "Point", "Position"),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
