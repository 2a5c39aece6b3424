"""ROUGE-1 and exact match, per title and then averaged."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from sayable.text.words import fold

_TERM = re.compile(r"(?:\d\.(?=\d)|[^\W_]'(?=[^\W_])|[^\W_])+%?")


@dataclass(frozen=True)
class Scores:
    titles: int
    precision: float
    recall: float
    f1: float
    exact_match: float
    empty: int


def terms(text: str) -> list[str]:
    """Return what scoring compares: no case, accents or punctuation, and "&" read as "and"."""
    parts = re.sub("[®™©]", " ", text).replace("&", " and ").split()
    return _TERM.findall(" ".join(map(fold, parts)))


def rouge1(right: str, given: str) -> tuple[float, float, float]:
    """Return precision, recall and F1. Two empty texts agree."""
    wanted, found = Counter(terms(right)), Counter(terms(given))
    shared = (wanted & found).total()
    if not shared:
        agreement = float(wanted == found)
        return agreement, agreement, agreement
    return shared / found.total(), shared / wanted.total(), 2 * shared / (wanted + found).total()


def is_exact(right: str, given: str) -> bool:
    return terms(right) == terms(given)


def score(right: Sequence[str], given: Sequence[str]) -> Scores:
    pairs = list(zip(right, given, strict=True))
    precision, recall, f1 = map(fmean, zip(*(rouge1(*pair) for pair in pairs), strict=True))
    return Scores(
        titles=len(pairs),
        precision=precision,
        recall=recall,
        f1=f1,
        exact_match=fmean(is_exact(*pair) for pair in pairs),
        empty=sum(not terms(text) for text in given),
    )
