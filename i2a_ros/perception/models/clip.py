"""A CLIP-family model through `open_clip`."""

from __future__ import annotations

import hashlib
import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import open_clip
import torch
from huggingface_hub import constants
from open_clip.transform import PreprocessCfg, image_transform_v2
from PIL import Image
from safetensors.torch import load_file

from i2a_ros.core.frames import Rgb
from i2a_ros.core.geometry import Floats
from i2a_ros.perception.models.int8 import quantize

_WEIGHTS = "open_clip_model.safetensors"
_TEXT_BATCH = 16
_log = logging.getLogger(__name__)


class Clip:
    def __init__(self, folder: Path, device: str) -> None:
        source, self._device = f"local-dir:{folder}", device
        mapped = _mapped(source, folder / _WEIGHTS)
        # Of open_clip's loaders only this one fails without weights; the others go on with random ones.
        model = mapped or open_clip.create_model_from_pretrained(source)[0]
        self._model = model.eval().requires_grad_(False).to(device)
        self._file = folder / _WEIGHTS if mapped and device == "cpu" else None
        if device == "cpu":
            quantize(self._model)
        self._release_pages()
        self._prepare = image_transform_v2(PreprocessCfg(**model.visual.preprocess_cfg), is_train=False)
        self._tokenize = open_clip.get_tokenizer(source)
        weights = max((path.resolve() for path in folder.iterdir()), key=lambda path: path.stat().st_size)
        key = hashlib.sha256(f"{weights} {weights.stat().st_mtime_ns}".encode()).hexdigest()[:16]
        self._store = Path(constants.HF_ASSETS_CACHE) / "i2a_ros" / f"texts-{key}.npz"

    @torch.inference_mode()
    def images(self, images: Sequence[Rgb]) -> Floats:
        batch = torch.stack([self._prepare(Image.fromarray(image)) for image in images])
        return self._model.encode_image(batch.to(self._device)).float().cpu().numpy()

    @torch.inference_mode()
    def texts(self, texts: Sequence[str]) -> Floats:
        batches = self._tokenize(list(texts)).to(self._device).split(_TEXT_BATCH)
        vectors = torch.cat([self._model.encode_text(batch) for batch in batches]).float().cpu().numpy()
        self._release_pages()  # the text tower is seldom needed
        return vectors

    def stored_texts(self, texts: Sequence[str]) -> Floats:
        """As `texts`, for a list that is long and seldom changes. Its vectors are kept in the models' cache."""
        known = {}
        with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(self._store) as stored:
            known = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))
        if new := [text for text in texts if text not in known]:
            if len(new) > _TEXT_BATCH:
                _log.warning("Learning %d nouns. This is done once for a model, and may take a minute.", len(new))
            known.update(zip(new, self.texts(new), strict=True))
            draft = self._store.with_suffix(f".{os.getpid()}.npz")
            try:
                draft.parent.mkdir(parents=True, exist_ok=True)
                np.savez(draft, texts=list(known), vectors=list(known.values()))
                draft.replace(self._store)
            except OSError as error:
                _log.warning("The nouns will be learnt again at the next start: %s", error)
        return np.stack([known[text] for text in texts])

    def _release_pages(self) -> None:
        """Map the weights' file anew, which lets go of the pages that have been read."""
        if self._file:
            self._model.load_state_dict(load_file(self._file), strict=False, assign=True)


def _mapped(source: str, weights: Path) -> Any:
    """The model on its file's own pages: no time goes on random weights, and no memory on words that are never said.

    None for a model that is more than its file holds, or whose file needs converting.
    """
    if not weights.exists():
        return None
    logger = logging.getLogger("open_clip.factory")
    logger.addFilter(quiet := lambda record: "initialized randomly" not in record.getMessage())
    try:
        with torch.device("meta"):
            model = open_clip.create_model(source, load_weights=False, device="meta")
    finally:
        logger.removeFilter(quiet)
    state = load_file(weights)
    needed = {
        name: (tensor.shape, tensor.dtype) for name, tensor in (*model.named_parameters(), *model.named_buffers())
    }
    if needed != {name: (tensor.shape, tensor.dtype) for name, tensor in state.items()}:
        return None
    model.load_state_dict(state, assign=True)
    return model
