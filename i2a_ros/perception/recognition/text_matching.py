"""Which objects some words mean. Plain figures are measured; CLIP judges all else, and measurements vote.

CLIP only ranks: some object is always the nearest to a text. So a phrase competes, on each object, with all the nouns
that it does not cover, and its share says how well it fits. That allows the answer "none".
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np
from scipy.special import expit, logsumexp, softmax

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
_POSSIBLE = 0.15  # from here it is not left out without asking
_LEAST = 0.1  # from here it fits if nothing fits better, unless it is a figure, or a group or a figure is asked for
_TIE = 0.4  # of the best share
_EQUAL = 0.7  # likewise: with less, an object is not surely one more of the same

_AKIN = 0.2  # of `Naming.kinship`: with less, an object fits an unlisted name surely or not at all

# In logits.
_UNLISTED = 2.0  # for a phrase that is no listed name: any rival may be its synonym, or its kind
_CANDIDATE = -1.0  # of the odds
_ALIKE = 0.5  # two views of one thing differ by as much
_MOST_ODDS = 2.0  # however surely it is a mug, its colour can still tell against "blue mug"
_SHAPE_VOTE = 2.0
_HEAD_VOTE = 1.0
_COLOR_VOTE = 1.0  # for the right colour
_NEAR_COLOR = 0.7  # the model likes a true colour up to so much less than its favourite
_PER_LAG = 3.0  # against, for each logit beyond that
_OTHER_PAINT = 6.0  # against a figure, whose colour is measured well
_AMPLE = 0.2  # of an object's pixels: with so many of a colour, it may be called so

_COUNTER = re.compile(r"^(piece|item|kind|sort|pair)s? of | (item|thing|object|piece|one)s?$")  # "pair of scissors"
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
        everything = wanted.unknown or (self._alone and not wanted.taught and self._naming.model())
        judged = [seen for seen in among if everything or self._naming.is_everyday(seen)]
        figures = [seen for seen in among if seen not in judged]
        scores = {seen.obj.id: words.measured(wanted, seen) for seen in figures}
        doubtful = [seen.obj.id for seen in among if not wanted.unknown and words.may_fit(wanted, seen, among)]
        if judged:
            adjectives, noun = self._parted(wanted)
            odds = self._odds(wanted, adjectives.colors, noun, judged)
            shares = {seen.obj.id: float(share) for seen, share in zip(judged, expit(odds), strict=True)}
            if "box" in wanted.shapes:  # among everyday things a block is no box, nor is a tray beside a real one
                scores = {
                    one.obj.id: scores[one.obj.id] * (one.hollow and max(shares.values()) < _LEAST) for one in figures
                }
            weak = self._weak(noun, shares, judged)
            ranked = dict(zip(shares, expit(odds - self._lags(noun, odds, judged)).tolist(), strict=True))
            chosen, close = _decided(ranked | dict.fromkeys(weak, 0.0), rivalled=any(scores.values()))
            scores |= chosen
            doubtful += [id_ for id_, share in shares.items() if share > _POSSIBLE or id_ in close]
            wanted = adjectives if wanted.unknown else wanted
            if any(chosen.values()) and np.count_nonzero([*scores.values()]) == 1:  # a tone only chooses
                wanted = replace(wanted, tones=())
        scores = {id_: score * weights[id_] for id_, score in scores.items()}
        return answer(words.compared(wanted, scores, among), [id_ for id_ in doubtful if not scores[id_]])

    def guess(self, wanted: Description, among: Sequence[Sighting], found: Answer) -> Answer:
        """The answer without its doubts, given that the words do mean something here. Measurements still rule out."""
        judged = [seen for seen in among if wanted.unknown or self._naming.is_everyday(seen)]
        if found.fitting or not judged:
            return replace(found, best=found.best[:1], doubtful=())
        adjectives, noun = self._parted(wanted)
        if noun and len(self._naming.nouns.covered(noun)) < 2:  # it is no kind
            shares = softmax(self._ranks(adjectives.colors, noun, judged))
        else:
            shares = expit(self.odds(wanted, judged))
        near = [index for index in np.argsort(-shares) if shares[index] > _TIE * shares.max()]
        fitting = tuple(judged[index].obj.id for index in near)
        return Answer(fitting, fitting[:1], tuple(shares[near].round(3).tolist())) if fitting else found

    def odds(self, wanted: Description, among: Sequence[Sighting]) -> Floats:
        """The log of the odds that each object is what the words say."""
        adjectives, noun = self._parted(wanted)
        return self._odds(wanted, adjectives.colors, noun, among)

    def _parted(self, wanted: Description) -> tuple[Description, str]:
        """The leading colours and sizes, and the rest. "Cream cheese" and "light bulb" are all rest."""
        nouns, said = self._naming.nouns, wanted.said
        if not wanted.unknown and set(wanted.shapes) <= _GEOMETRIC and "toy" not in map(vocabulary.singular, said):
            return wanted, ""
        count = len(list(takewhile(_ADJECTIVES.__contains__, said[:-1])))
        count = next((start for start in range(count) if nouns.covered(" ".join(said[start:]))), count)
        adjectives = describe(" ".join([*said[:count], "object"]))
        noun = nouns.singular(" ".join(said[count:]))
        bare = nouns.singular(_COUNTER.sub("", noun))
        return adjectives, bare if nouns.covered(bare) and not nouns.covered(noun) else noun

    def _ranks(self, colors: Sequence[str], noun: str, among: Sequence[Sighting]) -> Floats:
        ranks, head = self._naming.ranks(among, noun), self._naming.nouns.head(noun)
        if head not in ("", noun):  # whatever else it is, a "pea soup" is likely a soup
            ranks += np.clip(self._noun_odds(head, among), -_HEAD_VOTE, 0)
        return ranks + self._color_votes(colors, noun, among) if colors else ranks

    def _weak(self, noun: str, shares: Mapping[int, float], among: Sequence[Sighting]) -> list[int]:
        """The ids of those that are at most doubtful, even if nothing fits better."""
        naming, nouns = self._naming, self._naming.nouns
        own = np.array([shares[seen.obj.id] for seen in among])
        strict = np.array([naming.is_figure(seen) for seen in among])
        strict |= nouns.is_abstract(noun) or self._names_figure(noun)
        if noun and not nouns.head(noun):  # the model finds a little of most names in whatever it cannot place
            strict |= naming.kinship(among, noun) < _AKIN
        weak = strict & (own < _SURE)
        if nouns.wider(nouns.covered(noun)):  # any cup may be a mug, but not beside one that clearly is
            exactly = softmax(naming.noun_logits(among), axis=1) @ nouns.marks(noun)
            clearest = exactly[np.minimum(own, exactly) > _SURE].max(initial=0.0)
            weak |= exactly < _TIE * clearest
        return [seen.obj.id for seen, is_weak in zip(among, weak, strict=True) if is_weak]

    def _names_figure(self, noun: str) -> bool:
        return bool((self._naming.nouns.marks(noun) & self._naming.nouns.marks("figure")).any())

    def _odds(self, wanted: Description, colors: Sequence[str], noun: str, among: Sequence[Sighting]) -> Floats:
        """The log of the odds that each object is what the phrase says."""
        outline = replace(wanted, colors=())
        if noun:
            odds = self._noun_odds(noun, among)
            if not wanted.unknown:  # a real block may look like soap, but it has the measured shape too
                odds += [_SHAPE_VOTE * words.measured(outline, seen) * (not seen.hollow) for seen in among]
        else:
            odds = np.array([np.inf if words.measured(outline, seen) else -np.inf for seen in among])
        if colors:
            odds = np.minimum(odds, _MOST_ODDS) + self._color_votes(colors, noun, among)
        return odds

    def _noun_odds(self, noun: str, among: Sequence[Sighting]) -> Floats:
        naming, nouns = self._naming, self._naming.nouns
        things, own = naming.noun_logits(among), naming.logits(among, [noun])[:, 0]
        covered, head = nouns.marks(noun), nouns.head(noun)
        compound = nouns.covered(noun.removesuffix(head))  # "fish food" is a name of its own
        if not (covered.any() or compound) and nouns.is_abstract(head):  # on a plum, "plum" would beat "round fruit"
            return np.minimum(self._noun_odds(head, among), _MOST_ODDS) + np.minimum(
                own - naming.logits(among, [head])[:, 0], 0
            )
        own += np.array([(naming.votes(seen) * nouns.marks(head)).max() for seen in among])
        own += [_UNLISTED * (not covered.any() and not naming.is_figure(seen)) for seen in among]
        rivals = ~covered & ~np.isin(nouns.things, [*nouns.wider(nouns.covered(noun))])
        return np.maximum(own, logsumexp(things, axis=1, b=covered)) - logsumexp(things[:, rivals], axis=1)

    def _lags(self, noun: str, odds: Floats, among: Sequence[Sighting]) -> Floats:
        """By how many logits each object is less like an unlisted name than the best candidate is.

        Such a name has a good share of all things of its kind. Which of them it means shows only between them.
        """
        if not noun or self._naming.nouns.covered(noun) or not (candidates := odds > _CANDIDATE).any():
            return np.zeros(len(among))
        own = self._naming.logits(among, [noun])[:, 0]
        return np.maximum(own[candidates].max() - own - _ALIKE, 0)

    def _color_votes(self, colors: Sequence[str], noun: str, among: Sequence[Sighting]) -> Floats:
        """The pixels vote, and so does the model, which knows what a tinted light does to white."""
        lags = self._naming.color_lags(among, colors).min(axis=1)
        shares = np.array([min(share_of(color, seen.crop.rgb[seen.crop.mask]) for color in colors) for seen in among])
        votes = _COLOR_VOTE - _PER_LAG * np.maximum(lags - _NEAR_COLOR, 0) - np.maximum(1 - shares / _AMPLE, 0)
        called_figure = self._names_figure(noun)
        figures = [self._naming.is_figure(seen) or (called_figure and seen.simple) for seen in among]
        exact = np.array(figures) & (not self._alone)
        painted = np.array([set(colors) <= set(seen.paint.colors) for seen in among])
        return np.where(exact, np.where(painted, _COLOR_VOTE, votes - _OTHER_PAINT), votes)


def _decided(shares: Mapping[int, float], rivalled: bool) -> tuple[dict[int, float], list[int]]:
    """The scores, and the objects that are too close to call.

    Those that surely fit are equals. One that only may fit wins if nothing comes near it.
    """
    top = 1.0 if rivalled else max(shares.values())
    near = [id_ for id_, share in shares.items() if share > max(_LEAST, _TIE * top)]
    sure = [id_ for id_ in near if shares[id_] > max(_SURE, _EQUAL * top)]
    fitting = sure if rivalled or len(sure) > 1 else near if len(near) == 1 else []
    return {id_: (0.99 + 0.01 * share) * (id_ in fitting) for id_, share in shares.items()}, near
