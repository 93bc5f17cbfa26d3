"""The neural encoders. Each is loaded on first need, once in a process, since importing torch takes seconds."""

from __future__ import annotations

import logging
import textwrap
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import cv2
import numpy as np

from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.frames import Rgb
from i2a_ros.core.geometry import Floats
from i2a_ros.core.plugins import load_plugin
from i2a_ros.core.settings.recognition import RecognitionSettings
from i2a_ros.perception.geometry.sightings import Crop

_SIDE = 224  # pixels
_BACKDROP = 124  # the grey that encoders normalise to about zero
_BATCH = 8
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of ImageNet, on which encoders are normalised
_log = logging.getLogger(__name__)


class Encoder(Protocol):
    """What a plug-in is. It is made without arguments; one for pictures alone needs no `texts`."""

    def images(self, images: Sequence[Rgb]) -> Floats:
        """One row for each square RGB image."""

    def texts(self, texts: Sequence[str]) -> Floats:
        """One row for each text, in the same space."""


def _clip(name: str, device: str) -> Encoder:
    folder = _folder(name) or _downloaded(name)
    from i2a_ros.perception.models.clip import Clip

    return Clip(folder, _device(device))


def _downloaded(name: str) -> Path:
    """The folder of a hub model in `open_clip`'s format, which holds the same weights in up to three files."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    for weights in ("open_clip_model.safetensors", "open_clip_pytorch_model.bin"):
        if isinstance(cached := try_to_load_from_cache(name, weights), str):
            return Path(cached).parent
    _fetch(name, "open_clip_config.json")
    snapshot_download(name, allow_patterns=["*.json", "*.txt", "*.model"])  # first, so that weights mean all is there
    try:
        return _fetch(name, "open_clip_model.safetensors").parent
    except FileNotFoundError:
        return _fetch(name, "open_clip_pytorch_model.bin").parent


class _Vision:
    """DINOv2, or any vision transformer of the `transformers` library."""

    def __init__(self, name: str, device: str) -> None:
        if (folder := _folder(name)) is None:
            _fetch(name, "config.json")
            folder = _fetch(name, "model.safetensors").parent
        import transformers

        transformers.logging.disable_progress_bar()
        self._device = _device(device)
        model = transformers.AutoModel.from_pretrained(folder)
        self._model = getattr(model, "vision_model", model).to(self._device).eval()  # of a model with two towers

    def images(self, images: Sequence[Rgb]) -> Floats:
        import torch

        batch = torch.from_numpy(((np.stack(images) / 255 - _MEAN) / _DEVIATION).astype(np.float32))
        with torch.inference_mode():
            output = self._model(batch.permute(0, 3, 1, 2).to(self._device))
        has_class_token = output.last_hidden_state.shape[1] % 2  # beside an even number of patches
        return (output.last_hidden_state[:, 0] if has_class_token else output.pooler_output).float().cpu().numpy()


def _device(name: str) -> str:
    import torch

    return name if name != "auto" else "cuda" if torch.cuda.is_available() else "cpu"


def _folder(name: str) -> Path | None:
    path = Path(name).expanduser()
    return path if path.is_dir() else None


def _fetch(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    if isinstance(cached := try_to_load_from_cache(name, file), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(name, file, etag_timeout=5))
    except LocalEntryNotFoundError as error:  # its own text only guesses at the cause
        raise ConnectionError(f"{file} could not be downloaded: {error.__cause__ or error}") from error
    except EntryNotFoundError as error:
        raise FileNotFoundError(f"it has no {file}") from error


@cache
def _loaded(kind: Callable[[str, str], Encoder], name: str, device: str) -> Encoder | str:
    """The model, or why it cannot be had."""
    if ":" in name and not _folder(name):
        return _plugin(name, "texts" if kind is _clip else "images")
    try:
        return kind(name, device)
    except Exception as error:  # the hub's client passes on those of its HTTP library
        _log.debug("Loading %s failed", name, exc_info=True)
        return f"{name} could not be loaded ({textwrap.shorten(str(error), 300) or type(error).__name__})"


def _plugin(name: str, method: str) -> Encoder:
    kind = load_plugin(name)
    if missing := [wanted for wanted in ("images", method) if not callable(getattr(kind, wanted, None))]:
        raise BadInput(f"The encoder {name!r} needs a method {missing[0]}({missing[0]}), which returns a row for each.")
    try:
        return kind()
    except Exception as error:
        raise Fault(f"The encoder {name!r} did not start: {error!r}.") from error


class Encoders:
    """The models that the settings name, as one perceiver uses them. Vectors have unit length."""

    def __init__(self, settings: RecognitionSettings, device: str = "auto") -> None:
        self._settings, self._device = settings, device
        self._clip: Encoder | None = None
        self.clip_calls = 0
        self.notices: dict[str, None] = {}

    def clip(self) -> Encoder | None:
        if self._settings.words == "measured" and self._settings.encoder.lower() != "clip":
            return None
        effect = "so only words of colour, pattern, shape and size, and taught words, are understood"
        self._clip = self._get(_clip, self._settings.clip, "The CLIP model", f"{effect}. See recognition.clip.")
        return self._clip

    def clip_alone(self) -> Encoder | None:
        """CLIP, if the settings ask for the paper's method and it can be had."""
        return self.clip() if self._settings.words == "clip" else None

    def for_pictures(self) -> Encoder | None:
        name = self._settings.encoder
        if name.lower() in ("clip", "none"):
            return self.clip() if name.lower() == "clip" else None
        effect = "so pictures are compared by colour and outline alone"
        return self._get(_Vision, name, "The picture encoder", f"{effect}. See recognition.encoder.")

    def of_crops(self, model: Encoder, crops: Sequence[Crop], quarters: int = 0) -> Floats:
        """The crops' vectors, each after so many quarter turns."""
        key = f"{id(model)} {quarters}"  # models live as long as the process
        new = [crop for crop in dict.fromkeys(crops) if key not in crop.embeddings]
        if new:
            for crop, vector in zip(new, self.of_images(model, [square(crop, quarters) for crop in new]), strict=True):
                crop.embeddings[key] = vector
        return np.stack([crop.embeddings[key] for crop in crops])

    def cosines(self, model: Encoder, one: Crop, others: Sequence[Crop]) -> Floats:
        """How alike each of the others is to one crop, at the best of its quarter turns."""
        turned = np.concatenate([self.of_crops(model, [one], quarters) for quarters in range(4)])
        return (self.of_crops(model, others) @ turned.T).max(axis=1)

    def of_images(self, model: Encoder, images: Sequence[Rgb]) -> Floats:
        batches = [images[start : start + _BATCH] for start in range(0, len(images), _BATCH)]
        return np.concatenate([self._counted(model, model.images(batch), len(batch)) for batch in batches])

    def of_texts(self, model: Encoder, texts: Sequence[str], lasting: bool = False) -> Floats:
        """`lasting` marks a list that is the same in every run, which a model may keep on disk."""
        embed = getattr(model, "stored_texts", model.texts) if lasting else model.texts
        return self._counted(model, embed(texts), len(texts))

    def _counted(self, model: Encoder, output: Floats, count: int) -> Floats:
        self.clip_calls += model is self._clip
        vectors = np.asarray(output, dtype=float)
        if vectors.ndim != 2 or len(vectors) != count:
            raise BadInput(f"{type(model).__name__} must return one row for each of {count} inputs: {vectors.shape}.")
        return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)

    def _get(self, kind: Callable[[str, str], Any], name: str, role: str, effect: str) -> Encoder | None:
        model = _loaded(kind, name, self._device)
        if isinstance(model, str):
            self.notices[f"{role} {model}, {effect}"] = None
            return None
        return model


def square(crop: Crop, quarters: int = 0) -> Rgb:
    """The crop in the middle of a grey square, as the encoders get it."""
    rgb = np.rot90(np.where(crop.mask[..., None], crop.rgb, _BACKDROP).astype(np.uint8), quarters)
    side = round(1.1 * max(rgb.shape[:2]))
    top, left = (side - rgb.shape[0]) // 2, (side - rgb.shape[1]) // 2
    canvas = np.full((side, side, 3), _BACKDROP, np.uint8)
    canvas[top : top + rgb.shape[0], left : left + rgb.shape[1]] = rgb
    return cv2.resize(canvas, (_SIDE, _SIDE), interpolation=cv2.INTER_CUBIC)
