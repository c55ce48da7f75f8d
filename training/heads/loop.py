"""A seeded training loop that goes on from where it was stopped."""

import math
import random
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from records import DEVICE, HAS_BFLOAT16

WARM_UP = 0.04
SAVE_SECONDS = 120


def train(
    module: nn.Module,
    optimisers: list[torch.optim.Optimizer],
    loss_of: Callable[[list[int]], Tensor],
    *,
    examples: int,
    batch: int,
    epochs: int,
    seed: int,
    checkpoint: Path,
    evaluate: Callable[[], dict[str, float]],
) -> dict[str, float]:
    """`loss_of` gets the indexes of a batch. The rate warms up, then follows a cosine. Returns the last evaluation."""
    steps = math.ceil(examples / batch)
    groups = [(group, group["lr"]) for optimiser in optimisers for group in optimiser.param_groups]
    first = 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        module.load_state_dict(state["module"])
        for optimiser, entry in zip(optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(entry)
        # Loading replaces the groups.
        loaded = (group for optimiser in optimisers for group in optimiser.param_groups)
        groups = [(group, peak) for group, (_, peak) in zip(loaded, groups, strict=True)]
        first = state["step"]

    started = saved = time.monotonic()
    losses: list[float] = []
    for step in range(first, steps * epochs):
        epoch, place = divmod(step, steps)
        if step == first or place == 0:
            order = random.Random(seed + epoch).sample(range(examples), examples)
        torch.manual_seed(seed + step)
        done = (step + 0.5) / (steps * epochs)
        for group, peak in groups:
            group["lr"] = peak * min(done / WARM_UP, (1 + math.cos(math.pi * done)) / 2)
        with torch.autocast(DEVICE.type, torch.bfloat16, HAS_BFLOAT16):
            loss = loss_of(order[place * batch : (place + 1) * batch])
        module.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(module.parameters(), 1.0)
        for optimiser in optimisers:
            optimiser.step()
        losses.append(loss.item())
        if place == steps - 1 or time.monotonic() - saved > SAVE_SECONDS:
            states = [optimiser.state_dict() for optimiser in optimisers]
            torch.save({"module": module.state_dict(), "optimisers": states, "step": step + 1}, f"{checkpoint}.part")
            Path(f"{checkpoint}.part").replace(checkpoint)
            saved = time.monotonic()
        if place == steps - 1:
            mean = sum(losses) / len(losses)
            figures = evaluate() if epoch + 1 < epochs else ""
            print(f"epoch {epoch + 1}, {saved - started:.0f} s: loss {mean:.3f} {figures}", flush=True)
            losses = []
    return evaluate()
