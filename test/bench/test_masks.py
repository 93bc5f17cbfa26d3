import numpy as np

from i2a_ros.bench.masks import Tally, score, score_scene, variants
from i2a_ros.bench.masks_scenes import crowded_scene, moved_scene, piled_scene
from i2a_ros.core.settings import Settings

LABELS = np.repeat([[1, 2, 0]], 10, axis=1)


def span(start, stop):
    return (np.arange(30) >= start)[None] & (np.arange(30) < stop)


def test_loose_merged_and_stray_masks_are_not_found():
    assert score([span(0, 8), span(10, 20)], LABELS) == Tally(2, 2, 0)
    assert score([span(0, 7)], LABELS) == Tally(2, 0, 0)
    assert score([span(0, 21), span(25, 30)], LABELS) == Tally(2, 0, 2)
    assert score([], LABELS) == Tally(2, 0, 0)


def test_the_scenes_hold_what_they_promise():
    for seed in range(6):
        scene = crowded_scene(seed)
        outlines = [item.footprint for item in scene.objects]
        assert outlines[0].contains(outlines[1])
        assert any(0 < a.distance(b) < 0.001 for a in outlines for b in outlines)
        after = moved_scene(scene, seed)
        assert after.objects[:-1] == scene.objects[:-1] and after.objects[-1].at != scene.objects[-1].at
        assert sum(bool(item.on) for item in piled_scene(seed).objects) == 2


def test_every_variant_is_scored_with_depth_and_without():
    settings = Settings(perception={"sam": "never"})
    tallies = score_scene(crowded_scene(1), 1, settings, variants(settings.perception, ablation=True))
    assert len(tallies) == 8
    assert tallies["as set", True].found == len(crowded_scene(1).objects)
    assert tallies["without pre-processing", False].extra > tallies["as set", False].extra
