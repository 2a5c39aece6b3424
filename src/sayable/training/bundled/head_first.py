"""The recurrent teachers' network: it chooses a head, and then which words go with that head.

Judged alone, a word must guess what the product is. Judged against one head, it can read what the
labels did with that very pair.
"""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy, dropout, pad

from sayable.model.features import WordFeatures
from sayable.model.tags import Tag
from sayable.training.blocks import MultiHeadAttention
from sayable.training.bundled.phrases import COUNT_SCALE, PAIR_COUNTS, REACH
from sayable.training.table_tagger import DROPPED, KEPT, TableSizes, TableTagger

_NOISY = TableSizes(width=128, hidden=64, dropout=0.25, cell_dropout=0.2)
_QUIET = replace(_NOISY, dropout=0, cell_dropout=0, word_dropout=0)
_WINDOW = 3  # a phrase's counts stand at its last word, so a word reads the next two's too
_WITHOUT_COUNTS = 0.15  # this share of titles must be read from their words alone
_HEADS_TRIED, _HEADS_TAUGHT = 4, 2
_ROLE_WEIGHT = 0.5
_PAIR_CELLS = 2 * REACH * PAIR_COUNTS


class HeadFirstTagger(TableTagger):
    """Reads each word's cells, then its phrase counts, then its counts under each near head."""

    def __init__(self, features: WordFeatures, vectors: Tensor, cells: int, *, noisy: bool) -> None:
        """Dropout helps with few labels, and only holds back a network that has plenty."""
        super().__init__(features, _NOISY if noisy else _QUIET, vectors)
        self._without_counts = _WITHOUT_COUNTS * noisy
        width, states, hidden = self.sizes.width, self.recurrent.width, self.sizes.hidden
        self.from_counts = nn.Linear(_WINDOW * (cells - features.CELLS - _PAIR_CELLS), width)
        self.norm = nn.LayerNorm(width)
        self.attention = MultiHeadAttention(width=states, heads=4)
        self.as_word, self.as_head = nn.Linear(states, hidden), nn.Linear(states, hidden)
        self.word_sense, self.head_sense = nn.Linear(width, hidden), nn.Linear(width, hidden)
        self.distance = nn.Embedding(2 * REACH + 3, hidden)
        nn.init.normal_(self.distance.weight, std=0.1)
        self.from_pair = nn.Linear(PAIR_COUNTS, hidden, bias=False)
        self.keep = nn.Linear(hidden, 1)

    def forward(self, features: Tensor) -> Tensor:
        """Return each tag's log-probability, summed over the likeliest heads."""
        words, states, scores = self._encode(features)
        best, heads = scores[..., Tag.HEAD].topk(min(words.shape[1], _HEADS_TRIED))
        weights = best.softmax(1)
        keep = self._keep_scores(features, words, states, heads).sigmoid()
        product = (weights[..., None] * keep.scatter(2, heads[..., None], 0.0)).sum(1)
        head = torch.zeros_like(product).scatter(1, heads, weights)
        chances = torch.empty_like(scores)
        chances[..., Tag.PRODUCT], chances[..., Tag.HEAD] = product, head
        chances[..., DROPPED] = scores[..., DROPPED].softmax(-1) * (1 - product - head)[..., None]
        return chances.clamp(min=1e-9).log()

    def loss(self, features: Tensor, targets: Tensor) -> Tensor:
        words, states, scores = self._encode(features)
        is_head = targets[..., Tag.HEAD]
        weights, heads = is_head.topk(min(words.shape[1], _HEADS_TAUGHT))
        keep = self._keep_scores(features, words, states, heads).sigmoid()
        keep = (weights[..., None] * keep.scatter(2, heads[..., None], 1.0)).sum(1)
        keep = (keep / weights.sum(1, keepdim=True)).clamp(1e-5, 1 - 1e-5)
        return (
            binary_cross_entropy(keep, targets[..., KEPT].sum(-1).clamp(max=1), reduction="sum")
            - (is_head * scores[..., Tag.HEAD].log_softmax(1)).sum()
            - _ROLE_WEIGHT * (targets[..., DROPPED] * scores[..., DROPPED].log_softmax(-1)).sum()
        )

    def _encode(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        cells, counts = features[..., : WordFeatures.CELLS], features[..., WordFeatures.CELLS :]
        counts = pad(counts[..., :-_PAIR_CELLS], (0, 0, 0, _WINDOW - 1))
        counts = counts.unfold(1, _WINDOW, 1).flatten(2) / COUNT_SCALE
        if self.training:
            counts = counts * (torch.rand_like(counts[:, :1, :1]) >= self._without_counts)
        words = self.norm(self.embed(cells) + self.from_counts(counts))
        states = self.recurrent(words)
        states = dropout(states + self.attention(states), self.sizes.dropout, self.training)
        scores = self.scores(self.hidden(states).relu())
        return dropout(words, self.sizes.dropout, self.training), states, scores

    def _keep_scores(
        self, features: Tensor, words: Tensor, states: Tensor, heads: Tensor
    ) -> Tensor:
        """Return [titles, heads, words], for the places in `heads` [titles, heads]."""
        titles = torch.arange(len(words), device=words.device)[:, None]
        places = torch.arange(words.shape[1], device=words.device)
        distances = (heads[..., None] - places).clamp(-REACH - 1, REACH + 1) + REACH + 1
        # A head that is out of reach, or is the word itself, has no counts.
        by_side = features[..., -_PAIR_CELLS:].reshape(*words.shape[:2], 2, REACH, PAIR_COUNTS)
        by_distance = pad(pad(by_side, (0, 0, 1, 0)).flatten(2, 3), (0, 0, 0, 1))
        pairs = (
            self.as_word(states)[:, None]
            + self.as_head(states[titles, heads])[:, :, None]
            + self.word_sense(words)[:, None] * self.head_sense(words[titles, heads])[:, :, None]
            + self.distance(distances)
            + self.from_pair(by_distance[titles[..., None], places, distances] / COUNT_SCALE)
        )
        scores: Tensor = self.keep(pairs.relu())[..., 0]
        return scores
