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


def test_a_stop_and_a_held_object_that_the_first_release_left_in_the_cache_are_kept(tmp_path, monkeypatch):
    from i2a_ros.ros.nodes.executor import kept_state

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    (old := tmp_path / "cache/i2a_ros/held").mkdir(parents=True)
    (old / "0--left-False.json").write_text("the note")
    (old / "0--left-False.stopped").touch()
    note = kept_state("0--left-False")
    assert note.is_relative_to(tmp_path / "data") and note.read_text() == "the note"
    note.with_suffix(".stopped").unlink()  # a reset
    assert not kept_state("0--left-False").with_suffix(".stopped").exists()
