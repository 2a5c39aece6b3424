"""The fastest peer: CRFsuite with word-window features, and sayable's own cached word splitting."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, compress
from pathlib import Path
from string import ascii_lowercase, digits

import numpy as np
import pycrfsuite

from sayable.model.decoders import PHRASE_DECODER
from sayable.model.tags import Tag
from sayable.text.words import chunk_words, split_chunks
from sayable.training.examples import Aligned

_EDGE = ("", [], ["-1="], "-2=", ["+1="], "+2=")
_FROM_START, _FROM_END = ([f"{end}={min(n, 9)}" for n in range(2000)] for end in "<>")
_LABELS = {Tag.PRODUCT: "1", Tag.HEAD: "2"}
_SHAPES = str.maketrans(ascii_lowercase + digits, "a" * 26 + "0" * 10)


@lru_cache(100_000)
def _chunk(chunk: str) -> list[tuple]:
    """Return each word, its own attributes, and what it gives its four neighbours."""
    words = []
    for word in chunk_words(chunk):
        key = word.key
        marks, shape = f"m={word.before} {word.after}", f"h={key[:4].translate(_SHAPES)}"
        own = [f"w={key}", f"p={key[:3]}", f"s={key[-3:]}", f"e={key[-1:]}", marks, shape]
        left, right = ([f"{side}={key}", side + marks, side + shape] for side in ("-1", "+1"))
        words.append((key, own, left, f"-2={key}", right, f"+2={key}"))
    return words


def _read(title: str) -> tuple[list[str], list[list[str]]]:
    words = list(chain.from_iterable(map(_chunk, split_chunks(title))))
    padded = [_EDGE, _EDGE, *words, _EDGE, _EDGE]
    windows = (padded[start:] for start in range(5))
    attributes = [
        [*c[1], a[3], *b[2], *d[4], e[5], f"{b[0]}|{c[0]}", f"{c[0]}>{d[0]}", first, last]
        for a, b, c, d, e, first, last in zip(
            *windows, _FROM_START, reversed(_FROM_END[: len(words)]), strict=False
        )
    ]
    return [word[0] for word in words], attributes


class CrfPeer:
    def __init__(self, labelled: Aligned, path: Path) -> None:
        if not path.exists():
            trainer = pycrfsuite.Trainer(verbose=False)
            trainer.set_params({"c1": 0.1, "c2": 0.5, "max_iterations": 100})
            for pair, tags in zip(labelled.pairs, labelled.tags, strict=True):
                kept = [_LABELS.get(tag, "0") for tag in tags]
                trainer.append(_read(pair.title)[1], kept)
            trainer.train(str(path))
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open(str(path))

    def fastest(self, titles: Sequence[str]) -> list[str]:
        """Take the best path. This is what is timed."""
        _chunk.cache_clear()
        return [
            " ".join(compress(words, map("0".__ne__, self._tagger.tag(attributes))))
            for words, attributes in map(_read, titles)
        ]

    def best(self, titles: Sequence[str]) -> list[str]:
        """Cut each word's marginal as sayable does. This is slower, and is what is scored."""
        answers = []
        for words, attributes in map(_read, titles):
            self._tagger.set(attributes)
            chances = np.array(
                [1 - self._tagger.marginal("0", place) for place in range(len(words))]
            )
            least = max(chances.max() * PHRASE_DECODER["shares"][0], np.sort(chances)[-4:][0])
            answers.append(" ".join(compress(words, chances >= least)))
        return answers
