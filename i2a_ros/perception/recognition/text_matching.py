"""Words to objects by CLIP.

CLIP only ranks: some crop is always the nearest to a text. So that the answer can be "none", an object fits
only if the user's phrase describes it better than a list of rival phrases does.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from i2a_ros.core import vocabulary
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.geometry.sightings import Sighting
from i2a_ros.perception.models.encoders import Encoder, Encoders
from i2a_ros.perception.recognition.descriptions import words_of

# None of them includes another, as "fruit" would "apple".
_THINGS = "box bottle can jar ball apple banana sponge book pen phone bag cable cloth spoon screwdriver hammer figurine"
_MATERIALS = "plastic metal wooden paper glass"
_SYNONYM = 0.01  # in cosine: a rival that leads by less, as "cylinder" may lead "can", does not win
_FITTING = 0.8  # of the best crop's cosine
_TEXTS_KEPT = 2_000


class TextMatching:
    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders
        self._texts: dict[str, Floats] = {}

    def scores(self, model: Encoder, text: str, among: Sequence[Sighting]) -> dict[int, float]:
        if not among:
            return {}
        words = [vocabulary.singular(word) for word in words_of(text).split() if word not in ("the", "a", "an")]
        phrases = [" ".join(words), *_rivals(words)]
        if len(self._texts) > _TEXTS_KEPT:
            self._texts.clear()
        if new := [phrase for phrase in phrases if phrase not in self._texts]:
            vectors = self._encoders.of_texts(model, [f"a photo of a {phrase}" for phrase in new])
            self._texts.update(zip(new, vectors, strict=True))
        crops = self._encoders.of_crops(model, [seen.crop for seen in among])
        cosines = crops @ np.stack([self._texts[phrase] for phrase in phrases]).T
        own = np.where(cosines[:, 0] > cosines.max(axis=1) - _SYNONYM, np.maximum(cosines[:, 0], 0), 0.0)
        shares = own / max(own.max(), 1e-9)
        return {seen.obj.id: float(share * (share > _FITTING)) for seen, share in zip(among, shares, strict=True)}


def _rivals(words: list[str]) -> list[str]:
    """The phrase with another noun, material or colour in its place."""
    names = [vocabulary.COLORS.get(word) or vocabulary.SHAPES.get(word, word) for word in words]
    colors = [word for word in words if word in vocabulary.COLORS]
    rivals = []
    if any(word not in vocabulary.COLORS and vocabulary.KINDS.get(word) != "object" for word in words):
        nouns = dict.fromkeys(["object", *_THINGS.split(), *vocabulary.SHAPES.values()])
        rivals += [" ".join([*colors, noun]) for noun in nouns if noun not in names]
    known = [word for word in words if word in vocabulary.APPEARANCE]
    if known != words and any(word in vocabulary.SHAPES for word in known):  # or every block would be a "wooden block"
        rivals += [" ".join([material, *known]) for material in _MATERIALS.split() if material not in words]
        rivals.append(" ".join(known))
    for other in dict.fromkeys(vocabulary.COLORS.values()) if colors else ():
        if other not in names:
            rivals.append(" ".join(other if word == colors[0] else word for word in words))
    return rivals
