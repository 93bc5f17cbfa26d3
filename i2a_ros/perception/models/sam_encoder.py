"""SAM's image encoder on an image of any size.

The stock encoder pads every image to 1024 x 1024, and most of its work is then on padding. Here the
same layers run on the image's own patches, with the position tables cut to match.
"""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import Module, functional

PATCH = 16  # pixels along a token's side


def encode(encoder: Module, pixels: Tensor) -> Tensor:
    """The embedding (1, 256, h, w) of a normalised image (1, 3, 16 h, 16 w)."""
    tokens = encoder.patch_embed(pixels)
    tokens = tokens + encoder.pos_embed[:, : tokens.shape[1], : tokens.shape[2]]
    for block in encoder.blocks:
        # The running sum and the norms stay in float32, whatever type the large matrices have.
        matrices = block.attn.qkv.weight.dtype
        tokens = tokens + _attend(block.attn, block.norm1(tokens).to(matrices), block.window_size)
        tokens = tokens + block.mlp(block.norm2(tokens).to(matrices))
    return encoder.neck(tokens.permute(0, 3, 1, 2))


def narrow(encoder: Module, dtype: torch.dtype) -> None:
    """Keep the large matrices, which do nearly all the work, in this type."""
    for block in encoder.blocks:
        block.attn.to(dtype)
        block.mlp.to(dtype)


def _attend(attention: Module, tokens: Tensor, window: int) -> Tensor:
    _, height, width, _ = tokens.shape
    # The model was trained with zero tokens in the rest of a window, so one is projected with the others.
    projected = attention.qkv(functional.pad(tokens.flatten(0, 2), (0, 0, 0, 1)))
    qkv, blank = projected[:-1].unflatten(0, (height, width)), projected[-1]
    mixed = torch.empty_like(tokens)
    rows, columns = (window, window) if window else (height, width)
    for top in range(0, height, rows):
        for left in range(0, width, columns):
            place = (slice(top, top + rows), slice(left, left + columns))
            mixed[0][place] = _mix(attention, qkv[place], blank, rows, columns)
    return attention.proj(mixed)


def _mix(attention: Module, qkv: Tensor, blank: Tensor, rows: int, columns: int) -> Tensor:
    """Attention within one window of rows x columns, which `qkv` may fill only in part."""
    height, width, _ = qkv.shape
    heads = attention.num_heads
    if (height, width) != (rows, columns):
        full = blank.repeat(rows, columns, 1)
        full[:height, :width] = qkv
        qkv = full
    query, key, value = qkv.reshape(rows, columns, 3, heads, -1).permute(2, 3, 0, 1, 4)
    query = query[:, :height, :width]
    down = torch.einsum("nhwc,hkc->nhwk", query, _offsets(attention.rel_pos_h, height, rows))
    across = torch.einsum("nhwc,wkc->nhwk", query, _offsets(attention.rel_pos_w, width, columns))
    bias = (down[..., None] + across[..., None, :]).reshape(1, heads, height * width, rows * columns)
    mixed = functional.scaled_dot_product_attention(*(part.flatten(1, 2)[None] for part in (query, key, value)), bias)
    return mixed[0].transpose(0, 1).reshape(height, width, -1)


def _offsets(table: Tensor, queries: int, keys: int) -> Tensor:
    """The learned vector for each offset between a query and a key. The table's middle is offset 0."""
    steps = torch.arange(keys, device=table.device)
    return table[steps[:queries, None] - steps + len(table) // 2]
