"""Evens out the taps for training. A few directions are far larger than the rest, and each tap repeats the last."""

import torch
from torch import Tensor

SAMPLE = 16_000
# Added to each direction's variance, which is 1 on average, so that the faintest are not raised to noise.
DAMPING = 0.3


class Whitening:
    """Takes what each tap adds to the one before it, and whitens that. It is linear, so it folds into `fc`."""

    def __init__(self, taps: Tensor, width: int) -> None:
        self.width = width
        sample = self.additions(taps[:: 1 + len(taps) // SAMPLE]).cpu()
        scales = sample.square().mean(1, keepdim=True).rsqrt()
        sample = sample * scales
        sizes, directions = torch.linalg.eigh(sample.mT @ sample / sample.shape[1])
        self.matrices = (scales.mT * directions * (sizes[:, None] + DAMPING).rsqrt()).to(taps.device)

    def additions(self, taps: Tensor) -> Tensor:
        """[taps, slots, width]"""
        layers = taps.float().unflatten(1, (-1, self.width)).transpose(0, 1)
        return torch.cat([layers[:1], layers.diff(dim=0)])

    def apply_(self, taps: Tensor) -> None:
        for part in taps.split(2048):
            part.copy_((self.additions(part) @ self.matrices).transpose(0, 1).flatten(1))

    def folded(self, weight: Tensor) -> Tensor:
        """The weight that gives, on plain taps, what `weight` gives on whitened ones."""
        parts = weight.unflatten(1, (-1, self.width)).transpose(0, 1) @ self.matrices.mT
        return torch.cat([parts[:-1] - parts[1:], parts[-1:]]).transpose(0, 1).flatten(1)
