"""The places in recorded readings at which a drafter is trained or tested."""

import random
from dataclasses import dataclass

import torch
from torch import Tensor

from dflash import Shape
from records import DEVICE, Facts, Record, header_starts

PAST_THE_END = -1
# The grammar drafts a header's fixed tokens, and nothing can guess its numbers.
HEADER_SHARE = 0.08


@dataclass(frozen=True)
class Anchors:
    """All readings in one sequence, each with the last slots of its prefix before it."""

    taps: Tensor
    tokens: Tensor
    places: Tensor
    # Which of `places` lie outside the headers.
    is_content: Tensor
    answer_tokens: int


def anchors_of(records: list[Record], facts: Facts, shape: Shape, seed: int) -> Anchors:
    dice = random.Random(seed)
    before, header = shape.window - 1, len(facts["emptyHeader"])
    # The taps fill most of a machine's memory, so they are never copied.
    rows = sum(before + len(record.tokens) + shape.block for record in records)
    taps = torch.zeros(rows, len(shape.taps) * shape.width, dtype=torch.bfloat16, device=DEVICE)
    tokens: list[int] = []
    places: list[tuple[int, bool]] = []
    for record in records:
        in_header = {start + step for start in header_starts(record.tokens, facts) for step in range(-2, header)}
        chosen = (at for at in range(len(record.tokens) - 1) if at not in in_header or dice.random() < HEADER_SHARE)
        places += [(len(tokens) + before + at, at not in in_header) for at in chosen]
        states = record.taps(shape.taps, before)
        taps[len(tokens) : len(tokens) + len(states)] = states
        tokens += [PAST_THE_END] * before + record.tokens + [PAST_THE_END] * shape.block
    at, is_content = (torch.tensor(values, device=DEVICE) for values in zip(*places, strict=True))
    return Anchors(
        taps,
        torch.tensor(tokens, device=DEVICE),
        at,
        is_content,
        sum(len(record.tokens) for record in records),
    )
