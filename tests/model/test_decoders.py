import math
from itertools import compress, product

import numpy as np
import pytest

from sayable.model.decoders import beam_search, best_phrase, viterbi
from sayable.model.features import CharacterFeatures
from sayable.model.kneser_ney import END, START, KneserNey
from sayable.model.lexicon import name_code
from sayable.model.reader import Reader
from sayable.model.tags import HEAD

tokens = Reader(CharacterFeatures([])).tokens
QUERIES = {"a b": 1, "a c": 2, "b c a": 3, "c": 4, "b b": 1, "d a b": 1, "c d": 2, "d": 1}


def probabilities(kept):
    table = np.zeros((*np.shape(kept), 5), np.float32)
    table[..., 0], table[..., 1] = 1 - np.array(kept), kept
    return table


@pytest.mark.parametrize(
    ("title", "kept", "right"),
    [
        ("red olive oil", [0.2, 0.7, 0.99], [1, 2]),
        ("a b c d e f", [0.9, 0.5, 0.9, 0.9, 0.6, 0.9], [0, 2, 3, 5]),
        ("for dog - food and", [0.9] * 5, [1, 3]),
        ("mac & cheese", [0.9] * 3, [0, 1, 2]),
        ("jam, jam", [0.5, 0.5], [0]),
        ("half & half", [0.8] * 3, [0, 1, 2]),
        ("bon bon", [0.99, 0.99], [0, 1]),
        ("and - tea", [0.9, 0.9, 0.01], [2]),
        ("--", [0.9], []),
    ],
)
def test_best_phrase(title, kept, right):
    table, titles = probabilities([kept]), [tokens(title)]
    assert best_phrase(table, titles, shares=[0.45], after_head=0, names=()) == [right]


@pytest.mark.parametrize(("last", "right"), [(0.6, [0, 1]), (0.8, [0, 1, 2])])
def test_a_word_after_the_head_must_be_surer_than_one_before_it(last, right):
    table, title = probabilities([[0.6, 0, last]]), tokens("green beans cut")
    table[0, 1] = np.eye(5)[HEAD]
    assert best_phrase(table, [title], shares=[0.45], after_head=0.7, names=()) == [right]


@pytest.mark.parametrize(
    ("first", "known", "right"),
    [
        (0.6, ["tool box"], [1, 2]),
        (0.6, ["tool box", "steel tool box"], [0, 1, 2]),
        (0.6, ["box"], [0, 1, 2]),
        (0.9, ["tool box"], [0, 1, 2]),
    ],
)
def test_a_doubtful_word_goes_if_that_leaves_a_known_name(first, known, right):
    names = {name_code(name.split()) for name in known}
    table, title = probabilities([[first, 0.95, 1]]), tokens("steel tool box")
    assert best_phrase(table, [title], shares=[0.5, 0.8], after_head=0, names=names) == [right]


@pytest.mark.parametrize("length", [1, 2, 6])
def test_viterbi_matches_brute_force(length):
    rng = np.random.default_rng(length)
    table, transitions = probabilities(rng.random((20, length))), rng.normal(size=(3, 3))

    def score(title, path):
        edged = [2, *path, 2]
        return np.log(title[range(length), path]).sum() + transitions[edged[:-1], edged[1:]].sum()

    paths = list(product((0, 1), repeat=length))
    best = [max(paths, key=lambda path: score(title, path)) for title in table]
    assert viterbi(table, [], transitions=transitions) == [np.flatnonzero(p).tolist() for p in best]


def test_a_wide_beam_matches_exhaustive_search():
    language, title = KneserNey(QUERIES), tokens("a b x c d a")
    table = probabilities(np.random.default_rng(0).random((20, 6)))

    def score(row, path):
        said = [START, START, *(token.key for token in compress(title, path)), END]
        fluency = sum(
            language.log_probability((a, b), c)
            for a, b, c in zip(said, said[1:], said[2:], strict=False)
        )
        return np.log(row[range(6), path]).sum() + 0.5 * fluency

    paths = list(product((0, 1), repeat=6))[1:]
    best = [np.flatnonzero(max(paths, key=lambda path: score(row, path))).tolist() for row in table]
    assert beam_search(table, [title] * 20, language=language, weight=0.5, width=64) == best


@pytest.mark.parametrize(
    "context", [(START, START), (START, "a"), ("a", "b"), ("x", "c"), ("x", "y")]
)
def test_kneser_ney_sums_to_one(context):
    language = KneserNey(QUERIES)
    total = sum(math.exp(language.log_probability(context, w)) for w in [*"abcd", END, "unknown"])
    assert total == pytest.approx(1)


def test_kneser_ney_worked_example():
    # "a b" once and "a c" twice: too few counts to estimate discounts, so they are 0.5, 1 and 1.5.
    # Different words before a, b, c and the end: 1, 1, 1 and 2. Five outcomes with the unknown.
    unigram = (1 - 0.5) / 5 + (0.5 * 3 + 1) / 5 * (1 / 5)
    bigram = (1 - 0.5) / 2 + (0.5 * 2) / 2 * unigram
    trigram = (2 - 1) / 3 + (0.5 + 1) / 3 * bigram
    found = KneserNey({"a b": 1, "a c": 2}).log_probability((START, "a"), "c")
    assert math.exp(found) == pytest.approx(trigram)


def test_kneser_ney_estimates_its_discounts():
    # Counts 1, 2, 3 and 4 are equally common: Y = 1/3, so the discounts are 1/3, 1 and 5/3.
    language = KneserNey({"a": 1, "b": 2, "c": 3, "d": 4})
    a, b, d = (math.exp(language.log_probability((START, START), word)) for word in "abd")
    assert (b - a, d - a) == pytest.approx(((1 - 2 / 3) / 10, (7 / 3 - 2 / 3) / 10))
