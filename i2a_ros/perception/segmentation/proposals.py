"""Blobs: what stands above the table or differs from it. A blob holds one object, or several that touch."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from i2a_ros.core.frames import Mask, Rgb, View
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.segmentation import regions
from i2a_ros.perception.segmentation.materials import SAME_COLOR, shades
from i2a_ros.perception.segmentation.regions import Region, Window, count, grown, shrunk
from i2a_ros.perception.segmentation.shadows import grey_things
from i2a_ros.perception.segmentation.standing import standing
from i2a_ros.perception.segmentation.surfaces import Surface
from i2a_ros.perception.segmentation.table import Table, pixel_size, share_within
from i2a_ros.perception.segmentation.walls import walled_off

MARGIN = 8  # pixels of surroundings that a blob keeps

_SPECK = 6  # pixels; fewer are sensor noise at any setting
_MOTIFS = 6  # separate patches or holes in one place, from which on they are a pattern
_FRINGE = 4  # pixels by which a depth camera's outlines are too fat or too thin
_PAINTED = 0.7  # of a body: with so much in one colour, its tips have that too
_STRONG = 0.25  # between the channels of a colour of length 1
_SHARP_EDGE = 35.0  # grey levels across an object's outline. Glare, stains and tinted shadows fade out
_BLACK = 0.25  # of the table's brightness
_THINNEST_FLAT = 0.003  # metres, half a width; thinner marks on a table are cracks, seams and cords
_THINNEST_FLOOR = 0.0015  # metres by which a container's floor stands above the table
_THIN_RIM = 0.01  # metres, half the longest stretch of a thin rim that depth may miss
_CUT_OUTLINE = 0.2  # the share of its outline on the image's edge past which a blob reaches in from outside
_SURROUNDED = 0.2  # the least share of table round a blob at an edge
_SCRAP = 0.04  # metres, the side of a square; smaller blobs at an edge are mostly stray pixels, and need
_SCRAP_SURROUNDED = 0.7  # this share
_RIPPLE = 10.0  # standard deviations; depth noise grows with range and slant, and comes in waves
_LOWEST_RIM = 0.012  # metres; a tray or a plate of the table's colour shows by nothing else
_LARGEST_GAP = 0.006  # metres across; a smaller hole is a gap in the evidence


@dataclass(frozen=True, eq=False)
class Blob:
    """Every image here is as large as `window`."""

    window: Window
    mask: Mask
    rgb: Rgb
    tinted: Mask  # where the colour is not the table's
    pixel: float  # metres across a pixel
    surface: Surface | None = None  # None without depth
    vague: Mask | None = None  # where it may be only a shadow

    def part(self, region: Region) -> Blob:
        """A blob of some of its pixels. The region's window is within this blob's own."""
        cut, whole = region.window, self.surface
        surface = whole and Surface(region.mask, whole.raw_depth[cut], whole.raw_height[cut], self.pixel, whole.noise)
        vague = None if self.vague is None else self.vague[cut]
        place = region.placed(self.window).window
        return Blob(place, region.mask, self.rgb[cut], self.tinted[cut], self.pixel, surface, vague)


def propose(view: View, table: Table, window: Window, settings: PerceptionSettings) -> tuple[list[Blob], Mask]:
    """The blobs in a window, and all that is not bare table there, the arm included."""
    tint, ratio = table.backdrop.compare(view.rgb, window)
    unlike, shaded = table.backdrop.classify(tint, ratio)
    if not settings.shadow_suppression:
        unlike, shaded = unlike | shaded, np.zeros_like(shaded)
    bare = ~unlike
    if table.relief is not None and view.depth is not None:
        height = table.relief.heights(view.depth[window], window)
        front = _by_depth(view, table, window, height, unlike, shaded, settings)
        covered, vague = front | (height > table.level), np.zeros_like(front)
        # Depth is often missing round a thing. Within the table's extent, colour then speaks alone.
        bare &= np.where(view.depth[window] > 0, np.abs(height) < table.level, ~table.rim[window])
    else:
        height = None
        front, vague = _by_color(view, table, window, unlike, shaded, ratio, settings)
        # A lens spreads a strong colour past the outline, which lies where the contrast has fallen to half.
        contrast = table.backdrop.contrast(tint, ratio)
        faint = contrast < 0.4 * cv2.dilate(contrast, np.ones((3, 3), np.uint8))
        faint &= grown(shrunk(front), 2) & (ratio > _BLACK)  # neither a thin line nor a black stripe is such a fringe
        front &= ~faint | shrunk(front) | vague
        covered = front | unlike
    blobs = []
    for piece in regions.pieces(front, _SPECK):
        piece = piece.padded(MARGIN, front.shape)
        place = piece.placed(window).window
        pixel = pixel_size(view, place)
        mask, tinted = piece.mask, unlike[piece.window]
        if _intrudes(
            Region(place, mask), table, bare[piece.window], covered[piece.window] & ~front[piece.window], pixel
        ):
            continue
        if height is not None and _is_ripple(Region(place, mask), height[piece.window], tinted, table):
            continue
        if settings.closing:
            gaps = regions.holes(mask)
            mask = mask | (gaps & ~regions.without_specks(gaps, max((_LARGEST_GAP / pixel) ** 2, 3)))
        if height is None or view.depth is None or table.relief is None:
            blobs.append(Blob(place, mask, view.rgb[place], tinted, pixel, vague=vague[piece.window] & mask))
        else:
            surface = Surface(mask, view.depth[place], height[piece.window], pixel, table.relief.noise)
            blobs.append(Blob(place, mask, view.rgb[place], tinted, pixel, surface))
    return blobs, covered


def _intrudes(blob: Region, table: Table, bare: Mask, foreign: Mask, pixel: float) -> bool:
    """Whether it is part of the room or the arm: it is at an edge, and little table shows round it."""
    around = grown(blob.mask, MARGIN - 2) & ~grown(blob.mask, 2)
    at_edge = (blob.mask & regions.rim(blob.mask.shape)).any() or (
        around & (foreign | ~table.extent[blob.window])
    ).any()
    surrounded = _SCRAP_SURROUNDED if blob.area * pixel**2 < _SCRAP**2 else _SURROUNDED
    return bool(at_edge) and count(around & bare) < surrounded * count(around)


def _is_ripple(blob: Region, height: NDArray, tinted: Mask, table: Table) -> bool:
    """Whether it is the table itself, where depth errs more than usual. At its edge, the colour errs too."""
    assert table.relief is not None
    bulk, rim = np.quantile(height[blob.mask], (0.8, 0.97))
    if bulk > _RIPPLE * table.relief.noise or rim > max(_RIPPLE * table.relief.noise, _LOWEST_RIM):
        return False
    return bool(tinted[blob.mask].mean() < 0.3 or table.rim[blob.window][blob.mask].mean() > 0.7)


def _by_depth(
    view: View, table: Table, window: Window, height: NDArray, unlike: Mask, shaded: Mask, settings: PerceptionSettings
) -> Mask:
    assert view.depth is not None and table.relief is not None
    missing = view.depth[window] <= 0
    room = walled_off(view, table.walls, window)
    raised, foreign = standing(view, table, window, height * ~room, settings)
    foreign |= room & ~raised
    colored = unlike & ~raised & ~foreign & (height > -table.level)
    front = raised.copy()
    for piece in regions.pieces(raised | colored, _SPECK):
        piece = piece.padded(MARGIN, raised.shape)
        here, place = piece.window, piece.placed(window).window
        body = raised[here] & piece.mask
        flat = _flat_things(view, table, Region(place, piece.mask & ~body), grown(body, _FRINGE))
        if body.any():
            # Depth is missing on dark and shiny spots, and barely tells the foot of a wall from the table.
            lifted = height[here] > max(_THINNEST_FLOOR, 2 * table.relief.noise)
            near = grown(body, _FRINGE) & missing[here] | grown(body) & lifted
            body = body | regions.touching(piece.mask & near, body)
            bridge = min(MARGIN, max(1, round(_THIN_RIM / pixel_size(view, place))))
            bridged = regions.closed(body, bridge) & (colored[here] | missing[here])
            body |= bridged & (missing[here] & colored[here] | lifted)
            body |= _floors(body, bridged, unlike[here], missing[here], lifted) & ~foreign[here]
            if vivid := _is_vivid(view.rgb[place][body & unlike[here]], count(body)):
                body |= _thin(body, piece.mask & colored[here], unlike[here], view.rgb[place])
            fat = _fat(body, unlike[here], shaded[here], vivid)
            front[here] &= ~fat
            body &= ~fat
        front[here] |= body | flat
    return front


def _is_vivid(pixels: Rgb, area: int) -> bool:
    """Whether a body has one strong colour. Print, white and grey are too like shadows and glare to draw an outline."""
    if len(pixels) < _PAINTED * area:
        return False
    hues = shades(pixels)[:, :3]
    usual = np.median(hues, axis=0)
    return bool(np.ptp(usual) > _STRONG and np.mean(np.linalg.norm(hues - usual, axis=1) < SAME_COLOR) > _PAINTED)


def _thin(body: Mask, colored: Mask, unlike: Mask, rgb: Rgb) -> Mask:
    """What a depth camera leaves out of a thing, though the thing's own paint goes on there."""
    beyond, painted = colored & ~body, regions.opened(body & unlike)
    if not beyond.any() or not painted.any():
        return np.zeros_like(body)
    source, paint = regions.nearest_in(shrunk(painted))[1], shades(rgb)
    same = np.linalg.norm(paint - paint[source], axis=-1) < SAME_COLOR
    return regions.touching(body | beyond & same, body)


