"""Segment Anything, prompted on small crops."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np
import torch

from i2a_ros.core.errors import BadInput
from i2a_ros.core.frames import Mask, Rgb
from i2a_ros.core.geometry import Floats
from i2a_ros.core.settings.perception import PerceptionSettings
from i2a_ros.perception.models.int8 import quantize
from i2a_ros.perception.models.sam_encoder import PATCH, encode, narrow
from i2a_ros.perception.models.sam_weights import load_sam
from i2a_ros.perception.segmentation.regions import count, resized

# The encoder's cost goes by tokens. What it needs goes by how much a crop holds, and not by the crop's pixels.
_TOKENS_A_PROMPT = 10
_FEWEST_TOKENS = 100  # an object must span several patches to be seen whole
_MOST_TOKENS = 480
_LONGEST_SIDE = 64  # tokens, as far as the position tables reach
_MARGIN = 1.0  # logits; a mask is stable if moving its threshold this far either way changes little


class Sam:
    def __init__(self, settings: PerceptionSettings) -> None:
        self._device = choose_device(settings.device)
        self._model = load_sam(settings).to(self._device)
        self._dtype = _precision(settings.sam_precision, self._device)
        narrow(self._model.image_encoder, self._dtype)
        if settings.sam_precision == "auto" and (self._device.type, self._dtype) == ("cpu", torch.float32):
            quantize(self._model.image_encoder)
            # What is left are views that would keep the whole file in memory.
            self._model.load_state_dict({name: t.clone() for name, t in self._model.state_dict().items()}, assign=True)
        self._model.mask_decoder.to(self._dtype)
        with torch.inference_mode():
            self._positions = self._model.prompt_encoder.get_dense_pe().to(self._dtype)

    @torch.inference_mode()
    def masks(self, rgb: Rgb, points: Floats, boxes: Floats) -> list[tuple[Mask, float]]:
        rows, columns = _token_grid(rgb.shape, len(points) + len(boxes))
        shape = (rows * PATCH, columns * PATCH)
        image = resized(rgb, shape, cv2.INTER_AREA if shape[0] < rgb.shape[0] else cv2.INTER_CUBIC)
        pixels = torch.from_numpy(image).to(self._device).permute(2, 0, 1)
        pixels = (pixels - self._model.pixel_mean) / self._model.pixel_std
        embedding = encode(self._model.image_encoder, pixels[None])
        zoom = np.array([shape[1] / rgb.shape[1], shape[0] / rgb.shape[0]])
        found = []
        for logits, quality in self._decode(embedding, (points + 0.5) * zoom - 0.5, boxes * np.tile(zoom, 2) - 0.5):
            stability = count(logits > _MARGIN) / max(count(logits > -_MARGIN), 1)
            found.append((resized(logits, rgb.shape) > 0, min(quality, 1.0) * stability))
        return found

    def _decode(self, embedding: torch.Tensor, points: Floats, boxes: Floats) -> Iterator[tuple[np.ndarray, float]]:
        prompter, (rows, columns) = self._model.prompt_encoder, embedding.shape[2:]
        spots, frames = (torch.tensor(given, dtype=torch.float32, device=self._device) for given in (points, boxes))
        prompts = []
        if len(points):
            prompts.append(prompter((spots[:, None], torch.ones(len(spots), 1, device=self._device)), None, None)[0])
        if len(boxes):
            prompts.append(prompter(None, frames, None)[0])
        logits, qualities = self._model.mask_decoder.predict_masks(
            image_embeddings=embedding.to(self._dtype),
            image_pe=self._positions[..., :rows, :columns],
            sparse_prompt_embeddings=torch.cat(prompts).to(self._dtype),
            dense_prompt_embeddings=prompter.no_mask_embed.weight.reshape(1, -1, 1, 1).to(self._dtype),
        )
        # Output 0 is for unambiguous prompts, such as boxes. The other three are a part, a larger part and a whole.
        for index, (outputs, scores) in enumerate(zip(logits.float().cpu().numpy(), qualities.tolist(), strict=True)):
            for output in (1, 2, 3) if index < len(points) else (0,):
                yield outputs[output], scores[output]


def _token_grid(shape: tuple[int, ...], prompts: int) -> tuple[int, int]:
    zoom = np.sqrt(np.clip(prompts * _TOKENS_A_PROMPT, _FEWEST_TOKENS, _MOST_TOKENS) / (shape[0] * shape[1]))
    rows, columns = (int(np.clip(round(side * zoom), 2, _LONGEST_SIDE)) for side in shape[:2])
    return rows, columns


def choose_device(name: str) -> torch.device:
    available = {"cuda": torch.cuda.is_available, "mps": torch.backends.mps.is_available, "cpu": lambda: True}
    if name == "auto":
        return torch.device(next(kind for kind, present in available.items() if present()))
    device = torch.device(name)
    if not available[device.type]() or (device.index or 0) >= max(torch.cuda.device_count(), 1):
        raise BadInput(f"torch finds no device {name!r}. Set perception.device to auto or cpu.")
    return device


def _precision(name: str, device: torch.device) -> torch.dtype:
    if name == "auto":  # without the instructions for it, bfloat16 is slower than float32
        name = "bfloat16" if device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16") else "float32"
    return getattr(torch, name)
