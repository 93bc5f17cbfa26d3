"""Faults of the simulated hardware, each behind a switch: for tests, and for trying out a client."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import partial

from std_srvs.srv import SetBool

from i2a_ros.ros.nodes.shell import Shell


@dataclass
class Faults:
    camera_stopped: bool = False
    camera_frozen: bool = False  # it repeats its last frame, stamp and all
    camera_covered: bool = False
    joint_states_stopped: bool = False  # the controller goes on
    protective_stop: bool = False  # the controller brakes, and takes no trajectory
    sagging: bool = False  # the arm hangs off its set points, as under a load
    blocked: bool = False  # the arm stands, while the controller goes on and reports success


def offer_faults(shell: Shell) -> Faults:
    faults = Faults()

    def switch(name: str, request: SetBool.Request, _: SetBool.Response) -> SetBool.Response:
        setattr(faults, name, request.data)
        return SetBool.Response(success=True)

    for fault in fields(faults):
        shell.node.create_service(SetBool, f"bridge/faults/{fault.name}", partial(switch, fault.name))
    return faults
