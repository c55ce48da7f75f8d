"""Trains the layout branch to choose as the serial reading did, without seeing any region's content."""

import argparse
from itertools import cycle
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import kl_div

from command import parse_options, save_run
from layout_branch import Layout, LayoutBranch, layout_of
from loop import train
from records import read_facts, read_records

# Two readings of one edge may differ by this many steps of the grid.
SAME_EDGE = 4
# Of a longer layout, only the first rows are used, since each costs about 10 ms on a core.
# The pages take these limits in turn, so that the ends of long layouts are learnt too.
ROW_LIMITS = (640, 160, 160, 160)
NUMBERS = 501


def divergence(student: Tensor, teacher: Tensor) -> Tensor:
    return kl_div(student.log_softmax(-1), teacher.log_softmax(-1), log_target=True, reduction="none").sum(-1)


@torch.no_grad()
def evaluate(branch: LayoutBranch, layouts: list[Layout]) -> dict[str, float]:
    """Each choice is made after the serial reading's own earlier ones."""
    student, teacher = (
        torch.cat([branch(layout) for layout in layouts]),
        torch.cat([branch.teacher(layout) for layout in layouts]),
    )
    chosen, wanted = student.argmax(-1), teacher.argmax(-1)
    is_edge = wanted < NUMBERS
    figures = {
        "divergence": divergence(student, teacher).mean(),
        "tags": (chosen == wanted)[~is_edge].float().mean(),
        "edges": ((chosen - wanted).abs() <= SAME_EDGE)[is_edge].float().mean(),
    }
    return {name: round(value.item(), 4) for name, value in figures.items()}


def main(options: argparse.Namespace) -> None:
    torch.manual_seed(options.seed)
    facts = read_facts(options.folder)

    def layouts_in(folder: Path, limits: tuple[int, ...]) -> list[Layout]:
        whole = (layout_of(record, facts, options.forks) for record in read_records(folder))
        cut = (
            Layout(each.record, each.tokens[:rows], [pair for pair in each.choices if pair[0] < rows])
            for each, rows in zip(whole, cycle(limits))
        )
        return [layout for layout in cut if len(layout.choices) > 1]

    layouts, probes = (
        layouts_in(options.folder / "records/train", ROW_LIMITS),
        layouts_in(options.probes or options.folder / "records/probe", (max(ROW_LIMITS),)),
    )
    branch = LayoutBranch(facts, options.forks, options.rank)
    mean_choices = sum(len(layout.choices) for layout in layouts) / len(layouts)
    optimiser = torch.optim.AdamW(
        [
            {"params": [branch.forks], "lr": options.fork_rate},
            {"params": [branch.down], "lr": options.adapter_rate / 10},
            {"params": [branch.up], "lr": options.adapter_rate},
        ],
        betas=(0.9, 0.98),
        weight_decay=0,
    )
    options.out.mkdir(parents=True, exist_ok=True)
    figures = train(
        branch,
        [optimiser],
        lambda batch: divergence(branch(layouts[batch[0]]), branch.teacher(layouts[batch[0]])).sum() / mean_choices,
        examples=len(layouts),
        batch=1,
        epochs=options.epochs,
        seed=options.seed,
        checkpoint=options.out / "checkpoint.pt",
        evaluate=lambda: evaluate(branch, probes),
    )
    print(figures)
    tensors = {"forks.weight": branch.forks}
    for layer in range(len(branch.up)):
        # The product's adapter reads the MLP's input, which has the norm's gains.
        tensors |= {
            f"layers.{layer}.down.weight": branch.down[layer] / branch.frozen[layer][1],
            f"layers.{layer}.up.weight": branch.up[layer],
        }
    data = {"pages": len(layouts), "choices": round(mean_choices * len(layouts)), "probe_pages": len(probes)}
    save_run(options, tensors, data, figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--forks", type=int, default=2, help="how many embeddings stand for a region's content")
    parser.add_argument("--rank", type=int, default=8, help="the adapter's")
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--fork-rate", type=float, default=0.02)
    parser.add_argument("--adapter-rate", type=float, default=0.01)
    main(parse_options(parser))
