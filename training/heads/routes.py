"""Sets where the first layer's heads look. With little data, a drafter that must find this for itself learns far less.

Every key is one vector, positive in a block and negative in the context, so a score depends only on distance.
"""

import torch
from torch import Tensor

from dflash import Drafter
from layers import rotate

# These are attention scores: for the position that a head is sent to, and for its own row, which is the fallback.
SENT, RESTING = 24.0, 12.0
# The size of the constant part of the context, before its norm.
CONTEXT_MARK = 5.0


class Routes:
    """Of the query heads on a KV head, the first reads the anchor, and the rest the context 2, 3, ... places back."""

    def __init__(self, drafter: Drafter, embeddings: Tensor, taps: Tensor) -> None:
        self.drafter = drafter
        mark = torch.linalg.solve(embeddings.T @ embeddings, embeddings.sum(0))
        self.mark = mark / mark.norm()
        mean = taps[:: 1 + len(taps) // 4000].float().mean(0)
        self.marking = -CONTEXT_MARK * mean / mean.square().sum()

    @torch.no_grad()
    def set(self, mask: Tensor) -> None:
        """`mask` is the mask token's embedding."""
        shape, layer = self.drafter.shape, self.drafter.layers[0]
        attention, device = layer.self_attn, mask.device
        key = torch.ones(shape.head_width, device=device)
        distances = torch.arange(2 - shape.block, shape.window, device=device)
        keys = rotate(key.expand(len(distances), -1), -distances, shape.theta) * shape.head_width**-0.5
        routes = shape.heads // shape.kv_heads
        scores = torch.stack(
            [
                SENT * (1 if back == 1 else -1) * (distances == back) + RESTING * (distances == 0)
                for back in range(1, routes + 1)
            ]
        )
        queries = scores @ torch.linalg.pinv(keys).T
        attention.q_proj.weight.copy_(torch.outer(queries.flatten().repeat(shape.kv_heads), mask / mask.norm()))
        attention.q_norm.weight.fill_(queries.square().mean().sqrt())
        attention.k_proj.weight.copy_(torch.outer(key.repeat(shape.kv_heads), self.mark))
        attention.v_proj.weight.copy_(torch.eye(shape.width))
        outputs = attention.o_proj.weight.view(shape.width, shape.kv_heads, routes, shape.head_width)
        outputs.mul_(0.3)
        outputs[:, :, 1] = torch.eye(shape.width).view(shape.width, shape.kv_heads, -1)
        self.drafter.fc.weight.mul_(0.3)
        layer.mlp.down_proj.weight.mul_(0.1)
        fixed = [attention.q_proj, attention.k_proj, attention.v_proj, attention.q_norm, attention.k_norm]
        for module in [*fixed, layer.input_layernorm, self.drafter.hidden_norm]:
            module.requires_grad_(False)

    @torch.no_grad()
    def hold(self) -> None:
        """Puts back the context's constant part, which a step of training moves."""
        weight = self.drafter.fc.weight
        weight.addr_(self.mark, self.marking - self.mark @ weight)
