"""Trains the cell network, which server/layout/screens/cellNetwork.ts runs.

usage: train_cells.py ROWS UNSEEN_ROWS OUT ALPHABET COLUMNS STEPS
"""

import sys
import time
from collections import Counter

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

CELL_WIDTH, CELL_HEIGHT = 12, 24
IGNORED = 255
ROWS_PER_STEP = 24
# The kernel takes outputs in blocks of this many.
PANEL = 8
RATES = {"matrices": 0.02, "others": 0.004}
# Shares of the steps: the rates rise during the first, and fall during the last.
WARM_UP, COOL_DOWN = 0.02, 0.7


class Convolution(nn.Module):
    """Its weights are a matrix with a row for each output, as Muon and the kernel both want them."""

    def __init__(self, inputs: int, outputs: int, window: tuple[int, int], stride: int, padding: int) -> None:
        super().__init__()
        self.shape = (outputs, *window, inputs)
        self.stride, self.padding = stride, (padding, 1)
        self.linear = nn.Linear(inputs * window[0] * window[1], outputs, bias=inputs == 1)
        # The first layer's maps are large, and normalising them would take much of the time.
        self.norm = None if inputs == 1 else nn.BatchNorm2d(outputs)

    def forward(self, maps: Tensor) -> Tensor:
        weight = self.linear.weight.view(self.shape).permute(0, 3, 1, 2)
        maps = functional.conv2d(maps, weight, self.linear.bias, self.stride, self.padding)
        return functional.relu(maps if self.norm is None else self.norm(maps), inplace=True)

    def folded(self) -> tuple[Tensor, Tensor]:
        if self.norm is None:
            return self.linear.weight, self.linear.bias
        gain = self.norm.weight / (self.norm.get_buffer("running_var") + self.norm.eps).sqrt()
        return self.linear.weight * gain[:, None], self.norm.bias - gain * self.norm.get_buffer("running_mean")


class CellNetwork(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.edges = Convolution(1, 16, (4, 4), 2, 1)
        self.strokes = Convolution(16, 64, (4, 4), 2, 1)
        self.shapes = Convolution(64, 192, (CELL_HEIGHT // 4, CELL_WIDTH // 4 + 2), CELL_WIDTH // 4, 0)
        self.context = Convolution(192, 128, (1, 3), 1, 0)
        self.head = nn.Linear(192 + 128, -(-classes // PANEL) * PANEL)

    def forward(self, rows: Tensor) -> Tensor:
        own = self.shapes(self.strokes(self.edges(rows)))
        logits: Tensor = self.head(torch.cat([own, self.context(own)], 1).permute(0, 2, 3, 1))
        return logits.flatten(0, 2).float()

    def tensors(self) -> dict[str, Tensor]:
        layers = {name: layer.folded() for name, layer in self.named_children() if isinstance(layer, Convolution)}
        layers["head"] = (self.head.weight, self.head.bias)
        return {
            f"{name}.{part}": tensor.detach().bfloat16().contiguous()
            for name, pair in layers.items()
            for part, tensor in zip(("weight", "bias"), pair, strict=True)
        }


def load(path: str, columns: int) -> Tensor:
    return torch.from_numpy(np.fromfile(path, np.uint8).reshape(-1, columns * (CELL_WIDTH * CELL_HEIGHT + 1)))


def split(rows: Tensor, columns: int) -> tuple[Tensor, Tensor]:
    """Gives each row as one picture, and the labels of all cells."""
    cells = rows[:, :-columns].reshape(-1, columns, CELL_HEIGHT, CELL_WIDTH)
    pictures = cells.permute(0, 2, 1, 3).reshape(-1, CELL_HEIGHT, columns * CELL_WIDTH, 1).permute(0, 3, 1, 2)
    return pictures / 255, rows[:, -columns:].flatten().long()


def train(network: CellNetwork, rows: Tensor, columns: int, steps: int, out: str) -> None:
    matrices = [layer.linear.weight for layer in (network.strokes, network.shapes, network.context)]
    others = [weight for weight in network.parameters() if all(weight is not matrix for matrix in matrices)]
    optimisers = [
        torch.optim.Muon(matrices, RATES["matrices"], weight_decay=0.03, ns_steps=3),
        torch.optim.AdamW(others, RATES["others"], weight_decay=0.01, fused=True),
    ]

    def rate(step: int) -> float:
        return min(1, (step + 1) / (WARM_UP * steps), (1 - step / steps) / COOL_DOWN)

    schedules = [torch.optim.lr_scheduler.LambdaLR(optimiser, rate) for optimiser in optimisers]
    order = torch.cat([torch.randperm(len(rows)) for _ in range(steps * ROWS_PER_STEP // len(rows) + 1)])
    losses = []
    for step, batch in enumerate(order.split(ROWS_PER_STEP)[:steps]):
        pictures, labels = split(rows[batch], columns)
        # Each pass sees a row with another weight of stroke.
        pictures = pictures.lerp(pictures * pictures, torch.empty(len(batch), 1, 1, 1).uniform_(-0.6, 0.6))
        with torch.autocast("cpu", torch.bfloat16):
            logits = network(pictures)
        loss = functional.cross_entropy(logits, labels, ignore_index=IGNORED)
        network.zero_grad()
        torch.autograd.backward(loss)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        losses.append(loss.item())
        if (step + 1) % (steps // 10) == 0:
            print(f"step {step + 1}: loss {np.mean(losses[-100:]):.4f}, {time.process_time():.0f} CPU s", flush=True)
            save_file(network.tensors(), out)


@torch.no_grad()
def report(network: CellNetwork, rows: Tensor, columns: int, alphabet: str) -> None:
    pictures, labels = split(rows, columns)
    read = torch.cat([network(batch).argmax(1) for batch in pictures.split(ROWS_PER_STEP)])
    pairs = [(truth, one) for truth, one in zip(labels.tolist(), read.tolist(), strict=True) if truth != IGNORED]
    wrong = Counter(alphabet[truth] + alphabet[one] for truth, one in pairs if truth != one)
    print(f"unseen fonts: {wrong.total()} of {len(pairs)} cells are wrong", wrong.most_common(30))


def main(rows: str, unseen: str, out: str, alphabet: str, columns: str, steps: str) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    network = CellNetwork(len(alphabet))
    train(network, load(rows, int(columns)), int(columns), int(steps), out)
    save_file(network.eval().tensors(), out)
    report(network, load(unseen, int(columns)), int(columns), alphabet)


if __name__ == "__main__":
    main(*sys.argv[1:])
