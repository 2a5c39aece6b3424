"""Word vectors: trained on titles, or read from a word2vec or GloVe text file."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import torch
from gensim.models import KeyedVectors, Word2Vec
from torch import Tensor

from sayable.errors import SayableError
from sayable.model.features import CharacterFeatures
from sayable.text.words import Word

log = logging.getLogger(__name__)

REACH = 2

_MANY_TITLES = 5000
_COMMON_WORDS_OF_A_FILE = 50_000


def train_skip_gram(titles: Sequence[list[Word]], seed: int) -> Word2Vec:
    log.info("training word vectors on %d titles", len(titles))
    many = len(titles) > _MANY_TITLES
    return Word2Vec(
        [[word.key for word in title] for title in titles],
        vector_size=200,
        window=REACH,
        sg=1,
        min_count=2 if many else 1,
        sample=1e-4 if many else 1e-3,
        epochs=15 if many else 30,
        seed=seed,
        workers=1,  # more would make the result depend on timing
    )


def read_vectors(path: Path, wanted: Collection[str]) -> KeyedVectors:
    """Keep the `wanted` words, and the file's first, which are its most common."""
    try:
        with path.open("rb") as file:
            is_glove = len(file.readline().split()) != 2  # word2vec starts with its two sizes
        vectors = KeyedVectors.load_word2vec_format(str(path), no_header=is_glove)
    except (ValueError, EOFError, TypeError) as error:
        raise SayableError(f"{path} is no word2vec or GloVe text file ({error})") from None
    keys = [key for key in vectors.index_to_key if key]
    kept = [key for rank, key in enumerate(keys) if rank < _COMMON_WORDS_OF_A_FILE or key in wanted]
    return vectors.vectors_for_all(kept)


def as_table(vectors: KeyedVectors) -> tuple[CharacterFeatures, Tensor]:
    """Standardised, because skip-gram's small, alike vectors fade away in three stacked LSTMs."""
    centred = vectors.vectors - vectors.vectors.mean(axis=0)
    unknown = np.zeros((1, vectors.vector_size), np.float32)
    table = torch.from_numpy(np.vstack([unknown, centred / (centred.std() or 1)]))
    return CharacterFeatures(vectors.index_to_key), table
