"""The arithmetic that the frozen decoder and the drafter share."""

import torch
from torch import Tensor


def rotate(x: Tensor, positions: Tensor, theta: float) -> Tensor:
    """RoPE on half-split pairs. `x` is [..., rows, head_width]."""
    half = x.shape[-1] // 2
    angles = positions[..., None] * theta ** (-torch.arange(half, device=x.device) / half)
    low, high, cos, sin = x[..., :half], x[..., half:], angles.cos(), angles.sin()
    return torch.cat([low * cos - high * sin, high * cos + low * sin], dim=-1)


def rms(x: Tensor, epsilon: float) -> Tensor:
    return x * torch.rsqrt(x.square().mean(-1, keepdim=True) + epsilon)


def by_head(x: Tensor, head_width: int) -> Tensor:
    """[rows, heads * head_width] to [heads, rows, head_width]."""
    return x.unflatten(-1, (-1, head_width)).transpose(0, 1)
