"""Trains the layout network on a folder of tensors, and writes its weights with their probabilities calibrated."""

import argparse
import json
import random
import time
from collections import Counter
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from network import Network
from pages import BODY, BODY_KINDS, KINDS, RELATIONS, UNKNOWN, Batch, Page, batch_of, in_batches, read_pages

BATCH_NODES = 3072
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.05
WARM_UP = 0.02
MAX_GRADIENT = 1.0
# This share of the nodes' features is hidden in each page, so that no single cue is relied on.
FEATURE_DROPOUT = 0.1
# Real pages are few, so each is seen this many times in an epoch.
REPEATS = {"tagged": 2, "scanned": 4}
# The weights of the losses of kinds, traits, regions, cells and order.
LOSS_WEIGHTS = (1.0, 0.15, 2.0, 0.7, 0.5)
# bfloat16 is several times as fast with AMX, and slower without it.
DTYPE = torch.bfloat16 if torch.cpu._is_amx_tile_supported() else torch.float32


def binary_loss(logits: Tensor, targets: Tensor) -> Tensor:
    known = (targets != UNKNOWN).float()
    total = functional.binary_cross_entropy_with_logits(logits, targets.float(), known, reduction="sum")
    return total / known.sum().clamp(min=1)


def kind_loss(logits: Tensor, batch: Batch) -> Tensor:
    """A node counts for less in a large region, so that a table's cells don't drown a heading."""
    chances = logits.log_softmax(1)
    exact = chances.gather(1, batch.kinds.long().clamp(min=0)[:, None])[:, 0]
    right = torch.where(batch.kinds == BODY, chances[:, :BODY_KINDS].logsumexp(1), exact)
    weights = torch.bincount(batch.regions)[batch.regions].rsqrt() * (batch.kinds != UNKNOWN)
    weights = torch.where(batch.kinds == BODY, weights / 4, weights)
    return -(right * weights).sum() / weights.sum().clamp(min=1)


def losses_of(outputs: tuple[Tensor, Tensor, Tensor], batch: Batch) -> Tensor:
    nodes, links, order = outputs
    return torch.stack(
        [
            kind_loss(nodes[:, :KINDS], batch),
            binary_loss(nodes[:, KINDS:], batch.traits),
            binary_loss(links[..., 0], batch.relations[..., 0]),
            binary_loss(links[..., 1:RELATIONS], batch.relations[..., 1:]),
            binary_loss(order, torch.where(batch.pairs[::2, 0] == batch.pairs[::2, 1], UNKNOWN, 1)),
        ]
    )


def run(network: Network, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    with torch.autocast("cpu", DTYPE, enabled=DTYPE != torch.float32):
        outputs: tuple[Tensor, Tensor, Tensor] = network(batch)
    return outputs


def train(network: Network, pages: list[Page], epochs: float) -> None:
    matrices = {name: each for name, each in network.named_parameters() if each.dim() == 2 and "head" not in name}
    others = [each for name, each in network.named_parameters() if name not in matrices]
    optimisers = [
        torch.optim.Muon(list(matrices.values()), LEARNING_RATE, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, LEARNING_RATE, weight_decay=0, fused=True),
    ]
    repeated = [page for page in pages for _ in range(REPEATS.get(page.source, 1))]
    stream = [page for _ in range(int(epochs) + 1) for page in random.sample(repeated, len(repeated))]
    batches = in_batches(stream[: round(epochs * len(repeated))], BATCH_NODES)
    recent = torch.zeros(len(LOSS_WEIGHTS))
    for step, chosen in enumerate(batches):
        done = (step + 1) / (len(batches) + 1)
        batch = batch_of(chosen, DTYPE)
        # A node's first pool is its page.
        batch.nodes *= (torch.rand(batch.nodes.shape) > FEATURE_DROPOUT)[batch.pools[:, 0]]
        losses = losses_of(run(network, batch), batch)
        network.zero_grad()
        (losses @ torch.tensor(LOSS_WEIGHTS)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(done / WARM_UP, 1, 1.5 * (1 - done))
            optimiser.step()
        recent = recent.lerp(losses.detach(), 0.02)
        if step % 200 == 0:
            print(
                f"step {step} of {len(batches)}, {time.process_time():.0f} CPU s:", recent.numpy().round(4), flush=True
            )


@torch.no_grad()
def calibrate(network: Network, pages: list[Page]) -> list[float]:
    """Scales each head's weights by the temperature that suits the held-out pages best, and returns their losses."""
    scales = torch.logspace(-0.4, 0.1, 11)
    table = torch.zeros(len(scales), len(LOSS_WEIGHTS))
    batches = in_batches(pages, BATCH_NODES)
    for chosen in batches:
        batch = batch_of(chosen, DTYPE)
        nodes, links, order = run(network, batch)
        table += torch.stack([losses_of((nodes * s, links * s, order * s), batch) for s in scales]) / len(batches)
    heads = [network.node_head, network.node_head, network.link_head, network.link_head, network.order_head]
    rows = [slice(KINDS), slice(KINDS, None), slice(1), slice(1, None), slice(None)]
    for head, own, scale in zip(heads, rows, scales[table.argmin(0)], strict=True):
        head.weight[own] *= scale
        head.bias[own] *= scale
    return [round(loss, 4) for loss in table.amin(0).tolist()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tensors", type=Path)
    parser.add_argument("weights", type=Path)
    parser.add_argument("--start", type=Path, help="the weights to go on from")
    parser.add_argument("--epochs", type=float, required=True)
    arguments = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)

    network = Network()
    if arguments.start:
        network.load_state_dict(load_file(arguments.start))
    pages = read_pages(arguments.tensors)
    training = [page for page in pages if not page.is_held_out]
    train(network, training, arguments.epochs)
    held_out = [page for page in pages if page.is_held_out]
    losses = calibrate(network, random.sample(held_out, len(held_out)))
    facts = {
        "pages": Counter(source.split("-")[0] for source, _ in {(page.source, page.name) for page in training}),
        "epochs": arguments.epochs,
        "cpuSeconds": round(time.process_time()),
        "losses": losses,
    }
    print(facts)
    arguments.weights.with_suffix(".json").write_text(json.dumps(facts))
    part = arguments.weights.with_suffix(".part")
    save_file({name: tensor.bfloat16() for name, tensor in network.state_dict().items()}, part)
    part.replace(arguments.weights)


if __name__ == "__main__":
    main()
