from contextlib import nullcontext
from threading import Event, Thread
from unittest.mock import MagicMock

import pytest

from i2a_ros.core.errors import Cancelled, Fault


@pytest.mark.parametrize("ending", [Cancelled("Stopped."), Fault("The arm is STILL MOVING.")])
def test_stop_succeeds_only_if_the_arm_came_to_rest(ending, tmp_path, monkeypatch):
    from i2a_ros.ros.nodes import executor

    monkeypatch.setattr(executor, "Goals", MagicMock())
    shell, moving = MagicMock(), Event()
    shell.timeouts.heartbeat = 30

    def clear_view(scene, cancel):
        moving.set()
        cancel.wait()
        raise ending

    watchdog = MagicMock(guarding=lambda *_: nullcontext())
    node = executor.Executor(shell, MagicMock(clear_view=clear_view), watchdog, tmp_path / "latch")
    Thread(target=pytest.raises, args=(type(ending), node._move, executor.Execute.Goal(), Event())).start()
    assert moving.wait(30)
    answer = node._stop(None, None)
    assert answer.success == isinstance(ending, Cancelled)
    assert ("STILL MOVING" in answer.message) != answer.success
