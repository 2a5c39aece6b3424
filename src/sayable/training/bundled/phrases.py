"""Counts of short phrases in plain text and in the labels, which teachers read beside each word."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from sayable.model.tags import Tag
from sayable.text.words import Word
from sayable.training.batches import Array
from sayable.training.bundled.corpus import Corpus
from sayable.training.examples import per_title

_FOLDS = 10
_STEPS_PER_E = 8  # counts are kept as small integers, on a log scale
_GRAMS = ((0,), (-1, 0), (-2, -1, 0))
_REACH = 7
_ROLE_OF_TAG = np.array([0, 1, 1, 2, 3])
_KEPT_OF_TAG = np.array([0, 1, 1, 0, 0])
_RANK_OF_TAG = np.array([0, 1, 2, 0, 0])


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
        self._keys, rows = np.unique(keys, return_inverse=True)
        self._counts = np.zeros((len(self._keys), width), np.int32)
        np.add.at(self._counts, (rows, columns.astype(int)), 1)

    def __getitem__(self, keys: Array) -> Array:
        rows = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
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
        cells = [in_labels]
        for source, tallies in enumerate(self._in_text):
            own = np.eye(2, dtype=int)[text.ends_part.astype(int)] * (plain and source == 0)
            cells += [_scaled(t[text.grams(g)] - own) for g, t in zip(_GRAMS, tallies, strict=True)]
        return per_title(np.hstack(cells), text.titles)


class _LabelCounts:
    def __init__(self, text: Text, tags: Array, counted: Array) -> None:
        role, kept, rank = _ROLE_OF_TAG[tags], _KEPT_OF_TAG[tags], _RANK_OF_TAG[tags]
        patterns = [
            (tags, len(Tag)),
            (text.at(-1, role) * 4 + role, 16),
            (text.at(-2, kept) * 4 + text.at(-1, kept) * 2 + kept, 8),
        ]
        self._by_gram = [
            _Tally(text.grams(gram)[counted], pattern[counted], width)
            for gram, (pattern, width) in zip(_GRAMS, patterns, strict=True)
        ]
        # Whether a word is kept depends on the head, which need not be its neighbour.
        self._by_side = []
        for offsets in _SIDES:
            keys = [text.grams((0, offset))[counted] for offset in offsets]
            pairs = [(rank * 2 + text.at(offset, tags == Tag.HEAD))[counted] for offset in offsets]
            self._by_side.append(_Tally(np.concatenate(keys), np.concatenate(pairs), 6))

    def of(self, text: Text) -> Array:
        cells = [tally[text.grams(gram)] for gram, tally in zip(_GRAMS, self._by_gram, strict=True)]
        for offsets, tally in zip(_SIDES, self._by_side, strict=True):
            most, shares = np.zeros((2, len(text.hashes), 6), np.float32)
            for offset in offsets:
                counts = (
                    tally[text.grams((0, offset))] * (text.at(offset, text.hashes) != 0)[:, None]
                )
                most = np.maximum(most, counts)
                shares += counts / (counts.sum(1, keepdims=True) + 1)
            cells += [most, shares * 10]
        return _scaled(np.hstack(cells))


_SIDES = (range(-_REACH, 0), range(1, _REACH + 1))


def _scaled(counts: Array) -> Array:
    scaled: Array = (np.log1p(counts) * _STEPS_PER_E).astype(np.uint8)
    return scaled
