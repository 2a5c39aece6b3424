"""From pairs and titles to the arrays that a network learns from."""

import logging
import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from sayable.errors import SayableError
from sayable.evaluation.alignment import tag_words
from sayable.evaluation.metrics import score
from sayable.model.decoders import Decoder
from sayable.model.features import Features
from sayable.model.reader import Reader
from sayable.tables.pairs import Pair
from sayable.text.words import Word
from sayable.training.batches import Array

log = logging.getLogger(__name__)

type Split = Callable[[str], list[Word]]

_HELD_OUT_SHARE = 0.15
_MOST_HELD_OUT = 2000


class Aligned(NamedTuple):
    pairs: list[Pair]
    words: list[list[Word]]
    tags: list[Array]
    left_out: list[Pair]
    """Pairs whose short title is not their title's own words, in order."""


def align(pairs: Sequence[Pair], split: Split) -> Aligned:
    aligned = Aligned([], [], [], [])
    for pair in pairs:
        words = split(pair.title)
        if tags := tag_words([word.text for word in words], pair):
            aligned.pairs.append(pair)
            aligned.words.append(words)
            aligned.tags.append(np.array(tags))
        else:
            aligned.left_out.append(pair)
    if aligned.left_out:
        log.warning(
            "%d of %d pairs are left out: the short title is not the title's words, in order%s",
            len(aligned.left_out),
            len(pairs),
            "".join(f"\n  {pair.title!r} -> {pair.short_title!r}" for pair in aligned.left_out),
        )
    if not aligned.pairs:
        raise SayableError("no pair can be learned from; a short title must be words of its title")
    return aligned


def hold_out(pairs: Sequence[Pair], seed: int) -> tuple[list[Pair], list[Pair]]:
    """Split into pairs to learn from and pairs to judge on. Copies of a title stay together."""
    titles = list(dict.fromkeys(pair.title.casefold() for pair in pairs))
    if len(titles) < 2:
        raise SayableError("training needs pairs for at least 2 titles, and 50 or more to do well")
    order = np.random.default_rng(seed).permutation(len(titles))
    held = {
        titles[index]
        for index in order[: min(math.ceil(_HELD_OUT_SHARE * len(titles)), _MOST_HELD_OUT)]
    }
    return (
        [pair for pair in pairs if pair.title.casefold() not in held],
        [pair for pair in pairs if pair.title.casefold() in held],
    )


def cells_of(features: Features, titles: Sequence[list[Word]]) -> list[Array]:
    cells = cache(features.cells)
    flat = np.array([cells(word) for title in titles for word in title], np.int32)
    return per_title(flat, titles)


def per_title(flat: Array, titles: Sequence[Sequence[object]]) -> list[Array]:
    ends = np.cumsum([len(title) for title in titles]).tolist()
    return [flat[end - len(title) : end] for title, end in zip(titles, ends, strict=True)]


def one_hot(tags: Sequence[Array], width: int) -> list[Array]:
    rows = np.eye(width, dtype=np.float32)
    return [rows[title] for title in tags]


def f1_of(
    probabilities: Sequence[Array], pairs: Sequence[Pair], reader: Reader, decode: Decoder
) -> float:
    """Score a network in training with the decoder that its model will use."""
    said = []
    for title_probabilities, pair in zip(probabilities, pairs, strict=True):
        tokens = reader.tokens(pair.title)
        kept = decode(title_probabilities[None], [tokens])[0] if tokens else []
        said.append(" ".join(tokens[place].text for place in kept))
    return score([pair.short_title for pair in pairs], said).f1
