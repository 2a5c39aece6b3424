"""The student: a network whose knowledge is in its embedding table."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, pad

from sayable.model.features import WordFeatures
from sayable.model.tags import Tag
from sayable.training.blocks import Recurrent
from sayable.training.loop import Network

KEPT, DROPPED = [Tag.PRODUCT, Tag.HEAD], [Tag.OTHER, Tag.BRAND, Tag.VARIANT]


@dataclass(frozen=True, kw_only=True)
class TableSizes:
    width: int
    hidden: int
    depth: int = 2
    dropout: float = 0.0
    cell_dropout: float = 0.0
    word_dropout: float = 0.05
    """How often a word is read as unknown, which teaches the network to use its neighbours."""
    product_weight: float = 0.0
    """Extra loss for keeping or dropping wrongly, so that a small network spends itself on that."""


class TableTagger(Network):
    def __init__(
        self, features: WordFeatures, sizes: TableSizes, vectors: Tensor | None = None
    ) -> None:
        """`vectors` has a row for each of the vocabulary's words."""
        super().__init__()
        self.features, self.sizes = features, sizes
        self.table = nn.EmbeddingBag(features.rows, sizes.width, mode="sum", sparse=True)
        nn.init.zeros_(self.table.weight)
        self.vectors: Tensor | None
        padded = None if vectors is None else pad(vectors, (0, 0, 1, 0))
        self.register_buffer("vectors", padded, persistent=False)
        if vectors is not None:
            self.from_vectors = nn.Linear(vectors.shape[1], sizes.width, bias=False)
        self.recurrent = Recurrent(
            width=sizes.width, hidden=sizes.hidden, depth=sizes.depth, dropout=sizes.dropout
        )
        self.hidden = nn.Linear(self.recurrent.width, sizes.hidden)
        self.scores = nn.Linear(sizes.hidden, len(Tag))

    def forward(self, features: Tensor) -> Tensor:
        states = dropout(self.recurrent(self.embed(features)), self.sizes.dropout, self.training)
        scores: Tensor = self.scores(self.hidden(states).relu())
        return scores

    def loss(self, features: Tensor, targets: Tensor) -> Tensor:
        logs = self.forward(features).log_softmax(-1)
        kept = logs[..., KEPT].logsumexp(-1) * targets[..., KEPT].sum(-1)
        dropped = logs[..., DROPPED].logsumexp(-1) * targets[..., DROPPED].sum(-1)
        return -(targets * logs).sum() - self.sizes.product_weight * (kept + dropped).sum()

    @torch.no_grad()
    def fold_vectors(self) -> None:
        """Add what the word vectors give to the table, so that they are not needed any more."""
        if self.vectors is not None:
            self.table.weight[self.features.unknown_row :] += self.from_vectors(self.vectors)
            self.vectors = None
            del self.from_vectors

    def embed(self, cells: Tensor) -> Tensor:
        cells = cells.long()
        pairs = pad(cells[..., -2], (1, -1)) ^ cells[..., -1]
        rows = torch.cat([cells[..., :-2], pairs[..., None]], dim=-1).flatten(0, 1)
        weights = None
        if self.training:
            hidden = torch.rand(len(rows), device=rows.device) < self.sizes.word_dropout
            rows[hidden, 0] = self.features.unknown_row
            weights = dropout(torch.ones_like(rows, dtype=torch.float32), self.sizes.cell_dropout)
        words: Tensor = self.table(rows, per_sample_weights=weights)
        if self.vectors is not None:
            words = words + self.from_vectors(self.vectors[rows[:, 0] - self.features.unknown_row])
        return words.view(*cells.shape[:2], -1)
