"""Reads what the flywheel recorded. training/recorder.ts and flywheel/modelFacts.ts write it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu")
# Where products are quicker in bfloat16, training uses it.
HAS_BFLOAT16 = DEVICE.type == "cuda" or (DEVICE.type == "cpu" and torch.cpu._is_avx512_bf16_supported())

Facts = dict[str, Any]


def read_facts(folder: Path) -> Facts:
    facts: Facts = json.loads((folder / "model.json").read_text())
    return facts


def model_tensor(facts: Facts, name: str) -> Tensor:
    """A weight of the frozen decoder."""
    return (
        safe_open(facts["weights"], "pt").get_tensor(f"{facts['decoder']['prefix']}.{name}.weight").float().to(DEVICE)
    )


@dataclass(frozen=True)
class Record:
    """One serial reading. Token i stands at position `prefix + i`, and the last token has no row."""

    path: Path
    tokens: list[int]
    prefix: int

    def taps(self, layers: list[int], prompt_rows: int = 0) -> Tensor:
        """[rows, layers * width], for the prompt's last `prompt_rows` and then the reading."""
        file = safe_open(self.path, "pt")
        recorded = file.get_tensor("layers").tolist()
        taps = file.get_slice("taps")
        first = taps.get_shape()[0] - (len(self.tokens) - 1) - prompt_rows
        if first < 0:
            raise ValueError(f"{self.path} holds fewer than {prompt_rows} rows of its prompt")
        return taps[first:][:, [recorded.index(layer) for layer in layers]].flatten(1).to(DEVICE)

    def prefix_cache(self, layers: int) -> list[tuple[Tensor, Tensor]]:
        """Each layer's keys and values, as [kv_heads, prefix, head_width]."""
        file = safe_open(self.path, "pt")

        def read(name: str) -> Tensor:
            return file.get_tensor(name).to(DEVICE).float().transpose(0, 1)

        return [(read(f"keys.{layer}"), read(f"values.{layer}")) for layer in range(layers)]


def read_records(folder: Path) -> list[Record]:
    records = []
    for path in sorted(folder.glob("*.safetensors")):
        file = safe_open(path, "pt")
        records.append(Record(path, file.get_tensor("tokens").tolist(), file.get_slice("keys.0").get_shape()[0]))
    return records


def header_starts(tokens: list[int], facts: Facts) -> set[int]:
    """The places of the opening tags that a whole header follows."""
    numbers, openings, pattern = set(facts["numbers"]), set(facts["openings"]), facts["emptyHeader"]
    zero = facts["numbers"][0]
    blanked = [zero if token in numbers else token for token in tokens]
    return {
        at
        for at, token in enumerate(tokens)
        if token in openings and blanked[at + 1 : at + 1 + len(pattern)] == pattern
    }
