"""Replaced-token detection's examples: titles with some words swapped for plausible others."""

from collections.abc import Iterator, Sequence

import numpy as np
from gensim.models import Word2Vec
from tqdm import tqdm

from sayable.model.features import Features
from sayable.text.words import Word
from sayable.training.batches import Array
from sayable.training.examples import cells_of, per_title
from sayable.training.papers.skip_gram import REACH

REPLACED_SHARE = 0.25

_PLACES_AT_ONCE = 1024


def corrupted_copies(
    titles: Sequence[list[Word]], model: Word2Vec, features: Features, seed: int
) -> tuple[list[Array], list[Array]]:
    """Return each copy's cells, and which of its words were replaced."""
    if not titles:
        return [], []
    vocabulary = [Word(key, key, "", "", 0, 0) for key in model.wv.index_to_key]
    (cells_of_word,) = cells_of(features, [vocabulary])
    rng, cells, replaced = np.random.default_rng(seed), [], []
    for original, others in zip(
        cells_of(features, titles), replacements(titles, model), strict=True
    ):
        for mask in replaced_places(len(original), rng):
            cells.append(np.where(mask[:, None], cells_of_word[others], original))
            replaced.append(mask.astype(int))
    return cells, replaced


def replaced_places(length: int, rng: np.random.Generator) -> Iterator[Array]:
    """Yield a mask for each copy: the clean title, then disjoint ones that cover every place."""
    yield np.zeros(length, bool)
    copy_of_place = rng.permutation(length) // max(1, round(REPLACED_SHARE * length))
    for copy in range(copy_of_place.max() + 1):
        yield copy_of_place == copy


def replacements(titles: Sequence[list[Word]], model: Word2Vec) -> list[Array]:
    """For each place, find the word outside its window that the window's words make likeliest.

    Negative sampling learns P(w | c) ∝ exp(u_w · v_c) × noise(w). The normaliser does not depend
    on w, so the paper's argmin over summed -log P is the argmax of one matrix product.
    """
    words = model.wv
    unknown = len(words)
    windows = np.concatenate(
        [
            np.lib.stride_tricks.sliding_window_view(
                [unknown] * REACH
                + [words.key_to_index.get(word.key, unknown) for word in title]
                + [unknown] * REACH,
                2 * REACH + 1,
            )
            for title in titles
        ]
    )
    noise = model.ns_exponent * np.log(words.expandos["count"], dtype=np.float32)
    contexts = np.pad(np.c_[words.vectors, np.ones(unknown, np.float32)], ((0, 1), (0, 0)))
    candidates = np.pad(np.c_[model.syn1neg, noise], ((0, 1), (0, 0)))
    best = []
    for start in tqdm(
        range(0, len(windows), _PLACES_AT_ONCE), "replacements", leave=False, disable=None
    ):
        window = windows[start : start + _PLACES_AT_ONCE]
        scores = contexts[window].sum(axis=1) @ candidates.T
        np.put_along_axis(scores, window, -np.inf, axis=1)
        best.append(scores[:, :unknown].argmax(axis=1))
    return per_title(np.concatenate(best), titles)
