"""The front door: a robot to talk to, and perception without one."""

from i2a_ros.session.base import BUSY, Config, Look, Session, settings_of
from i2a_ros.session.interrupts import Approver
from i2a_ros.session.local import LocalSession, SimulatedSession, open_record, see, simulate, true_states
from i2a_ros.session.seen import Seen

__all__ = [
    "BUSY",
    "Approver",
    "Config",
    "LocalSession",
    "Look",
    "Seen",
    "Session",
    "SimulatedSession",
    "open_record",
    "see",
    "settings_of",
    "simulate",
    "true_states",
]
