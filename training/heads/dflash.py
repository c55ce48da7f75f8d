"""A DFlash drafter whose layers all have a sliding window. Its tensors have the published names."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, scaled_dot_product_attention, silu

from layers import rotate

EPSILON = 1e-5


@dataclass(frozen=True)
class Shape:
    taps: list[int]
    width: int
    layers: int
    heads: int
    kv_heads: int
    head_width: int
    mlp: int
    block: int
    window: int
    # A window is short, so the waves are too.
    theta: float = 10.0

    def config(self, target_layers: int, mask_token: int, vocabulary: list[int]) -> dict[str, Any]:
        """config.json. `draft_token_ids` is ours: a loader that ignores it uses the target's whole head."""
        return {
            "architectures": ["DFlashDraftModel"],
            "model_type": "qwen3",
            "block_size": self.block,
            "num_target_layers": target_layers,
            "num_hidden_layers": self.layers,
            "layer_types": ["sliding_attention"] * self.layers,
            "use_sliding_window": True,
            "sliding_window": self.window,
            "is_causal": False,
            "hidden_size": self.width,
            "intermediate_size": self.mlp,
            "num_attention_heads": self.heads,
            "num_key_value_heads": self.kv_heads,
            "head_dim": self.head_width,
            "rms_norm_eps": EPSILON,
            "hidden_act": "silu",
            "attention_bias": False,
            "rope_theta": self.theta,
            "dflash_config": {
                "mask_token_id": mask_token,
                "target_layer_ids": self.taps,
                "draft_token_ids": vocabulary,
            },
        }


class Attention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        inner = shape.heads * shape.head_width
        self.q_proj = nn.Linear(shape.width, inner, bias=False)
        self.k_proj, self.v_proj = (
            nn.Linear(shape.width, shape.kv_heads * shape.head_width, bias=False) for _ in range(2)
        )
        self.o_proj = nn.Linear(inner, shape.width, bias=False)
        self.q_norm, self.k_norm = (nn.RMSNorm(shape.head_width, EPSILON) for _ in range(2))

    def forward(self, rows: Tensor, row_of: Tensor, context: Tensor, context_of: Tensor, first: int) -> Tensor:
        """Each block sees itself and the context before its anchor: the block-diagonal mask, without its empty parts.

        `row_of` [anchors, block] indexes `rows`, and `context_of` [anchors, window - 1] indexes `context`.
        Only a block's rows from `first` on make queries.
        """
        shape = self.shape

        def heads(x: Tensor) -> Tensor:
            return x.float().unflatten(-1, (-1, shape.head_width))

        def gather(x: Tensor, index: Tensor) -> Tensor:
            return x.index_select(0, index.flatten()).unflatten(0, index.shape).transpose(1, 2)

        sources, source_of = torch.cat([context, rows]), torch.cat([context_of, row_of + len(context)], dim=1)
        seen = torch.arange(1 - shape.window, shape.block, device=rows.device)
        asking = seen[shape.window - 1 + first :]
        query = rotate(gather(self.q_norm(heads(self.q_proj(rows))), row_of[:, first:]), asking, shape.theta)
        key = rotate(gather(self.k_norm(heads(self.k_proj(sources))), source_of), seen, shape.theta)
        value = gather(heads(self.v_proj(sources)), source_of)
        sees = (asking[:, None] - seen).abs() < shape.window
        # The query heads that share a KV head are stacked as rows. Such small products are quicker at f32.
        with torch.autocast(rows.device.type, enabled=False):
            stacked = query.reshape(len(query), shape.kv_heads, -1, shape.head_width)
            mixed = scaled_dot_product_attention(stacked, key, value, sees.repeat(shape.heads // shape.kv_heads, 1))
        return self.o_proj(mixed.reshape(query.shape).transpose(1, 2).flatten(2))


class Mlp(nn.Module):
    def __init__(self, shape: Shape, drop: float) -> None:
        super().__init__()
        self.drop = drop
        self.gate_proj, self.up_proj = (nn.Linear(shape.width, shape.mlp, bias=False) for _ in range(2))
        self.down_proj = nn.Linear(shape.mlp, shape.width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.down_proj(dropout(silu(self.gate_proj(x)) * self.up_proj(x), self.drop, self.training))


class Layer(nn.Module):
    def __init__(self, shape: Shape, drop: float) -> None:
        super().__init__()
        self.self_attn, self.mlp = Attention(shape), Mlp(shape, drop)
        self.input_layernorm, self.post_attention_layernorm = (nn.RMSNorm(shape.width, EPSILON) for _ in range(2))


class Drafter(nn.Module):
    def __init__(self, shape: Shape, drop: float = 0) -> None:
        super().__init__()
        self.shape = shape
        self.fc = nn.Linear(len(shape.taps) * shape.width, shape.width, bias=False)
        self.hidden_norm, self.norm = (nn.RMSNorm(shape.width, EPSILON) for _ in range(2))
        self.layers = nn.ModuleList(Layer(shape, drop) for _ in range(shape.layers))

    def forward(self, rows: Tensor, row_of: Tensor, taps: Tensor, context_of: Tensor) -> Tensor:
        """What the target's head reads, [anchors, block - 1, width]. The indexes are as in Attention."""
        context = self.hidden_norm(self.fc(taps).float())
        for layer in self.layers:
            # The anchor's own row predicts nothing.
            first = int(layer is self.layers[-1])
            x = rows[row_of[:, first:]] + layer.self_attn(
                layer.input_layernorm(rows), row_of, context, context_of, first
            )
            x = x + layer.mlp(layer.post_attention_layernorm(x))
            rows, row_of = x.flatten(0, 1), torch.arange(x.shape[0] * x.shape[1], device=x.device).view(x.shape[:2])
        return self.norm(x)
