import pytest

from i2a_ros.bench.recognise_photos import FRAMES, crop_trials
from i2a_ros.core.settings import Settings


@pytest.mark.slow
def test_a_crop_of_one_real_frame_finds_its_object_in_another(photos):
    settings = Settings.model_validate({"perception": {"sam_precision": "float32"}})  # the same on every CPU
    trials = list(crop_trials(photos, FRAMES[1], settings, thorough=False))
    assert len(trials) == 9
    assert sum(trial.right for trial in trials) >= 8, [trial for trial in trials if not trial.right]
    assert not any(trial.wrong_guess for trial in trials)
