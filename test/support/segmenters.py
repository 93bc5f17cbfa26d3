"""Segmenters to plug in. None of them is SAM."""

import numpy as np


class Halves:
    """Says that the left and the right half of its widest box are two things."""

    def __init__(self, settings):
        self.asked = 0

    def masks(self, rgb, points, boxes):
        self.asked += 1
        u0, v0, u1, v1 = boxes[0].astype(int)
        for left, right in ((u0, (u0 + u1) // 2), ((u0 + u1) // 2, u1)):
            mask = np.zeros(rgb.shape[:2], bool)
            mask[v0:v1, left:right] = True
            yield mask, 0.99


class Broken(Halves):
    def masks(self, rgb, points, boxes):
        raise RuntimeError("out of memory")


class Misshapen(Halves):
    def masks(self, rgb, points, boxes):
        return [(np.ones((3, 3), bool), 0.9)]
