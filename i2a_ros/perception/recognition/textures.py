"""Words for a surface that no measurement names, such as "red swirl object" or "marble block".

The pixels say which colours there are. CLIP says whether the word suits them about as well as the usual surfaces do.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from i2a_ros.core import vocabulary
from i2a_ros.core.objects import Answer
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.recognition import words
from i2a_ros.perception.recognition.answers import answer
from i2a_ros.perception.recognition.colors import share_of
from i2a_ros.perception.recognition.descriptions import Description
from i2a_ros.perception.recognition.naming import Naming

_PATTERNS = {
    "plain": "plain",
    "striped": "striped",
    "dotted": "polka dot",
    "checked": "checkered",
}  # as CLIP knows them
_USUAL = (*_PATTERNS.values(), "wooden", "metal", "plastic", "fabric", "stone", "paper")
_GROUNDS = ("white", "grey", "black")  # a print's ground often goes unsaid
_PRESENT = 0.06  # of its pixels, for each colour that is said
_ACCOUNTED = 0.75  # of its pixels, for all those colours and the ground; the rest are blends
_STEP, _MARKED = 20, 0.06  # grey levels between neighbours, and the share of such steps that makes a print or a grain
# In logits.
_LAG, _LAG_IN_COLOR = 1.5, 4.0  # by which the word may trail the best usual surface: alone, and where the colours fit
_ALIKE = 1.0


def with_textures(wanted: Description, among: Sequence[Sighting], naming: Naming, found: Answer) -> Answer:
    """What was `found` by nouns and measurements, unless that is nothing, or has not the colours that are said."""
    best = [one for one in among if one.obj.id in found.best]
    if best and (not wanted.unknown or any(_has(wanted.colors, one) for one in best)):
        return _plain_first(wanted, best, _with_unnamed(wanted, among, naming, found))
    if found.doubtful and not best and naming.nouns.head(" ".join(wanted.said)):
        return found  # the word may as well be a brand, so it settles no doubt about a noun
    return _by_texture(wanted, among, naming) or found


def _by_texture(wanted: Description, among: Sequence[Sighting], naming: Naming) -> Answer | None:
    """None if the words are not about a surface, or fit none."""
    if not (wanted.unknown or wanted.patterns) or "plain" in wanted.patterns:
        return None
    if wanted.taught or not wanted.said or not vocabulary.is_appearance(wanted.said[-1]):
        return None
    if vocabulary.singular(wanted.said[-1]) in wanted.unknown:  # "the orange"
        return None
    outline = replace(wanted, colors=(), patterns=())
    among = [one for one in among if words.measured(outline, one) and _is_printed(one) and _has(wanted.colors, one)]
    if not among or not naming.model():
        return None
    said = " ".join([*wanted.unknown, *(_PATTERNS[name] for name in wanted.patterns)])
    usual = [name for name in _USUAL if name != said]
    logits = naming.logits(among, [f"object with a {name} texture" for name in (said, *usual)])
    leads = logits[:, 0] - logits[:, 1:].max(axis=1)
    fitting = leads > [-_allowed_lag(wanted, one) for one in among]
    if not fitting.any():
        return None
    fitting &= leads > leads[fitting].max() - _ALIKE
    scores = {one.obj.id: float(fits) for one, fits in zip(among, fitting, strict=True)}
    return answer(words.compared(replace(wanted, tones=()), scores, among))


def _with_unnamed(wanted: Description, among: Sequence[Sighting], naming: Naming, found: Answer) -> Answer:
    """All dotted things include one that shows too few dots for a pattern to be measured."""
    unnamed = [one for one in among if not one.paint.pattern and one.obj.id not in found.fitting]
    if not (wanted.patterns and wanted.colors) or wanted.sizes or not (more := _by_texture(wanted, unnamed, naming)):
        return found
    return replace(
        found,
        fitting=(*found.fitting, *more.fitting),
        scores=(*found.scores, *[min(found.scores) / 2] * len(more.fitting)),
        doubtful=tuple(id_ for id_ in found.doubtful if id_ not in more.fitting),
    )


def _plain_first(wanted: Description, best: Sequence[Sighting], found: Answer) -> Answer:
    """Beside a plain red thing, "red object" does not mean one that is mostly of another colour."""
    if wanted.unknown or wanted.patterns or len(wanted.colors) != 1:
        return found
    if not any(one.paint.colors == wanted.colors and one.paint.pattern == "plain" for one in best):
        return found
    lesser = {one.obj.id for one in best if one.paint.colors[1:] == wanted.colors}
    return replace(found, best=tuple(id_ for id_ in found.best if id_ not in lesser))


def _allowed_lag(wanted: Description, seen: Sighting) -> float:
    """Where another pattern was measured, the model must disagree. A slope or a narrow rim distorts a pattern."""
    if wanted.patterns and seen.paint.pattern not in ("", *wanted.patterns):
        return _LAG if seen.obj.opening and seen.paint.pattern != "plain" else 0.0
    return _LAG_IN_COLOR if wanted.colors else _LAG


def _is_printed(seen: Sighting) -> bool:
    rgb, mask = seen.crop.rgb.astype(np.int16), seen.crop.mask
    steps = np.abs(np.diff(rgb, axis=1)).max(axis=-1)[mask[:, 1:] & mask[:, :-1]]
    return seen.paint.pattern != "plain" or bool(len(steps) and np.mean(steps > _STEP) > _MARKED)


def _has(colors: Sequence[str], seen: Sighting) -> bool:
    pixels = seen.crop.rgb[seen.crop.mask]
    shares = {color: share_of(color, pixels) for color in (*colors, *_GROUNDS)}
    return not colors or (min(shares[color] for color in colors) > _PRESENT and sum(shares.values()) > _ACCOUNTED)
