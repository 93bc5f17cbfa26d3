"""Which objects some words mean. Plain figures are measured; CLIP judges all else, and measurements vote.

CLIP only ranks: some object is always the nearest to a text. So a phrase competes, on each object, with all the nouns
that it does not cover, and its share says how well it fits. That allows the answer "none".
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np
from scipy.special import expit, logsumexp

from i2a_ros.core import vocabulary
from i2a_ros.core.geometry import Floats
from i2a_ros.core.objects import Answer
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.recognition import words
from i2a_ros.perception.recognition.answers import answer
from i2a_ros.perception.recognition.colors import share_of
from i2a_ros.perception.recognition.descriptions import Description, describe
from i2a_ros.perception.recognition.naming import Naming

# Shares of a phrase among its rivals.
_SURE = 0.5  # from here an object fits, whatever else does
_LEAST = 0.02  # from here it fits if nothing fits better
_POSSIBLE = 0.1  # from here it cannot be left out without asking
_TIE = 0.3  # of the best share

_GEOMETRIC = frozenset({"object", "round", "container"})  # kinds that are measured on anything
_ADJECTIVES = frozenset(
    {*vocabulary.COLORS, *vocabulary.TONES, *vocabulary.SIZES, "and", "colored", "coloured", "sized"}
)


class TextMatching:
    def __init__(self, naming: Naming, alone: bool = False) -> None:
        """`alone` is the paper's method, in which CLIP judges plain figures too."""
        self._naming, self._alone = naming, alone

    def answer(self, wanted: Description, among: Sequence[Sighting], weights: Mapping[int, float]) -> Answer:
        """`weights` say how well each object fits the taught words."""
        everyday = wanted.unknown or (self._alone and not wanted.taught and self._naming.model())
        judged = [seen for seen in among if everyday or seen.obj.name]
        scores = {seen.obj.id: words.measured(wanted, seen) for seen in among if seen not in judged}
        doubtful = [seen.obj.id for seen in among if seen not in judged and words.may_fit(wanted, seen, among)]
        if judged:
            adjectives, noun = self._parted(wanted)
            shares = expit(self._evidence(wanted, adjectives, noun, judged))
            top = max(shares.max(), float(any(scores.values())))
            for seen, share in zip(judged, shares.tolist(), strict=True):
                near = share > max(_LEAST, _TIE * top)
                scores[seen.obj.id] = near * (1 + 0.01 * (share - 1)) or (share > _SURE) * share
                doubtful += [seen.obj.id] * (share > _POSSIBLE)
            wanted = adjectives if wanted.unknown else wanted
        scores = {id_: score * weights[id_] for id_, score in scores.items()}
        return answer(words.compared(wanted, scores, among), [id_ for id_ in doubtful if not scores[id_]])

    def _parted(self, wanted: Description) -> tuple[Description, str]:
        """The leading colours and sizes, and the rest. "Cream cheese" and "light bulb" are all rest."""
        nouns, said = self._naming.nouns, wanted.said
        if not wanted.unknown and set(wanted.shapes) <= _GEOMETRIC and "toy" not in map(vocabulary.singular, said):
            return wanted, ""
        count = len(list(takewhile(_ADJECTIVES.__contains__, said[:-1])))
        count = next((start for start in range(count) if nouns.covered(" ".join(said[start:]))), count)
        adjectives = describe(" ".join([*said[:count], "object"]))
        return adjectives, nouns.singular(" ".join(said[count:]))

    def _evidence(self, wanted: Description, adjectives: Description, noun: str, among: Sequence[Sighting]) -> Floats:
        """The log of the odds that each object is what the phrase says."""
        if noun:
            odds = self._noun_odds(noun, among)
        else:
            outline = replace(wanted, colors=())
            odds = np.array([np.inf if words.measured(outline, seen) else -np.inf for seen in among])
        if adjectives.colors:
            odds = np.minimum(odds, 4.0) + self._color_votes(adjectives.colors, noun or "object", among)
        return odds

    def _noun_odds(self, noun: str, among: Sequence[Sighting]) -> Floats:
        naming, nouns = self._naming, self._naming.nouns
        things, own = naming.noun_logits(among), naming.logits(among, [noun])[:, 0]
        covered = nouns.marks(noun)
        own += np.array([(naming.votes(seen) * nouns.marks(nouns.head(noun))).max() for seen in among])
        rivals = ~covered & ~np.isin(nouns.things, [*nouns.wider(nouns.covered(noun))])
        return np.maximum(own, logsumexp(things, axis=1, b=covered)) - logsumexp(things[:, rivals], axis=1)

    def _color_votes(self, colors: Sequence[str], noun: str, among: Sequence[Sighting]) -> Floats:
        """At most 0. The pixels vote, and so does the model, which knows what a tinted light does to white."""
        plain, colored = self._naming.logits(among, [noun, f"{' and '.join(colors)} {noun}"]).T
        shares = np.array([min(share_of(color, seen.crop.rgb[seen.crop.mask]) for color in colors) for seen in among])
        votes = np.minimum(colored - plain + 2 * np.log((shares + 0.01) / 0.3), 0.0)
        exact = np.array([self._naming.is_figure(seen) and not self._alone for seen in among])
        painted = np.array([set(colors) <= set(seen.paint.colors) for seen in among])
        return np.where(exact & painted, 0.0, votes - 4 * exact)
