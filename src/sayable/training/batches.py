"""Titles as arrays, grouped by length so that no network spends time on padding."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]


def like_titles(features: Sequence[Array], length: Callable[[Array], int]) -> list[Array]:
    """Group the indices of titles that have the same `length`."""
    groups = defaultdict(list)
    for index, title in enumerate(features):
        if len(title):
            groups[length(title)].append(index)
    return [np.array(group) for group in groups.values()]


def cut(groups: Sequence[Array], size: int) -> Iterator[Array]:
    for group in groups:
        yield from np.split(group, range(size, len(group), size))


def plan_epoch(groups: Sequence[Array], size: int, rng: np.random.Generator) -> list[list[Array]]:
    """Return an epoch's steps. Each mixes batches of different lengths, `size` titles in all."""
    batches = list(cut([rng.permutation(group) for group in groups], max(size // 2, 1)))
    steps: list[list[Array]] = [[]]
    for index in rng.permutation(len(batches)):
        if sum(map(len, steps[-1])) >= size * 0.9:
            steps.append([])
        steps[-1].append(batches[index])
    return steps


def stack(arrays: Sequence[Array], batch: Array, filler: int) -> Array:
    """Titles with as many pieces may differ in words, and the shorter ones are filled up."""
    titles = [arrays[index] for index in batch.tolist()]
    lengths = np.array([len(title) for title in titles])
    words = np.concatenate(titles)
    stacked = np.full((len(titles), lengths.max(), words.shape[1]), filler, words.dtype)
    stacked[np.arange(lengths.max()) < lengths[:, None]] = words
    return stacked