def _fat(body: Mask, unlike: Mask, shaded: Mask, vivid: bool) -> Mask:
    """The table that a depth camera adds round a thing whose outline colour shows more sharply."""
    if (unlike | shaded)[body & ~shrunk(body)].mean() > 0.9:  # this camera adds nothing
        return np.zeros_like(body)
    inner = shrunk(body, _FRINGE)
    painted = regions.opened(body & unlike) if vivid else inner & unlike
    shown = grown(painted, _FRINGE + 1) & ~grown(regions.opened(inner & ~unlike), _FRINGE + 1)
    return body & shown & ~inner & ~unlike


def _floors(body: Mask, bridged: Mask, unlike: Mask, missing: Mask, lifted: Mask) -> Mask:
    """The holes that do not show the table: the floors of bowls and trays, but not the middle of a ring."""
    floors = np.zeros_like(body)
    for hole in regions.pieces(regions.holes(body) | regions.holes(body | bridged), connectivity=4):
        tinted, raised, unseen = (evidence[hole.window][hole.mask].mean() for evidence in (unlike, lifted, missing))
        if max(tinted, raised) > 0.7 or (unseen > 0.6 and hole.area < count(body) / 4):
            floors[hole.window] |= hole.mask
    for bay in regions.pieces(regions.hull(body) & ~body, count(body) / 2, 4):  # depth may miss a whole wall
        if count(lifted[bay.window] & bay.mask) > 0.8 * max(count(~missing[bay.window] & bay.mask), bay.area / 2):
            floors[bay.window] |= bay.mask
    thick = regions.touching(floors, shrunk(floors))  # a gap between two things only seems tinted, by their blur
    return floors & (lifted | missing) | thick | bridged & grown(thick, MARGIN)


