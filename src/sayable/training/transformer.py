"""A pre-trained transformer with a linear head: the teacher, and the papers' baselines."""

import math

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from sayable.errors import SayableError
from sayable.model.features import PieceFeatures
from sayable.training.batches import Array
from sayable.training.loop import Network, Schedule

_EMPTY = PieceFeatures.EMPTY
_LEAST_EXAMPLES_SEEN = 8000  # with few labels, three epochs are too few steps


class TransformerTagger(Network):
    """Scores each word from its first piece."""

    is_heavy = True

    def __init__(self, name: str, tags: int) -> None:
        super().__init__()
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name)
            self.encoder = AutoModel.from_pretrained(name)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise SayableError(
                f"cannot load {name!r} ({cause}); give a recipe from `sayable train --help`, "
                "a Hugging Face model's name, or its folder"
            ) from None
        self.features = PieceFeatures(self.tokenizer.backend_tokenizer.to_str())
        # Few labels reach few pieces; frozen, the rest stay comparable, and a step is cheaper.
        self.encoder.get_input_embeddings().requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, tags)

    def fine_tuning(self, titles: int, epochs: int | None = None, seed: int = 0) -> Schedule:
        batch_size = 64 if titles > _LEAST_EXAMPLES_SEEN else 32
        # Narrow encoders need, and bear, a higher rate.
        rate = 5e-5 if self.head.in_features >= 768 else 2e-4
        return Schedule(
            epochs=epochs or min(max(3, math.ceil(_LEAST_EXAMPLES_SEEN / titles)), 15),
            learning_rate=rate * math.sqrt(batch_size / 32),
            batch_size=batch_size,
            weight_decay=0.01,
            seed=seed,
        )

    def length(self, title: Array) -> int:
        return int((title != _EMPTY).sum())

    def forward(self, features: Tensor) -> Tensor:
        titles, words, _ = features.shape
        ends = [
            features.new_full((titles, 1), _EMPTY if token is None else token)
            for token in (self.tokenizer.cls_token_id, self.tokenizer.sep_token_id)
        ]
        cells = torch.cat([ends[0], features.flatten(1), ends[1]], dim=1).long()
        filled = cells != _EMPTY
        # Close the gaps; empty cells all go to the place after the last piece.
        places = filled.long().cumsum(1) - 1
        counts = places[:, -1:] + 1
        pieces = torch.zeros_like(cells).scatter(
            1, torch.where(filled, places, counts), cells * filled
        )
        mask = torch.ones_like(cells).cumsum(1) <= counts
        longest = counts.max()
        states = self.encoder(
            input_ids=pieces[:, :longest], attention_mask=mask[:, :longest].long()
        ).last_hidden_state
        first_pieces = places[:, 1:-1].reshape(titles, words, -1)[:, :, 1]
        scores: Tensor = self.head(
            states.gather(1, first_pieces[:, :, None].expand(-1, -1, states.shape[2]))
        )
        return scores
