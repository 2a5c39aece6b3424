"""A trigram language model with interpolated, modified Kneser-Ney smoothing."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

START, END = "<s>", "</s>"

type Gram = tuple[str, ...]


class KneserNey:
    def __init__(self, queries: Mapping[str, int]) -> None:
        """`queries` maps words, joined by spaces, to how often they were searched."""
        trigrams: Counter[Gram] = Counter()
        for query, count in queries.items():
            words = [START, START, *query.split(), END]
            for end in range(3, len(words) + 1):
                trigrams[tuple(words[end - 3 : end])] += count
        # A lower order counts the different words that come before a gram, not its occurrences.
        bigrams = Counter(gram[1:] for gram in trigrams)
        unigrams = Counter(gram[1:] for gram in bigrams)
        self._orders = [_Order(counts) for counts in (unigrams, bigrams, trigrams)]
        self._uniform = 1 / (len(unigrams) + 1)  # one share is for all unknown words

    def log_probability(self, last_two: tuple[str, str], word: str) -> float:
        probability = self._uniform
        for context, order in zip(((), last_two[1:], last_two), self._orders, strict=True):
            own = order.discounted.get((*context, word), 0.0)
            probability = own + order.left_over.get(context, 1.0) * probability
        return math.log(probability)


class _Order:
    def __init__(self, counts: Counter[Gram]) -> None:
        discounts = _discounts(counts)
        totals: Counter[Gram] = Counter()
        for gram, count in counts.items():
            totals[gram[:-1]] += count
        self.discounted: dict[Gram, float] = {}
        self.left_over: dict[Gram, float] = defaultdict(float)
        for gram, count in counts.items():
            discount = discounts[min(count, 3) - 1]
            self.discounted[gram] = (count - discount) / totals[gram[:-1]]
            self.left_over[gram[:-1]] += discount / totals[gram[:-1]]


def _discounts(counts: Counter[Gram]) -> list[float]:
    """Estimate the discounts of counts 1, 2 and 3 or more; halves where the data cannot."""
    having = Counter(counts.values())
    if all(having[count] for count in (1, 2, 3, 4)):
        y = having[1] / (having[1] + 2 * having[2])
        estimates = [k - (k + 1) * y * having[k + 1] / having[k] for k in (1, 2, 3)]
        if min(estimates) > 0:
            return estimates
    return [0.5, 1.0, 1.5]