def _flat_things(view: View, table: Table, marks: Region, beside: Mask) -> Mask:
    """Those marks on the table that are things, such as paper or a painted zone."""
    flat = np.zeros_like(marks.mask)
    if count(marks.mask & ~beside) < _SPECK:
        return flat
    radius = max(1, round(_THINNEST_FLAT / pixel_size(view, marks.window)))
    thick = grown(regions.opened(marks.mask, radius), 1) & marks.mask
    for piece in regions.pieces(thick, _SPECK):
        piece = piece.padded(MARGIN, flat.shape)
        mark = piece.placed(marks.window)
        free = ~beside[piece.window]
        if (
            count(piece.mask & free) > piece.area / 2
            and table.rim[mark.window][mark.mask].mean() < 0.3
            and _lies_on_table(table, mark, cut=0.0, within=0.98)
            and sharpness(view.rgb[mark.window], piece.mask, free) > _SHARP_EDGE
        ):
            flat[piece.window] |= piece.mask
    return flat


def _by_color(
    view: View, table: Table, window: Window, unlike: Mask, shaded: Mask, ratio: NDArray, settings: PerceptionSettings
) -> tuple[Mask, Mask]:
    """What differs from the table, and which of that may be only a shadow."""
    unlike = regions.without_specks(unlike, 3)
    front, vague = np.zeros_like(unlike), np.zeros_like(unlike)
    for piece in regions.pieces(unlike | shaded, _SPECK):
        piece = piece.padded(MARGIN, front.shape)
        here = piece.window
        body = piece.mask & unlike[here]
        grey = grey_things(
            view.rgb,
            table.backdrop,
            piece.placed(window),
            body,
            ratio[here],
            pixel_size(view, piece.placed(window).window),
        )
        body |= grey
        if settings.closing:
            body = regions.closed(body)
            motifs = len(regions.pieces(body, _SPECK)) + len(regions.pieces(regions.holes(body), _SPECK, 4))
            if motifs >= _MOTIFS:  # the grey of a pattern passes for shadow
                body |= regions.closed(body, MARGIN // 2) & piece.mask
        for thing in _on_table(table, Region(piece.placed(window).window, body), view.calibrated):
            thing = thing.placed(here)
            if table.backdrop.blank or sharpness(view.rgb[thing.placed(window).window], thing.mask) > _SHARP_EDGE:
                front[thing.window] |= thing.mask
                vague[thing.window] |= thing.mask & Region(here, grey).within(thing.window)
    return front, vague


def _on_table(table: Table, marks: Region, calibrated: bool) -> Iterator[Region]:
    """The pieces that lie on the table. One that reaches its edge runs on into the room, and is cut off there."""
    top, shape = table.top[marks.window], marks.mask.shape
    for piece in regions.pieces(marks.mask, _SPECK):
        piece = piece.padded(MARGIN, shape)
        if _lies_on_table(table, piece.placed(marks.window), cut=_CUT_OUTLINE, within=0.8):
            yield piece
        elif calibrated:
            for part in regions.pieces(piece.within(regions.whole(shape)) & shrunk(top), _SPECK):
                part = part.padded(MARGIN, shape)
                outline = grown(part.mask) & ~part.mask
                free = count(outline & ~marks.mask[part.window]) > (1 - _CUT_OUTLINE) * count(outline)
                if free and _lies_on_table(table, part.placed(marks.window), cut=_CUT_OUTLINE, within=0.0):
                    yield part


def _lies_on_table(table: Table, mark: Region, cut: float, within: float) -> bool:
    pixels = np.argwhere(mark.mask)[:, ::-1] + (mark.window[1].start, mark.window[0].start)
    foot = pixels[-1 - len(pixels) // 4 :]  # in an oblique view, a tall thing's top is above the table's far edge
    if max(share_within(table.extent, part) for part in (pixels, foot if cut else pixels)) < within:
        return False
    if share_within(table.reach, pixels) < 0.6:
        return False
    height, width = table.extent.shape
    on_edge = count(((pixels == 0) | (pixels == (width - 1, height - 1))).any(axis=1))
    return on_edge <= cut * (on_edge + count(mark.mask & ~shrunk(mark.mask)))


def sharpness(rgb: Rgb, mask: Mask, where: Mask | bool = True) -> float:
    """The usual change of colour across the outline, in grey levels."""
    outline = mask & ~shrunk(mask) & where
    if not outline.any():
        return 0.0
    reach = 2 * max(1, round(max(mask.shape) / 150)) + 1  # an enlarged picture has wider edges
    change = cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, np.ones((reach, reach), np.uint8))
    return float(np.median(np.linalg.norm(change[outline].astype(np.float32), axis=1)))
