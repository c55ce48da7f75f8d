"""The options that both trainers take, and the files that both write."""

import argparse
import json
from pathlib import Path

from safetensors.torch import save_file
from torch import Tensor


def parse_options(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """`parser` has the trainer's own options."""
    parser.add_argument("folder", type=Path, help="the flywheel's folder")
    parser.add_argument("out", type=Path)
    parser.add_argument("--probes", type=Path, help="other records to evaluate on")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def save_run(
    options: argparse.Namespace, tensors: dict[str, Tensor], data: dict[str, int], figures: dict[str, float]
) -> None:
    """run.json comes last, since the flywheel takes it to mean that the step is done."""
    stored = {name: tensor.detach().bfloat16().cpu().contiguous() for name, tensor in tensors.items()}
    save_file(stored, options.out / "model.safetensors")
    recipe = {name: value for name, value in vars(options).items() if not isinstance(value, Path | None)}
    (options.out / "run.json").write_text(json.dumps({"data": data, "recipe": recipe, "figures": figures}))
