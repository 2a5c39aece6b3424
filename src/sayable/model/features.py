"""Turns a word into a network's integer cells. Training and inference both use these."""

import string
from collections.abc import Sequence
from typing import Any, Protocol
from zlib import crc32

from sayable.errors import needs_extra
from sayable.model.folder import TOKENIZER, VOCABULARY, ModelFiles
from sayable.text.words import Word

_SHAPES = bytes.maketrans((string.ascii_lowercase + string.digits).encode(), b"a" * 26 + b"0" * 10)


class Features(Protocol):
    CELLS: int

    def cells(self, word: Word) -> list[int]: ...

    def saved(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        """Return the settings and files from which `load_features` makes these again."""


class WordFeatures:
    """Rows of one table: first those of word pairs, then of words' parts, then one per word.

    Words come last so that adapting a model can append its user's. A word's last two cells are
    halves: the row of a pair is the first word's left half XOR the second's right half.
    """

    CELLS = 8

    def __init__(self, vocabulary: Sequence[str], *, pair_rows: int, part_rows: int) -> None:
        """`pair_rows` is a power of two."""
        self.vocabulary = vocabulary
        self.pair_rows, self.part_rows = pair_rows, part_rows
        self.unknown_row = pair_rows + part_rows
        self.rows = self.unknown_row + 1 + len(vocabulary)
        self._word_rows = dict(zip(vocabulary, range(self.unknown_row + 1, self.rows), strict=True))

    def cells(self, word: Word) -> list[int]:
        key, first, rows = word.key.encode(), self.pair_rows, self.part_rows
        stem = crc32(key.removesuffix(b"s"))
        return [
            self._word_rows.get(word.key, self.unknown_row),
            first + crc32(key[:3], 1) % rows,
            first + crc32(key[-3:], 2) % rows,
            first + crc32(key.rpartition(b"-")[2][-6:], 3) % rows,
            first + crc32(key[:7].translate(_SHAPES), 4) % rows,
            first + crc32(f"{word.before} {word.after}".encode(), 5) % rows,
            stem % first,
            stem * 0x9E3779B1 // 2**24 % first,
        ]

    def saved(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        settings = {"kind": "words", "pair_rows": self.pair_rows, "part_rows": self.part_rows}
        return settings, {VOCABULARY: "\n".join(self.vocabulary).encode()}


class CharacterFeatures:
    """The papers' input: a word's row, then its first characters' rows. Row 0 is for unknowns."""

    CHARACTERS = 15
    CELLS = 1 + CHARACTERS
    PADDING = 1

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.vocabulary = vocabulary
        self._word_rows = {key: row for row, key in enumerate(vocabulary, start=1)}
        alphabet = sorted(set("".join(vocabulary)))
        self._character_rows = {letter: row for row, letter in enumerate(alphabet, start=2)}
        self.character_rows = len(alphabet) + 2

    def cells(self, word: Word) -> list[int]:
        letters = [self._character_rows.get(letter, 0) for letter in word.key[: self.CHARACTERS]]
        padding = [self.PADDING] * (self.CHARACTERS - len(letters))
        return [self._word_rows.get(word.key, 0), *letters, *padding]

    def saved(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        return {"kind": "characters"}, {VOCABULARY: "\n".join(self.vocabulary).encode()}


class PieceFeatures:
    """A transformer's input: the mark before a word, its first pieces, and the mark after it."""

    EMPTY = -1
    _PIECES = 4
    CELLS = _PIECES + 2
    _PIECES_OF_A_NUMBER = 2  # the rest of a size or a model number costs time and tells little

    def __init__(self, tokenizer_json: str) -> None:
        with needs_extra("train", "a transformer model"):
            from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()

    def cells(self, word: Word) -> list[int]:
        limit = self._PIECES_OF_A_NUMBER if any(map(str.isdigit, word.key)) else self._PIECES
        pieces = (self._pieces(f" {word.key}") or self._pieces(" ?"))[:limit]
        before, after = (
            self._pieces(mark)[:1] or [self.EMPTY] for mark in (word.before, word.after)
        )
        return [*before, *pieces, *[self.EMPTY] * (self._PIECES - len(pieces)), *after]

    def saved(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        return {"kind": "pieces"}, {TOKENIZER: self._tokenizer.to_str().encode()}

    def _pieces(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


def load_features(model: ModelFiles) -> Features:
    match model.settings.features:
        case {"kind": "words", "pair_rows": int(pairs), "part_rows": int(parts)}:
            return WordFeatures(model.lines(VOCABULARY), pair_rows=pairs, part_rows=parts)
        case {"kind": "characters"}:
            return CharacterFeatures(model.lines(VOCABULARY))
        case {"kind": "pieces"}:
            return PieceFeatures(model.files[TOKENIZER].decode())
    raise ValueError(f"unknown features {model.settings.features}")
