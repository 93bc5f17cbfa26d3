"""From a view to one mask for each object. Cheap evidence proposes; SAM settles what is in doubt."""

from i2a_ros.perception.segmentation.pipeline import Segmentation, Segments

__all__ = ["Segmentation", "Segments"]
