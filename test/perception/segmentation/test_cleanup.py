import numpy as np

from i2a_ros.perception.segmentation.cleanup import disjoint
from i2a_ros.perception.segmentation.regions import Region


def box(left, right):
    return Region((slice(0, 10), slice(left, right)), np.ones((10, right - left), bool))


def test_nms_drops_a_mask_that_mostly_repeats_a_larger_one():
    found = [box(0, 20), box(12, 22)]
    assert [region.area for region in disjoint(found, nms=True)] == [200]
    assert [region.area for region in disjoint(found, nms=False)] == [200, 20]


def test_a_slight_overlap_goes_to_the_larger_mask():
    assert [region.area for region in disjoint([box(18, 28), box(0, 20)], nms=True)] == [200, 80]
