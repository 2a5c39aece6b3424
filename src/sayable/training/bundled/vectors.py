"""What is known of a word before any label: where it stands, its topic, and its everyday sense."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from sayable.text.words import Word
from sayable.training.batches import Array

_CONTEXT_WORDS = 8000
_LENGTH = 6  # of each block, so that a freshly initialised layer passes it on at a useful size


def word_vectors(vocabulary: Sequence[str], titles: Sequence[list[Word]], encoder: str) -> Array:
    """Return one row per word of `vocabulary`, which lists the most frequent first."""
    rows = {key: row for row, key in enumerate(vocabulary)}
    words = [word for title in titles for word in title]
    ids = np.array([rows.get(word.key, len(rows)) for word in words])
    title_of = np.repeat(np.arange(len(titles)), [len(title) for title in titles])
    shape = (len(rows) + 1, _CONTEXT_WORDS + 2)

    def counts(contexts: Array, width: int = shape[1]) -> sparse.csr_array:
        return sparse.csr_array((np.ones(len(ids), np.float32), (ids, contexts)), (shape[0], width))

    common = np.minimum(ids, _CONTEXT_WORDS)
    neighbours = [
        counts(np.where(np.roll(title_of, step) == title_of, np.roll(common, step), shape[1] - 1))
        for step in (-2, -1, 1, 2)
    ]
    marks = [counts(np.array([ord(word.after or " ") for word in words]), 128)]
    in_title = counts(title_of, len(titles))
    blocks = [
        _factor(sparse.hstack(neighbours + marks), 128)[:-1],
        _factor(in_title @ in_title[:_CONTEXT_WORDS].T, 96)[:-1],
        _piece_vectors(vocabulary, encoder, 192),
    ]
    scaled = [block / (np.linalg.norm(block, axis=1, keepdims=True) + 1e-6) for block in blocks]
    return np.hstack(scaled).astype(np.float32) * _LENGTH


def _factor(counts: sparse.sparray, size: int) -> Array:
    """Factor the positive pointwise mutual information of words and contexts."""
    cells = sparse.coo_array(counts)
    smoothed = cells.sum(0) ** 0.75
    expected = cells.sum(1)[cells.row] * (smoothed / smoothed.sum())[cells.col]
    cells.data = np.log(cells.data / expected).clip(0).astype(np.float32)
    matrix = cells.tocsr()
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], size + 32), np.float32)
    for _ in range(4):  # power iteration finds the leading directions
        basis, strengths, _ = np.linalg.svd(matrix.T @ (matrix @ basis), full_matrices=False)
    vectors: Array = (matrix @ basis / strengths**0.25)[:, :size]
    return vectors


def _piece_vectors(vocabulary: Sequence[str], encoder: str, size: int) -> Array:
    """Average a pre-trained encoder's input embeddings over each word's pieces."""
    table = AutoModel.from_pretrained(encoder).get_input_embeddings().weight.detach()
    table = table - table.mean(0)
    table = table @ torch.linalg.eigh(table.T @ table).eigenvectors[:, -size:]
    pieces = AutoTokenizer.from_pretrained(encoder)(list(vocabulary), add_special_tokens=False)
    return np.stack([table.numpy()[ids or [0]].mean(0) for ids in pieces["input_ids"]])


def similar_words(vocabulary: Sequence[str], vectors: Tensor, count: int) -> dict[str, list[str]]:
    """Return the nearest other words of each word that is not a number or a code."""
    rows = [row for row, key in enumerate(vocabulary) if key.replace("-", "").isalpha()]
    words, keys = vectors[rows], [vocabulary[row] for row in rows]
    nearest = torch.cat(
        [
            (part @ words.T).topk(min(count + 1, len(keys))).indices
            for part in torch.split(words, 1024)
        ]
    )
    return {
        key: [keys[row] for row in others]
        for key, others in zip(keys, nearest[:, 1:].tolist(), strict=True)
    }
