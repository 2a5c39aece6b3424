"""Titles as arrays, grouped by length so that no network ever sees a padded word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Transformers pad the pieces of their words, so titles are also grouped by their filled cells.
_FILLED_CELLS_PER_GROUP = 4


def like_titles(features: Sequence[Array]) -> list[Array]:
    """Group the indices of titles that have the same number of words."""
    groups = defaultdict(list)
    for index, title in enumerate(features):
        if len(title):
            groups[len(title), np.count_nonzero(title >= 0) // _FILLED_CELLS_PER_GROUP].append(
                index
            )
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


def stack(arrays: Sequence[Array], batch: Array) -> Array:
    return np.stack([arrays[index] for index in batch.tolist()])
