"""Reads the tensors that tensors/targets.ts writes, and joins pages into batches."""

from dataclasses import dataclass
from pathlib import Path

import numpy
import torch
from numpy.typing import NDArray
from safetensors import safe_open
from torch import Tensor

# These are the counts of server/layout/graph/ and server/layout/network/outputs.ts.
NODE_FEATURES, LINK_FEATURES, PAIR_FEATURES = 128, 24, 24
SLOTS, POOLS = 10, 4
KINDS, TRAITS, RELATIONS = 13, 3, 4
NODE_OUTPUTS = KINDS + TRAITS
# The kinds before furniture are those of a page's body.
BODY_KINDS = 10
UNKNOWN, BODY = -1, -2
FEATURE_STEP = 5 / 125
SIZE_STEP = 256

ROW_SHAPES = {
    "nodes": (NODE_FEATURES,),
    "links": (SLOTS, LINK_FEATURES),
    "neighbours": (SLOTS,),
    "pools": (POOLS,),
    "kinds": (),
    "traits": (TRAITS,),
    "relations": (SLOTS, RELATIONS),
    "regions": (),
    "pairs": (2,),
    "pair_features": (PAIR_FEATURES,),
}
# These hold the indexes of nodes.
INDEXES = ("neighbours", "pools", "regions", "pairs")


@dataclass
class Page:
    tensors: dict[str, NDArray[numpy.generic]]
    source: str
    # The variants of one page have the same name.
    name: str
    is_held_out: bool

    def __len__(self) -> int:
        return len(self.tensors["kinds"])


@dataclass
class Batch:
    nodes: Tensor
    links: Tensor
    neighbours: Tensor
    pools: Tensor
    kinds: Tensor
    traits: Tensor
    relations: Tensor
    regions: Tensor
    pairs: Tensor
    pair_features: Tensor


def read_pages(folder: Path) -> list[Page]:
    pages = []
    for path in sorted(folder.glob("*/*.safetensors")):
        with safe_open(path, "numpy") as file:
            for at in range(len(file.keys()) // (len(ROW_SHAPES) + 1)):
                tensors = {name: file.get_tensor(f"{at}.{name}").reshape(-1, *row) for name, row in ROW_SHAPES.items()}
                name = f"{path.parent.name}/{path.name.rsplit('.', 2)[0]}/{at}"
                pages.append(Page(tensors, path.parent.name, name, bool(file.get_tensor(f"{at}.held_out")[0])))
    return pages


def padding_for(pages: list[Page]) -> Page:
    """An unlabelled page that rounds a batch's sizes up, since PyTorch compiles its kernels anew for each size."""
    tensors = {}
    for name, row in ROW_SHAPES.items():
        count = -sum(len(page.tensors[name]) for page in pages) % SIZE_STEP + 2
        value = UNKNOWN if name in ("kinds", "traits", "relations") else 0
        tensors[name] = numpy.full((count, *row), value, pages[0].tensors[name].dtype)
    return Page(tensors, "", "", False)


def batch_of(pages: list[Page], dtype: torch.dtype) -> Batch:
    pages = [*pages, padding_for(pages)]
    total = sum(map(len, pages))
    joined = {name: torch.from_numpy(numpy.concatenate([page.tensors[name] for page in pages])) for name in ROW_SHAPES}
    starts = torch.tensor([0, *map(len, pages[:-1])]).cumsum(0)
    for name in INDEXES:
        offsets = starts.repeat_interleave(torch.tensor([page.tensors[name].size for page in pages]))
        joined[name] = torch.where(joined[name] < 0, total, joined[name] + offsets.view_as(joined[name]))
    for name in ("nodes", "links", "pair_features"):
        joined[name] = joined[name].to(dtype) * FEATURE_STEP
    return Batch(**joined)


def in_batches(pages: list[Page], nodes: int) -> list[list[Page]]:
    """Each batch but the last has at least this many nodes."""
    batches: list[list[Page]] = []
    count = nodes
    for page in pages:
        if count >= nodes:
            batches.append([])
            count = 0
        batches[-1].append(page)
        count += len(page)
    return batches
