"""From a title to tokens: words with their features, cached by chunk."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from sayable.model.features import Features
from sayable.text.papers import first_paper_words, second_paper_words
from sayable.text.words import (
    JOINERS,
    Word,
    chunk_words,
    has_letter_or_digit,
    located_chunks,
    split_chunks,
)

SPLITTERS: dict[str, Callable[[str], list[Word]]] = {
    "sayable": chunk_words,
    "first-paper": first_paper_words,
    "second-paper": second_paper_words,
}
_CACHED_CHUNKS = 100_000


@dataclass(slots=True)
class Token:
    cells: bytes
    """32-bit integers, so that a whole batch is one join away from an array."""
    text: str
    key: str
    stands_alone: bool
    """False for punctuation and joiners, which cannot start or end a name."""
    start: int
    end: int


class Reader:
    def __init__(
        self, features: Features, splitter: str = "sayable", word_limit: int | None = None
    ) -> None:
        split = SPLITTERS[splitter]

        def chunk_tokens(chunk: str) -> list[Token]:
            tokens = []
            for word in split(chunk):
                text, key, _, _, start, end = word
                cells = array("i", features.cells(word)).tobytes()
                stands_alone = key not in JOINERS and has_letter_or_digit(text)
                tokens.append(Token(cells, text, key, stands_alone, start, end))
            return tokens

        self._chunk_tokens = lru_cache(_CACHED_CHUNKS)(chunk_tokens)
        self._word_limit = word_limit

    def tokens(self, title: str) -> list[Token]:
        tokens = list(chain.from_iterable(map(self._chunk_tokens, split_chunks(title))))
        return tokens[: self._word_limit] if self._word_limit else tokens

    def offsets(self, text: str) -> list[tuple[int, int]]:
        """Return where each token starts and ends, in a title whose markup is blanked."""
        return [
            (offset + token.start, offset + token.end)
            for offset, chunk in located_chunks(text)
            for token in self._chunk_tokens(chunk)
        ]


def as_array(titles: Sequence[Sequence[Token]]) -> NDArray[np.int32]:
    """Return [titles, words, cells] for titles of one length."""
    cells = b"".join([token.cells for title in titles for token in title])
    return np.frombuffer(cells, np.int32).reshape(len(titles), len(titles[0]), -1)
