"""SAM's weights, from the hub or from a file, in `segment_anything`'s own model."""

from __future__ import annotations

import pickle
import re
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors import SafetensorError
from safetensors.torch import load_file
from segment_anything import sam_model_registry

from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.settings.perception import PerceptionSettings

_HUB_NAMES = {"vit_b": "facebook/sam-vit-base", "vit_l": "facebook/sam-vit-large", "vit_h": "facebook/sam-vit-huge"}
_HUB_FILE = "model.safetensors"

# The hub's copies use the names of `transformers`. These rules, in order, restore the original ones.
_RENAMES = (
    (r"^vision_encoder\.layers\.", "image_encoder.blocks."),
    (r"^vision_encoder\.", "image_encoder."),
    (r"patch_embed\.projection", "patch_embed.proj"),
    (r"(neck|mask_embed)\.conv1", r"\1.0"),
    (r"(neck|mask_embed)\.layer_norm1", r"\1.1"),
    (r"neck\.conv2", "neck.2"),
    (r"neck\.layer_norm2", "neck.3"),
    (r"mask_embed\.conv2", "mask_embed.3"),
    (r"mask_embed\.layer_norm2", "mask_embed.4"),
    (r"mask_embed\.conv3", "mask_embed.6"),
    (r"\.mask_embed\.", ".mask_downscaling."),
    (r"\.point_embed\.", ".point_embeddings."),
    (r"^.*shared_(image_)?embedding\..*", "prompt_encoder.pe_layer.positional_encoding_gaussian_matrix"),
    (r"upscale_conv1", "output_upscaling.0"),
    (r"upscale_layer_norm", "output_upscaling.1"),
    (r"upscale_conv2", "output_upscaling.3"),
    (r"(iou_prediction_head|mlps\.\d)\.layers\.0", r"\1.layers.1"),
    (r"\.proj_in\.", ".layers.0."),
    (r"\.proj_out\.", ".layers.2."),
    (r"\.layer_norm", ".norm"),
)


def load_sam(settings: PerceptionSettings) -> torch.nn.Module:
    """The stock model, on the CPU, in float32."""
    path = _weights_file(settings.sam_weights or _HUB_NAMES[settings.sam_size])
    weights = _read(path)
    with torch.device("meta"):  # random initial weights would cost seconds, and their memory
        model = sam_model_registry[settings.sam_size]()
    try:
        model.load_state_dict(weights, assign=True)
    except (RuntimeError, TypeError) as error:
        raise BadInput(
            f"{path} does not hold the weights of SAM {settings.sam_size}. Set perception.sam_size to match the file."
        ) from error
    return model.float().requires_grad_(False)


def _weights_file(source: str) -> Path:
    if (path := Path(source)).is_absolute():  # the settings make every local path absolute
        return path / _HUB_FILE if path.is_dir() else path
    try:
        cached = try_to_load_from_cache(source, _HUB_FILE)  # no request, so no wait when offline
        return Path(cached if isinstance(cached, str) else hf_hub_download(source, _HUB_FILE))
    except Exception as error:  # the hub's client passes on those of its HTTP library
        raise Fault(
            f"Cannot download SAM's weights {source!r} ({type(error).__name__}). Check the name and the network, "
            "set perception.sam_weights to a local file, or set perception.sam to never."
        ) from error


def _read(path: Path) -> dict[str, torch.Tensor]:
    if not path.is_file():
        raise BadInput(f"SAM's weights file {path} does not exist. Check perception.sam_weights.")
    try:
        weights = load_file(path) if path.suffix == ".safetensors" else torch.load(path, "cpu", weights_only=True)
        if any(name.startswith("vision_encoder.") for name in weights):
            return {_original_name(name): tensor for name, tensor in weights.items()}
    except (OSError, EOFError, LookupError, RuntimeError, TypeError, pickle.UnpicklingError, SafetensorError) as error:
        raise BadInput(f"{path} is not a weights file, or is damaged. Download it again.") from error
    return weights


def _original_name(name: str) -> str:
    for pattern, replacement in _RENAMES:
        name = re.sub(pattern, replacement, name)
    return name
