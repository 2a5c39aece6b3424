"""From a title to tokens: words with their features, cached by chunk."""

import struct
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from operator import iadd

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sayable.model.features import Features
from sayable.text.papers import first_paper_words, second_paper_words
from sayable.text.words import JOINERS, Word, chunk_words, has_letter_or_digit, split_chunks

SPLITTERS: dict[str, Callable[[str], list[Word]]] = {
    "sayable": chunk_words,
    "first-paper": first_paper_words,
    "second-paper": second_paper_words,
}
_CACHED_CHUNKS = 100_000


# Unlike a dataclass, a struct is made in C and can be hidden from the garbage collector.
class Token(Struct, gc=False):
    cells: bytes
    """32-bit integers, so that a whole batch is one join away from an array."""
    written: str
    """Exactly as it stands in the title."""
    text: str
    key: str
    stands_alone: bool
    """False for punctuation and joiners, which cannot start or end a name."""


class Reader:
    def __init__(
        self, features: Features, splitter: str = "sayable", word_limit: int | None = None
    ) -> None:
        split, cells_of = SPLITTERS[splitter], features.cells
        pack = struct.Struct(f"{features.CELLS}i").pack

        def chunk_tokens(chunk: str) -> tuple[Token, ...]:
            tokens = []
            for word in split(chunk):
                text, key, written = word.text, word.key, chunk[word.start : word.end]
                stands_alone = key not in JOINERS and has_letter_or_digit(text)
                tokens.append(Token(pack(*cells_of(word)), written, text, key, stands_alone))
            return tuple(tokens)

        self._chunk_tokens = lru_cache(_CACHED_CHUNKS)(chunk_tokens)
        self._word_limit = word_limit

    def tokens(self, title: str) -> list[Token]:
        tokens: list[Token] = reduce(iadd, map(self._chunk_tokens, split_chunks(title)), [])
        return tokens[: self._word_limit] if self._word_limit else tokens


def offsets_in(text: str, tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """Return where each token starts and ends, in its title with the markup blanked."""
    end = 0
    return [
        (start := text.index(token.written, end), end := start + len(token.written))
        for token in tokens
    ]


def as_array(titles: Sequence[Sequence[Token]]) -> NDArray[np.int32]:
    """Return [titles, words, cells] for titles of one length."""
    cells = b"".join([token.cells for title in titles for token in title])
    return np.frombuffer(cells, np.int32).reshape(len(titles), len(titles[0]), -1)
