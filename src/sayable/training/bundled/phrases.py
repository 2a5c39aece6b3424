"""Counts of short phrases in plain text and in the labels, which teachers read beside each word."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from sayable.model.tags import Tag
from sayable.text.words import Word
from sayable.training.batches import Array
from sayable.training.bundled.corpus import Corpus
from sayable.training.examples import per_title

COUNT_SCALE = 24
"""What brings a stored count to about 1."""
REACH = 7
PAIR_COUNTS = 6
"""A word's last counts are this many for each other word within `REACH`, from left to right."""

_FOLDS = 10
_STEPS_PER_E = 8  # counts are kept as small integers, on a log scale
_GRAMS = ((0,), (-1, 0), (-2, -1, 0))
_SIDES = (range(-REACH, 0), range(1, REACH + 1))
_ROLE_OF_TAG = np.array([0, 1, 1, 2, 3])
_KEPT_OF_TAG = np.array([0, 1, 1, 0, 0])
_RANK_OF_TAG = np.array([0, 1, 2, 0, 0])
_WITH_A_HEAD = [1, 3, 4]  # dropped under the other word, kept under it, or itself the head


class Text:
    """Titles as one flat array of word hashes. Plurals count with their singulars."""

    def __init__(self, titles: Sequence[list[Word]]) -> None:
        words = [word for title in titles for word in title]
        self.titles = titles
        self.title = np.repeat(np.arange(len(titles)), [len(title) for title in titles])
        self.hashes = np.array([crc32(word.key.removesuffix("s").encode()) for word in words])
        goes_on = self.at(1, np.array([word.key[:1].isalpha() for word in words]))
        self.ends_part = ~goes_on | np.array([bool(word.after) for word in words])

    def at(self, offset: int, values: Array) -> Array:
        """Return, for each word, the value `offset` words on; zero past its title's edge."""
        shifted: Array = np.roll(values, -offset) * (np.roll(self.title, -offset) == self.title)
        return shifted

    def grams(self, offsets: Sequence[int]) -> Array:
        keys = np.zeros_like(self.hashes)
        for offset in offsets:
            keys = keys * 0x5851F42D4C957F2D + self.at(offset, self.hashes)
        return keys


class _Tally:
    """How often each key fell in each column."""

    def __init__(self, keys: Array, columns: Array, width: int) -> None:
        known, rows = np.unique(keys, return_inverse=True)
        self._keys = np.append(known, 0)  # a last, empty row for keys past all the others
        self._counts = np.zeros((len(self._keys), width), np.int32)
        np.add.at(self._counts, (rows, columns.astype(int)), 1)

    def __getitem__(self, keys: Array) -> Array:
        rows = np.searchsorted(self._keys[:-1], keys)
        counts: Array = self._counts[rows] * (self._keys[rows] == keys)[:, None]
        return counts


class PhraseCounts:
    def __init__(
        self, corpus: Corpus, labelled: Sequence[list[Word]], tags: Sequence[Array]
    ) -> None:
        brands = [corpus.words(brand) for _, brand, _ in corpus.unlabelled if brand]
        texts = map(Text, (corpus.plain, brands, corpus.queries, corpus.product_types))
        self._in_text = [
            [_Tally(text.grams(gram), text.ends_part, 2) for gram in _GRAMS] for text in texts
        ]
        self._labelled, self._tags = Text(labelled), np.concatenate(tags)
        self._in_labels = _LabelCounts(self._labelled, self._tags, self._labelled.title >= 0)

    def of(self, titles: Sequence[list[Word]], *, plain: bool = False) -> list[Array]:
        """`plain` titles are among the corpus's own, and must not count themselves."""
        text = Text(titles)
        return self._per_title(text, self._in_labels.of(text), plain)

    def of_labelled(self) -> list[Array]:
        """A labelled title sees only the labels of other folds, as a new title would."""
        text = self._labelled
        folds = text.title % _FOLDS
        cells = self._in_labels.of(text)
        for fold in range(_FOLDS):
            others = _LabelCounts(text, self._tags, folds != fold)
            cells[folds == fold] = others.of(text)[folds == fold]
        return self._per_title(text, cells, plain=False)

    def _per_title(self, text: Text, in_labels: Array, plain: bool) -> list[Array]:
        cells = []
        for source, tallies in enumerate(self._in_text):
            own = np.eye(2, dtype=int)[text.ends_part.astype(int)] * (plain and source == 0)
            cells += [_scaled(t[text.grams(g)] - own) for g, t in zip(_GRAMS, tallies, strict=True)]
        return per_title(np.hstack([*cells, in_labels]), text.titles)


class _LabelCounts:
    def __init__(self, text: Text, tags: Array, counted: Array) -> None:
        role, kept, rank = _ROLE_OF_TAG[tags], _KEPT_OF_TAG[tags], _RANK_OF_TAG[tags]
        is_head = tags == Tag.HEAD
        before_head, before_kept = text.at(1, is_head), text.at(1, tags == Tag.PRODUCT)
        name_length = np.bincount(text.title, kept)[text.title].clip(1, 3) - 1
        word, pair, triple = _GRAMS
        self._by_gram = [
            (gram, _Tally(text.grams(gram)[counted & where], column[counted & where], width))
            for gram, where, column, width in (
                (word, True, tags, len(Tag)),
                (pair, True, text.at(-1, role) * 4 + role, 16),
                (triple, True, text.at(-2, kept) * 4 + text.at(-1, kept) * 2 + kept, 8),
                (word, is_head, name_length, 3),
                (word, before_head, kept, 2),
                (word, before_kept, kept, 2),
                (pair, is_head & text.at(-1, kept == 1), name_length, 3),
            )
        ]

        def with_others(offsets: Sequence[int]) -> _Tally:
            keys = [text.grams((0, offset))[counted] for offset in offsets]
            columns = [(rank * 2 + text.at(offset, is_head))[counted] for offset in offsets]
            return _Tally(np.concatenate(keys), np.concatenate(columns), 6)

        # Whether a word is kept depends on the head, which need not be its neighbour.
        self._by_side = list(map(with_others, _SIDES))
        self._by_neighbour = [with_others([-1]), with_others([1])]

    def of(self, text: Text) -> Array:
        cells = [_scaled(tally[text.grams(gram)]) for gram, tally in self._by_gram]
        pairs = []
        for offsets, side, neighbour in zip(_SIDES, self._by_side, self._by_neighbour, strict=True):
            most, shares = np.zeros((2, len(text.hashes), 6), np.float32)
            for offset in offsets:
                keys, exists = text.grams((0, offset)), text.at(offset, text.hashes)[:, None] != 0
                counts = side[keys] * exists
                most = np.maximum(most, counts)
                shares += counts / (counts.sum(1, keepdims=True) + 1)
                pairs += [_scaled(each[:, _WITH_A_HEAD]) for each in (counts, neighbour[keys])]
            cells += [_scaled(most), _scaled(shares * 10)]
        return np.hstack(cells + pairs)


def _scaled(counts: Array) -> Array:
    scaled: Array = (np.log1p(counts) * _STEPS_PER_E).astype(np.uint8)
    return scaled
