"""`i2a stop`, for a command that moves the arm while no graph runs."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from std_srvs.srv import Trigger

from i2a_msgs.msg import Heartbeat
from i2a_ros.core.errors import Fault
from i2a_ros.ros.link import LATEST, Link

_BEAT_SECONDS = 0.2


@contextmanager
def stoppable(link: Link, cancel: Event) -> Iterator[None]:
    """Stands in the executor's place. A stop sets `cancel`, and is answered once the block has ended."""
    over, faults, beat = Event(), list[str](), Heartbeat(session=secrets.randbits(63) + 1)
    heart = link.node.create_publisher(Heartbeat, "executor/heartbeat", LATEST)

    def stop(_: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        cancel.set()
        while not over.wait(_BEAT_SECONDS):
            heart.publish(beat)
        return Trigger.Response(success=not faults, message=faults[0] if faults else "The calibration is stopped.")

    def serve() -> None:
        while not link.wait(over.is_set, _BEAT_SECONDS):
            heart.publish(beat)
        link.wait(lambda: False, _BEAT_SECONDS)  # for the answer to leave

    link.node.create_service(Trigger, "stop", stop)
    link.node.create_service(Trigger, "reset", lambda *_: Trigger.Response(success=True, message="It is not stopped."))
    (thread := Thread(target=serve)).start()
    try:
        yield
    except Fault as fault:
        faults.append(str(fault))
        raise
    finally:
        over.set()
        thread.join()
