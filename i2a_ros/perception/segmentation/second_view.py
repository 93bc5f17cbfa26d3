"""What a second colour camera says of a blob's parts: colour and SAM cut a print into patches, of no height."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from i2a_ros.core.frames import Mask, View
from i2a_ros.core.geometry import Workspace
from i2a_ros.perception.geometry.parallax import MATCH, Parallax
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.backdrop import fit_backdrop
from i2a_ros.perception.segmentation.materials import SAME_COLOR, Palette, color_gap
from i2a_ros.perception.segmentation.necks import parted
from i2a_ros.perception.segmentation.plane import sample_grid
from i2a_ros.perception.segmentation.proposals import Blob
from i2a_ros.perception.segmentation.regions import Region, count, grown
from i2a_ros.perception.segmentation.sizing import working_view
from i2a_ros.perception.segmentation.table import Table, survey

_WHOLE = 0.9  # of a part, in one piece
_OWN = 0.25  # of a load, in colours that its bearer lacks
_SURROUNDED = 0.8  # of the way round a load
_SOLID = 0.85  # of its hull
_THINNEST, _BULKY = 0.007, 0.012  # metres, half a width: of a load, and of what is no stripe, stroke or rim
_PINCHED = 0.6  # of the narrower one's width: two things touch along less
_FOREIGN = 0.7  # of a part: with so much in colours that the rest lacks, it is of another material
_STEP = 0.25  # by which the pixels round a load are more unlike, at its level, than its own
_ROOM = 0.05  # of a view: less shows too little of the room
_EVEN = 0.03  # the most by which an even wall's brightness varies, one standard deviation
_BAND = 0.008  # metres of those pixels


def parallax_of(main: View, table: Table, side: View, workspace: Workspace | None) -> Parallax:
    """The table is the grey card by which the two cameras' exposures are matched."""
    side = working_view(View(side.name, side.rgb, None, side.intrinsics, side.pose))
    aside = survey(side, workspace, min_height=0.0, may_be_blank=table.backdrop.blank)
    own, other = table.backdrop, aside.backdrop
    middle = main.to_plane(np.array(main.rgb.shape[1::-1]) / 2)
    u, v = np.clip(side.to_pixels(middle), 0, np.array(side.rgb.shape[1::-1]) - 1).astype(int)
    gain = other.color[v, u] / own.color[len(own.color) // 2, own.color.shape[1] // 2]
    return Parallax(main, side, _covered(side, aside), gain.astype(float), floating=own.blank)


def _covered(view: View, table: Table) -> Mask:
    """What shows neither the lit table nor, beyond its edge, an even wall or floor."""
    whole, backdrop = regions.whole(view.rgb.shape), table.backdrop
    covered = np.logical_or(*backdrop.classify(*backdrop.compare(view.rgb, whole)))
    rows, columns = sample_grid(view.rgb.shape)
    if (beyond := ~table.top[rows, columns]).mean() > _ROOM:
        room = fit_backdrop(view.rgb, rows[beyond], columns[beyond])
        if room.spread < _EVEN:
            covered &= table.top | np.logical_or(*room.classify(*room.compare(view.rgb, whole)))
    return covered


def is_level(blob: Blob, parallax: Parallax) -> bool:
    """Whether all of it is one flat top, so that nothing lies on or in it."""
    mask = _placed(blob.mask, blob, parallax)
    return parallax.stature(mask, mask).level


def bodies(parts: Sequence[Mask], blob: Blob, colors: Palette, parallax: Parallax) -> list[Mask]:
    """The parts that are things of their own, and what is left of the blob."""
    rest, found = blob.mask, []
    for part in sorted(parts, key=count)[:-1]:
        if _is_whole(part) and _is_thing(part, rest & ~part, blob, colors, parallax):
            found.append(part)
            rest = rest & ~part
    return [*found, *parted(rest, blob.pixel)]


def _is_thing(part: Mask, others: Mask, blob: Blob, colors: Palette, parallax: Parallax) -> bool:
    narrower, gap = min(_thickness(part), _thickness(others)), color_gap(part, others, colors)
    bulky = narrower * blob.pixel > _BULKY
    if not (grown(part) & others).any():
        return True
    pinched = count(grown(part) & others) < _PINCHED * 2 * narrower
    if bulky and pinched and regions.solidity(part) > _SOLID and _is_whole(others):
        return True
    band = grown(part, max(round(_BAND / blob.pixel), 2)) & ~part
    around = band & others
    hues = colors.shades[..., :3]
    hue = np.median(hues[part], axis=0)
    alike, colored = np.linalg.norm(hues[others] - hue, axis=1) < SAME_COLOR, np.ptp(hue) > SAME_COLOR
    # The patches of a print have the colours of one another. So may the loads of a tray, but they stand in it.
    recurs = colors.colors.max() > 1 and (gap < _OWN or (colored and count(alike) > count(part) / 2))
    if recurs and count(around) < _SURROUNDED * count(band):
        return False
    shape = _placed(part, blob, parallax)
    own = parallax.swept(np.argwhere(shape)[:, ::-1], shape)[0]
    other = parallax.swept(np.argwhere(_placed(around, blob, parallax))[:, ::-1])[0]
    if gap > _FOREIGN and not recurs and not colors.busy and _is_whole(others):
        beside = count(part & regions.hull(others)) < count(part) / 2
        flush = np.maximum(own, other).min() < MATCH
        return bulky and beside if flush else narrower * blob.pixel > _THINNEST
    fitting = own < own.min() + MATCH / 3  # a load is a flat top, at a level at which what lies round it is not
    return bool(bulky and own.min() < MATCH and not fitting[0] and other[fitting].min() > own.min() + _STEP)


def _placed(mask: Mask, blob: Blob, parallax: Parallax) -> Mask:
    return Region(blob.window, mask).within(regions.whole(parallax.main.rgb.shape))


def _is_whole(mask: Mask) -> bool:
    return bool(regions.label(mask)[1].max() > _WHOLE * count(mask))


def _thickness(mask: Mask) -> float:
    return float(regions.thickness(mask | regions.holes(mask)).max())
