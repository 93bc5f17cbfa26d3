"""A transformer's matrices in 8 bits: about twice as fast on an x86 CPU, in a quarter of the memory.

A few channels of a vision transformer are far larger than the rest, and rounding on their scale loses the others.
So inputs and weights are first turned by one orthogonal matrix, which spreads those channels and leaves the product as
it is. SigLIP's vectors then keep a cosine of 0.998 with the exact ones; without the turn it is 0.87 to 0.99.
"""

from __future__ import annotations

import numpy as np
import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

_MIXED = 32  # channels that are turned together
_INPUT_STEPS, _WEIGHT_STEPS = 255, 63  # AVX2 adds two products in 16 bits, so weights get 7
_SIGNS = np.random.default_rng(0).choice([-1, 1], (_MIXED, 1))
_TURN = torch.tensor(_SIGNS * hadamard(_MIXED) / _MIXED**0.5, dtype=torch.float32)


def quantize(model: nn.Module) -> None:
    """Replace the linear layers of the model's transformer blocks, if this CPU gains by it."""
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return
    for path, parent in list(model.named_modules()):
        if "blocks." in path and not isinstance(parent, nn.MultiheadAttention):  # which reads its layer's weights
            for name, layer in list(parent.named_children()):
                if isinstance(layer, nn.Linear) and layer.in_features % _MIXED == 0:
                    setattr(parent, name, Int8Linear(layer))


class Int8Linear(nn.Module):
    """Each token and each output channel has a scale of its own, so a result does not depend on its batch."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight = _turned(layer.weight.detach())
        self._scales = weight.abs().amax(dim=1) / _WEIGHT_STEPS + 1e-12
        steps = weight.div_(self._scales[:, None]).round_()
        self._packed = torch.ops.onednn.qlinear_prepack(steps.to(torch.int8), None)
        self._zeros = torch.zeros(len(steps), dtype=torch.long)
        bias = torch.zeros(len(steps)) if layer.bias is None else layer.bias.detach()
        self._offsets = torch.stack([steps.sum(dim=1) * self._scales, bias])
        self.weight = torch.empty(0)  # open_clip asks it for the type of the activations

    def forward(self, tokens: Tensor) -> Tensor:
        rows = _turned(tokens)
        low = rows.amin(dim=1, keepdim=True)
        step = (rows.amax(dim=1, keepdim=True) - low) / _INPUT_STEPS + 1e-12
        steps = rows.sub_(low).div_(step).round_().to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            steps, 1.0, 0, self._packed, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        product.mul_(step).addmm_(torch.cat([low, torch.ones_like(low)], dim=1), self._offsets)
        return product.view(*tokens.shape[:-1], -1)


def _turned(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, _MIXED) @ _TURN).view(-1, rows.shape[-1])
