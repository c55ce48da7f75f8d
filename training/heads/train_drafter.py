"""Trains a DFlash drafter on the frozen model's recorded readings."""

import argparse
import json
import math
import random

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity, cross_entropy

from anchors import PAST_THE_END, Anchors, anchors_of
from command import parse_options, save_run
from dflash import Drafter, Shape
from loop import train
from records import DEVICE, Facts, model_tensor, read_facts, read_records
from routes import Routes
from whitening import Whitening

# Anchors come in runs, which share their context's keys and values.
RUN = 8
HEAD_WIDTH = 64
# A step's softmax has the commonest tokens, its own targets, and a sample that stands for the rest.
COMMON, SAMPLED = 1024, 768


def draft_vocabulary(facts: Facts, anchors: Anchors, size: int) -> Tensor:
    """Commonest first. Ties go to the lower token, which the tokenizer merged earlier."""
    counts = torch.bincount(anchors.tokens[anchors.tokens >= 0].cpu(), minlength=facts["decoder"]["vocabulary"]).float()
    for token, count in facts["corpusCounts"].items():
        counts[int(token)] += count / 2
    counts += 8000 / (torch.arange(len(counts)) + 1000)
    return counts.argsort(descending=True, stable=True)[:size].to(DEVICE)


class Trainer:
    def __init__(
        self, facts: Facts, shape: Shape, vocabulary: Tensor, taps: Tensor, options: argparse.Namespace
    ) -> None:
        self.drafter = Drafter(shape, options.dropout).to(DEVICE)
        self.embeddings = model_tensor(facts, "embed_tokens")
        self.mask_token, self.vocabulary, self.noise = facts["maskToken"], vocabulary, options.noise
        self.pull = options.pull
        self.centre = self.embeddings[vocabulary].mean(0)
        self.routes = Routes(self.drafter, self.embeddings[vocabulary], taps)
        self.routes.set(self.embeddings[self.mask_token])
        self.slot_weights = torch.exp(-torch.arange(shape.block - 1, device=DEVICE) / options.gamma)

    def states(self, anchors: Anchors, places: Tensor) -> tuple[Tensor, Tensor]:
        """The drafter's output at these anchors, and the tokens that really came."""
        shape = self.drafter.shape
        block = anchors.tokens[places[:, None] + torch.arange(shape.block, device=DEVICE)]
        inputs = torch.cat([block[:, :1], torch.full_like(block[:, 1:], self.mask_token)], dim=1)
        tokens, row_of = inputs.unique(return_inverse=True)
        slots, context_of = (places[:, None] + torch.arange(1 - shape.window, 0, device=DEVICE)).unique(
            return_inverse=True
        )
        taps = anchors.taps[slots]
        if self.drafter.training:
            # Dropout. Shifts of one mask are far quicker to draw than a mask for each slot.
            size = taps.shape[1]
            masks = ((torch.rand(2 * size, device=DEVICE) >= self.noise) / (1 - self.noise)).to(taps.dtype)
            taps = taps * masks.unfold(0, size, 1)[torch.randint(size, (len(taps),), device=DEVICE)]
        with torch.autocast(DEVICE.type, enabled=False):
            self.routes.hold()
        return self.drafter(self.embeddings[tokens], row_of, taps.float(), context_of), block[:, 1:]

    def loss(self, anchors: Anchors, places: Tensor) -> Tensor:
        self.drafter.train()
        states, wanted = self.states(anchors, places)
        rare = self.vocabulary[COMMON:]
        certain = torch.cat([self.vocabulary[:COMMON], wanted[wanted != PAST_THE_END]]).unique()
        sample = rare[torch.randperm(len(rare), device=DEVICE)[:SAMPLED]]
        sample = sample[~torch.isin(sample, certain)]
        offsets = torch.cat([torch.zeros_like(certain), torch.ones_like(sample)]) * math.log(len(rare) / SAMPLED)
        logits = torch.addmm(offsets, states.flatten(0, 1), self.embeddings[torch.cat([certain, sample])].T)
        losses = cross_entropy(logits.float(), torch.searchsorted(certain, wanted.flatten()), reduction="none")
        # A pull towards the right token's embedding goes on teaching after the training tokens are learnt by heart.
        losses = losses - self.pull * cosine_similarity(states, self.embeddings[wanted] - self.centre, dim=-1).flatten()
        weights = (self.slot_weights * (wanted != PAST_THE_END)).flatten()
        return (losses * weights).sum() / weights.sum()

    @torch.no_grad()
    def evaluate(self, anchors: Anchors, most: int = 8000) -> dict[str, float]:
        """Outside the headers. flywheel/card.ts says what each figure means."""
        self.drafter.eval()
        content = anchors.places[anchors.is_content]
        runs = content[: len(content) // RUN * RUN].view(-1, RUN)
        head, hits, probabilities = self.embeddings[self.vocabulary], [], []
        for places in runs[:: 1 + len(content) // most].flatten().split(512):
            states, wanted = self.states(anchors, places)
            best = (states @ head.T).softmax(-1).topk(3)
            hits.append(self.vocabulary[best.indices] == wanted[..., None])
            probabilities.append(best.values[:, 0, 0])
        hit = torch.cat(hits).float()
        figures = {
            "first": hit[:, 0, 0].mean(),
            "first_probability": torch.cat(probabilities).mean(),
            "first_of_three": hit[:, 0].sum(-1).mean(),
            "accepted": hit[..., 0].cumprod(-1).sum(-1).mean(),
        }
        return {name: round(value.item(), 4) for name, value in figures.items()}


def optimisers_of(drafter: Drafter, options: argparse.Namespace) -> list[torch.optim.Optimizer]:
    matrices, gains = (
        [each for each in drafter.parameters() if each.ndim == sides and each.requires_grad] for sides in (2, 1)
    )
    return [
        torch.optim.AdamW(matrices, options.rate, betas=(0.9, 0.98), weight_decay=options.decay, fused=True),
        torch.optim.AdamW(gains, 10 * options.rate, betas=(0.9, 0.98), weight_decay=0),
    ]


def main(options: argparse.Namespace) -> None:
    torch.manual_seed(options.seed)
    facts = read_facts(options.folder)
    shape = Shape(
        options.taps,
        facts["decoder"]["width"],
        options.layers,
        facts["decoder"]["width"] // HEAD_WIDTH * (options.window - 1),
        facts["decoder"]["width"] // HEAD_WIDTH,
        HEAD_WIDTH,
        options.mlp,
        options.block,
        options.window,
    )
    records = read_records(options.folder / "records/train")
    records = random.Random(options.seed).sample(records, math.ceil(options.share * len(records)))
    anchors = anchors_of(records, facts, shape, options.seed)
    probes = anchors_of(read_records(options.probes or options.folder / "records/probe"), facts, shape, options.seed)
    whitening = Whitening(anchors.taps, shape.width)
    whitening.apply_(anchors.taps)
    whitening.apply_(probes.taps)

    vocabulary = draft_vocabulary(facts, anchors, options.vocabulary)
    trainer = Trainer(facts, shape, vocabulary, anchors.taps, options)
    runs = anchors.places.split(RUN)
    options.out.mkdir(parents=True, exist_ok=True)
    figures = train(
        trainer.drafter,
        optimisers_of(trainer.drafter, options),
        lambda batch: trainer.loss(anchors, torch.cat([runs[index] for index in batch])),
        examples=len(runs),
        batch=options.batch // RUN,
        epochs=options.epochs,
        seed=options.seed,
        checkpoint=options.out / "checkpoint.pt",
        evaluate=lambda: trainer.evaluate(probes, 3000),
    )
    figures = trainer.evaluate(probes, 100_000)
    print(figures)

    tensors = trainer.drafter.state_dict() | {"fc.weight": whitening.folded(trainer.drafter.fc.weight.detach())}
    config = shape.config(facts["decoder"]["layers"], facts["maskToken"], sorted(vocabulary.tolist()))
    (options.out / "config.json").write_text(json.dumps(config, separators=(",", ":")) + "\n")
    data = {"pages": len(records), "tokens": anchors.answer_tokens, "anchors": len(anchors.places)}
    save_run(options, tensors, data, figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of the training pages")
    parser.add_argument("--taps", type=int, nargs="+", default=[15, *range(17, 30)])
    parser.add_argument("--layers", type=int, default=1)
    parser.add_argument("--mlp", type=int, default=256)
    parser.add_argument("--block", type=int, default=3)
    parser.add_argument("--window", type=int, default=4)
    parser.add_argument("--vocabulary", type=int, default=16384)
    parser.add_argument("--gamma", type=float, default=1, help="slot k of a block weighs exp(-(k - 1) / gamma)")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--batch", type=int, default=512, help="anchors")
    parser.add_argument("--rate", type=float, default=8e-4)
    parser.add_argument("--decay", type=float, default=0.2)
    parser.add_argument("--dropout", type=float, default=0.1)
    parser.add_argument("--noise", type=float, default=0.3, help="the share of the taps that is dropped")
    parser.add_argument("--pull", type=float, default=5, help="the weight of the pull to the right embedding")
    main(parse_options(parser))
