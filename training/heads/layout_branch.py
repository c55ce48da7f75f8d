"""The frozen decoder on a layout branch's rows, with the parts that are trained for it."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, scaled_dot_product_attention, silu

from layers import by_head, rms, rotate
from records import DEVICE, HAS_BFLOAT16, Facts, Record, header_starts, model_tensor

PROJECTIONS = [
    "self_attn.q_proj",
    "self_attn.k_proj",
    "self_attn.v_proj",
    "self_attn.o_proj",
    "mlp.gate_proj",
    "mlp.up_proj",
    "mlp.down_proj",
]


@dataclass(frozen=True)
class Layout:
    """A reading with fork tokens for each region's content. Fork token k is the vocabulary's size plus k."""

    record: Record
    tokens: list[int]
    # For each token that is a choice, its index here and in the reading.
    choices: list[tuple[int, int]]


def layout_of(record: Record, facts: Facts, fork_count: int) -> Layout:
    starts, structure, numbers = header_starts(record.tokens, facts), set(facts["structure"]), set(facts["numbers"])
    forks = [facts["decoder"]["vocabulary"] + fork for fork in range(fork_count)]
    tokens: list[int] = []
    choices: list[tuple[int, int]] = []
    header_end, is_in_content = -1, False
    for at, token in enumerate(record.tokens):
        if token in structure:
            is_in_content = False
        if is_in_content:
            continue
        if at > 0 and (token in structure or (at <= header_end and token in numbers)):
            choices.append((len(tokens), at))
        tokens.append(token)
        if at in starts:
            header_end = at + len(facts["emptyHeader"])
        if at == header_end:
            tokens += forks
            is_in_content = True
    return Layout(record, tokens, choices)


class LayoutBranch(nn.Module):
    """Trains `forks`, and with a rank, an adapter beside each MLP: x += up(down(rms(x)))."""

    def __init__(self, facts: Facts, fork_count: int, rank: int) -> None:
        super().__init__()
        self.spec = spec = facts["decoder"]
        self.embeddings = model_tensor(facts, "embed_tokens")
        self.frozen = [
            [
                model_tensor(facts, f"layers.{layer}.{name}")
                for name in ["input_layernorm", "post_attention_layernorm", *PROJECTIONS]
            ]
            for layer in range(spec["layers"])
        ]
        if HAS_BFLOAT16:
            self.frozen = [[each.bfloat16() if each.ndim == 2 else each for each in layer] for layer in self.frozen]
        self.choosable = torch.tensor(facts["numbers"] + facts["structure"], device=DEVICE)
        self.head = self.embeddings[self.choosable] * model_tensor(facts, "norm")
        self.forks = nn.Parameter(
            self.embeddings[(facts["placeholder"] + facts["placeholder"][-1:] * fork_count)[:fork_count]].clone()
        )
        self.down = nn.Parameter(
            torch.randn(spec["layers"], rank, spec["width"], device=DEVICE) * spec["width"] ** -0.5
        )
        self.up = nn.Parameter(torch.zeros(spec["layers"], spec["width"], rank, device=DEVICE))

    @torch.autocast(DEVICE.type, enabled=False)
    def logits(self, states: Tensor) -> Tensor:
        """Over `choosable`, from the last layer's output."""
        return linear(rms(states, self.spec["epsilon"]), self.head)

    def teacher(self, layout: Layout) -> Tensor:
        """The serial reading's logits at each choice."""
        states = layout.record.taps([self.spec["layers"] - 1])
        return self.logits(states[[at - 1 for _, at in layout.choices]].float())

    @torch.autocast(DEVICE.type, torch.bfloat16, HAS_BFLOAT16)
    def forward(self, layout: Layout) -> Tensor:
        """The layout branch's logits at each choice."""
        spec, prefix = self.spec, layout.record.prefix
        tokens = torch.tensor(layout.tokens[:-1], device=DEVICE)
        fork = tokens - spec["vocabulary"]
        x = torch.where(
            fork[:, None] >= 0, self.forks[fork.clamp(min=0)], self.embeddings[tokens.clamp(max=spec["vocabulary"] - 1)]
        )
        positions = prefix + torch.arange(len(tokens), device=DEVICE)
        sees = torch.arange(prefix + len(tokens), device=DEVICE) <= positions[:, None]
        # The query heads that share a KV head are stacked as rows.
        stacked = sees.repeat(spec["heads"] // spec["kvHeads"], 1)
        for layer, (keys, values) in enumerate(layout.record.prefix_cache(spec["layers"])):
            first_norm, second_norm, q, k, v, o, gate, up, down = self.frozen[layer]
            normed = rms(x, spec["epsilon"]) * first_norm
            query, key, value = (by_head(linear(normed, weight), spec["headWidth"]) for weight in (q, k, v))
            query, key = (rotate(each, positions, spec["ropeTheta"]) for each in (query, key))
            mixed = scaled_dot_product_attention(
                query.reshape(1, spec["kvHeads"], -1, spec["headWidth"]),
                torch.cat([keys, key], dim=1)[None],
                torch.cat([values, value], dim=1)[None],
                stacked,
            )
            x = x + linear(mixed.reshape(query.shape).transpose(0, 1).flatten(1), o)
            bare = rms(x, spec["epsilon"])
            normed = bare * second_norm
            x = x + linear(silu(linear(normed, gate)) * linear(normed, up), down)
            x = x + linear(linear(bare, self.down[layer]), self.up[layer])
        return self.logits(x[[at - 1 for at, _ in layout.choices]])
