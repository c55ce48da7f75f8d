"""Plots how many drafts are accepted against the tokens that the drafter was trained on."""

import json
import sys
from pathlib import Path

from matplotlib import pyplot

CURVES = {
    "accepted": "Drafts accepted in a row",
    "first": "The first draft is right",
}


def main(output: Path, folders: list[Path]) -> None:
    runs = [json.loads((folder / "run.json").read_text()) for folder in folders]
    tokens = [run["data"]["tokens"] for run in runs]
    pyplot.rcParams["svg.fonttype"], pyplot.rcParams["svg.hashsalt"] = "none", "pagefork"
    figure, axes = pyplot.subplots(figsize=(6.4, 3.6), layout="constrained")
    for key, label in CURVES.items():
        values = [run["figures"][key] for run in runs]
        axes.semilogx(tokens, values, marker="o", label=label)
        for point in zip(tokens, values, strict=True):
            axes.annotate(f"{point[1]:.2f}", point, xytext=(0, 5), textcoords="offset points", ha="center", fontsize=8)
    axes.minorticks_off()
    axes.set_xticks(tokens, [f"{count:,}" for count in tokens])
    axes.set(xlabel="Training tokens", ylabel="For each anchor, on unseen pages")
    axes.margins(0.08, 0.15)
    axes.set_ylim(bottom=0)
    axes.legend(loc="lower right")
    figure.savefig(output, metadata={"Date": None})


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
