"""Runs a model over titles."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from sayable.model.decoders import Probabilities, load_decoder
from sayable.model.features import load_features
from sayable.model.folder import NETWORK, ModelFiles
from sayable.model.reader import Reader, Token, as_array
from sayable.model.roles import ByTag
from sayable.model.runtime import INPUT, OUTPUT, open_session
from sayable.model.tags import Tag

_WORDS_PER_RUN = 2048  # enough to hide a run's fixed cost, few enough to stay in the CPU's cache


class Tagging(Struct, gc=False):
    tokens: list[Token]
    kept: list[int]
    """The places of the product's words."""
    batch: Probabilities
    """[titles, tags, words]. Most callers never need this title's own `row` of it."""
    row: int

    def by_tag(self) -> ByTag:
        by_tag: ByTag = self.batch[self.row].tolist()
        return by_tag


_NO_WORDS = Tagging([], [], np.zeros((1, len(Tag), 0), np.float32), 0)


class Tagger:
    def __init__(self, model: ModelFiles) -> None:
        settings = model.settings
        self.reader = Reader(load_features(model), settings.splitter, settings.word_limit)
        self._session = open_session(model.files[NETWORK])
        self._decode = load_decoder(model)

    def tag(self, titles: Sequence[str]) -> list[Tagging]:
        """Only titles of one length run together: with no padding, none can affect another."""
        tokens = list(map(self.reader.tokens, titles))
        by_length = defaultdict(list)
        for index, title in enumerate(tokens):
            if title:
                by_length[len(title)].append(index)
        taggings = [_NO_WORDS] * len(tokens)
        for length, group in by_length.items():
            step = _WORDS_PER_RUN // length + 1
            for start in range(0, len(group), step):
                indices = group[start : start + step]
                batch = [tokens[index] for index in indices]
                (by_word,) = self._session.run([OUTPUT], {INPUT: as_array(batch)})
                probabilities = by_word.reshape(len(batch), length, -1)
                kept = self._decode(probabilities, batch)
                by_tag = probabilities.swapaxes(1, 2)
                for row, index in enumerate(indices):
                    taggings[index] = Tagging(batch[row], kept[row], by_tag, row)
        return taggings
