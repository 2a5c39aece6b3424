"""One network for all of the papers' recurrent systems; a `Recipe` says which blocks it has."""

import torch
from torch import Tensor, nn

from sayable.model.features import CharacterFeatures
from sayable.training.blocks import Dropout, MultiHeadAttention, MultiplicativeAttention, Recurrent
from sayable.training.loop import Network
from sayable.training.papers.crf import Crf
from sayable.training.recipes import Recipe

_DROPOUT = 0.2
_CHARACTER_WIDTH, _CHARACTER_FILTERS, _CHARACTER_WINDOW = 16, 64, 5


class CharacterCnn(nn.Module):
    def __init__(self, rows: int) -> None:
        super().__init__()
        self.table = nn.Embedding(rows, _CHARACTER_WIDTH, padding_idx=CharacterFeatures.PADDING)
        self.filters = nn.Conv1d(_CHARACTER_WIDTH, _CHARACTER_FILTERS, _CHARACTER_WINDOW)

    def forward(self, characters: Tensor) -> Tensor:
        letters = self.table(characters.flatten(0, 1)).transpose(1, 2)
        pooled: Tensor = self.filters(letters).amax(dim=2).tanh()
        return pooled.reshape(characters.shape[0], characters.shape[1], -1)


class Highway(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.transform, self.gate = nn.Linear(width, width), nn.Linear(width, width)
        nn.init.constant_(self.gate.bias, -1)  # start by mostly passing the input on

    def forward(self, words: Tensor) -> Tensor:
        gate = self.gate(words).sigmoid()
        mixed: Tensor = gate * self.transform(words).relu() + (1 - gate) * words
        return mixed


class PaperTagger(Network):
    is_heavy = True

    def __init__(self, recipe: Recipe, features: CharacterFeatures, vectors: Tensor) -> None:
        """`vectors` has the unknown word's row, and then one for each word of the vocabulary."""
        super().__init__()
        self.recipe, self.features = recipe, features
        self.unfreezing = False
        self.vectors: Tensor
        self.register_buffer("vectors", vectors)
        width = vectors.shape[1] + _CHARACTER_FILTERS * recipe.characters
        self.embedding = nn.ModuleDict()
        if recipe.characters:
            self.embedding["characters"] = CharacterCnn(features.character_rows)
            self.embedding["highway"] = Highway(width)
        self.recurrent = Recurrent(
            width=width,
            hidden=recipe.hidden,
            depth=recipe.depth,
            dropout=_DROPOUT,
            both_ways=recipe.both_ways,
        )
        self.attention = _attention(recipe, self.recurrent.width)
        self.dropout = Dropout(_DROPOUT)
        self.scores = nn.Linear(self.recurrent.width, 2)
        self.crf = Crf() if recipe.decoder == "crf" else None
        for name, parameter in self.named_parameters():
            if not name.startswith(("embedding.highway", "embedding.characters.table", "crf")):
                (nn.init.xavier_normal_ if parameter.dim() > 1 else nn.init.zeros_)(parameter)

    def forward(self, features: Tensor) -> Tensor:
        cells = features.long()
        words = self.vectors[cells[..., 0]]
        if self.recipe.characters:
            letters = self.embedding["characters"](cells[..., 1:])
            words = self.embedding["highway"](torch.cat([letters, words], dim=-1))
        states = self.recurrent(words)
        if self.attention:
            states = self.attention(self.dropout(states))
        scores: Tensor = self.scores(self.dropout(states))
        return scores

    def loss(self, features: Tensor, targets: Tensor) -> Tensor:
        if self.crf:
            return self.crf.loss(self.forward(features).float(), targets.argmax(-1))
        kept = self.recipe.kept_weight
        return super().loss(features, targets * targets.new_tensor([1 - kept, kept]))

    def start_epoch(self, epoch: int) -> None:
        """After pre-training, each epoch frees one more layer, from the top down."""
        if self.unfreezing:
            for depth, layer in enumerate(self.top_down()):
                layer.requires_grad_(depth <= epoch)

    def top_down(self) -> list[nn.Module]:
        layers = [self.scores, self.attention, *reversed(self.recurrent.layers), self.embedding]
        return [layer for layer in layers if layer is not None]


def _attention(recipe: Recipe, width: int) -> nn.Module | None:
    match recipe.attention:
        case "multiplicative":
            return MultiplicativeAttention(width=width)
        case "narrow":
            return MultiplicativeAttention(width=width, reach=3)
        case "multi-head":
            return MultiHeadAttention(width=width, heads=8)
    return None
