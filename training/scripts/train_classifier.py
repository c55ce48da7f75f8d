"""Trains the script classifier on a folder of strips, and writes its weights with the batch norms folded in."""

import argparse
import json
import random
import time
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

BATCH = 48
LEARNING_RATE = 6e-3
WEIGHT_DECAY = 0.03
# These shares of the run raise the learning rate from 0, and lower it to 0.
WARM_UP = 0.03
DECAY = 0.7
HELD_OUT = 1000
INVERTED_SHARE = 0.13
# In pixels. The classifier judges pieces of a line of about these widths.
WIDTHS = (64, 96, 128)
# Each convolution's output channels, kernel, stride and padding. classifier.ts has the last two as well.
Pair = tuple[int, int]
LAYERS: list[tuple[int, Pair, Pair, Pair]] = [
    (16, (4, 4), (2, 2), (1, 1)),
    (32, (3, 3), (2, 2), (1, 1)),
    (64, (3, 3), (2, 1), (1, 1)),
    (96, (4, 3), (1, 2), (0, 1)),
    (96, (1, 3), (1, 1), (0, 1)),
]
# bfloat16 is several times as fast with AMX, and slower without it.
HAS_AMX = torch.cpu._is_amx_tile_supported()


def network_for(classes: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    inputs = 1
    for outputs, kernel, stride, padding in LAYERS:
        layers += [
            nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False),
            nn.BatchNorm2d(outputs),
            nn.ReLU(True),
        ]
        inputs = outputs
    return nn.Sequential(*layers, nn.Conv2d(inputs, classes, 1)).to(memory_format=torch.channels_last)


def damaged(ink: Tensor, grain: Tensor) -> Tensor:
    """Makes ink on 0..1 coarse, bold or thin, and grainy, and scales it as the classifier's input is scaled."""
    count, _, height, width = ink.shape

    def each(low: float, high: float) -> Tensor:
        return torch.empty(count, 1, 1, 1).uniform_(low, high)

    scale = random.uniform(0.45, 0.8)
    coarse = functional.interpolate(ink, (round(height * scale), round(width * scale)), mode="bilinear")
    ink = torch.lerp(ink, functional.interpolate(coarse, (height, width), mode="bilinear"), each(-0.3, 1.6).clamp(0, 1))
    start = random.randrange(len(grain) - count)
    noise = grain[start : start + count, :, :, :width]
    ink = ink / ink.amax((2, 3), keepdim=True).clamp(min=0.1) + noise * each(-0.06, 0.11).clamp(min=0)
    # A threshold thickens or breaks the strokes, as a fax does.
    thresholded = ((ink - each(0.2, 0.55)) * each(2, 8) + 0.5).clamp(0, 1)
    return torch.where(each(0, 1) < 0.3, thresholded, (ink * each(0.9, 1.4)).clamp(0, 1))


def crops_of(strips: Tensor, chosen: Tensor, width: int) -> Tensor:
    """Cuts a piece from each strip, of those that lie in its inked part."""
    start = random.randrange(strips.shape[3] - width)
    crops = strips[chosen, :, :, start : start + width]
    is_blank = crops[:, :, 8:24, width // 2 :].amax((1, 2, 3), keepdim=True) < 64
    return torch.where(is_blank, strips[chosen, :, :, :width], crops).float() / 255


def logits_of(network: nn.Sequential, ink: Tensor) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=HAS_AMX):
        return network(ink.contiguous(memory_format=torch.channels_last)).float().mean((2, 3))


def folded(network: nn.Sequential) -> dict[str, Tensor]:
    convolutions = [nn.utils.fuse_conv_bn_eval(network[at], network[at + 1]) for at in range(0, len(network) - 1, 3)]
    return {
        f"{at}.{name}": value.detach().bfloat16().contiguous()
        for at, layer in enumerate([*convolutions, network[-1]])
        for name, value in layer.named_parameters()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seconds", type=int, default=210, help="of CPU time")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random.seed(0)

    facts = json.loads((args.folder / "strips.json").read_text())
    looks, labels, (height, width) = facts["looks"], torch.tensor(facts["labels"]), facts["size"]
    size = len(labels) * height * width
    strips = torch.from_file(str(args.folder / "strips.bin"), size=size, dtype=torch.uint8).view(-1, 1, height, width)
    grain = functional.interpolate(torch.randn(1024, 1, 22, 88), (height, max(WIDTHS)), mode="bilinear") * 1.4
    network = network_for(len(looks))
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)

    step, start = 0, time.process_time()
    while (done := (time.process_time() - start) / args.seconds) < 1:
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(done / WARM_UP, 1, (1 - done) / DECAY)
        chosen = torch.randint(HELD_OUT, len(labels), (BATCH,))
        ink, targets = crops_of(strips, chosen, random.choice(WIDTHS)), labels[chosen]
        turned = round(INVERTED_SHARE * BATCH)
        ink[:turned] = ink[:turned].flip(2, 3)
        targets[:turned][targets[:turned] != looks.index("noise")] = looks.index("inverted")
        loss = functional.cross_entropy(logits_of(network, damaged(ink, grain)), targets)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        step += 1
        if step % 500 == 0:
            print(f"step {step}: loss {loss.item():.3f} after {time.process_time():.0f} CPU s", flush=True)

    network.eval()
    save_file(folded(network), args.out)
    with torch.no_grad():
        pieces = [damaged(crops_of(strips, some, max(WIDTHS)), grain) for some in torch.arange(HELD_OUT).split(50)]
        right = logits_of(network, torch.cat(pieces)).argmax(1) == labels[:HELD_OUT]
    print(f"Held-out pieces that are right: {right.float().mean():.3f}, after {step} steps")
    for at, look in enumerate(looks[:-1]):
        print(f"  {look}: {right[labels[:HELD_OUT] == at].float().mean():.3f}")


if __name__ == "__main__":
    main()
