"""The graph network. server/layout/network/network.ts runs the same one, and has the same names."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from pages import LINK_FEATURES, NODE_FEATURES, NODE_OUTPUTS, PAIR_FEATURES, POOLS, SLOTS, Batch

WIDTH = 96
HIDDEN = 160
MESSAGE = 32
LAYERS = 5
HEAD = 64
# The product's kernel computes outputs in blocks of this many.
PADDED_OUTPUTS = 8
NORM_EPSILON = 1e-5


def normalised(state: Tensor) -> Tensor:
    return functional.rms_norm(state, state.shape[-1:], eps=NORM_EPSILON)


def gathered(rows: Tensor, indexes: Tensor) -> Tensor:
    """The index one past the last row gives zeros."""
    return functional.pad(rows, (0, 0, 0, 1)).index_select(0, indexes.flatten()).view(*indexes.shape, -1)


def group_means(rows: Tensor, groups: Tensor) -> Tensor:
    """Gives the mean row of each group, at the index that names it."""
    sums = torch.zeros(rows.shape).index_add(0, groups, rows.float())
    return (sums / torch.bincount(groups, minlength=len(rows)).clamp(min=1)[:, None]).to(rows.dtype)


class Layer(nn.Module):
    """Each node hears each of its neighbours apart, through that link's gate, and the mean of each of its pools."""

    def __init__(self) -> None:
        super().__init__()
        self.send = nn.Linear(WIDTH, MESSAGE)
        self.mix = nn.Linear(WIDTH + (SLOTS + POOLS) * MESSAGE, HIDDEN)
        self.update = nn.Linear(HIDDEN, WIDTH)

    def forward(self, state: Tensor, gates: Tensor, batch: Batch) -> Tensor:
        own = normalised(state).to(gates.dtype)
        sent = self.send(own)
        heard = (gathered(sent, batch.neighbours) * gates).flatten(1)
        pooled = [group_means(sent, pool).index_select(0, pool) for pool in batch.pools.unbind(1)]
        change: Tensor = self.update(self.mix(torch.cat([own, heard, *pooled], 1)).relu_())
        return state + change


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(NODE_FEATURES + SLOTS * LINK_FEATURES, HIDDEN)
        self.project = nn.Linear(HIDDEN, WIDTH)
        self.embed_link = nn.Linear(LINK_FEATURES, MESSAGE)
        self.gate = nn.Linear(MESSAGE, MESSAGE)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.node_head = nn.Linear(WIDTH, NODE_OUTPUTS)
        self.link_ends = nn.Linear(WIDTH, MESSAGE)
        self.link_mix = nn.Linear(3 * MESSAGE, HEAD)
        self.link_head = nn.Linear(HEAD, PADDED_OUTPUTS)
        self.order_ends = nn.Linear(WIDTH, MESSAGE)
        self.order_embed = nn.Linear(PAIR_FEATURES + 2 * MESSAGE, HEAD)
        self.order_mix = nn.Linear(HEAD, MESSAGE)
        self.order_head = nn.Linear(MESSAGE, PADDED_OUTPUTS)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Gives the logits of the nodes, of the links, and of each pair being in the right order."""
        links = self.embed_link(batch.links).relu_()
        gates = functional.hardsigmoid(self.gate(links))
        state = self.project(self.embed(torch.cat([batch.nodes, batch.links.flatten(1)], 1)).relu_()).float()
        for layer in self.layers:
            state = layer(state, gates, batch)
        final = normalised(state).to(gates.dtype)

        ends = self.link_ends(final)
        both = [ends[:, None].expand(-1, SLOTS, -1), gathered(ends, batch.neighbours)]
        relations = self.link_head(self.link_mix(torch.cat([links, *both], 2)).relu_())

        regions = self.order_ends(group_means(final, batch.regions))
        pairs = torch.cat([batch.pair_features, regions[batch.pairs].flatten(1)], 1)
        # Each pair in the right order is followed by its reverse.
        scores = self.order_head(self.order_mix(self.order_embed(pairs).relu_()).relu_())[:, 0].float()
        return self.node_head(final).float(), relations.float(), scores[0::2] - scores[1::2]
