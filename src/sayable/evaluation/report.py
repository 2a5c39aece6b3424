"""Scores a shortener on labelled pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sayable.evaluation.metrics import Scores, is_exact, rouge1, score
from sayable.shortener import Shortener
from sayable.tables.pairs import Pair

_CONFIDENCE_BINS = 10


@dataclass(frozen=True)
class Miss:
    title: str
    wanted: str
    got: str


@dataclass(frozen=True)
class Report:
    scores: Scores
    role_f1: dict[str, float]
    """For each role that the pairs have a column for."""
    exact_match_of_surer_half: float
    calibration_error: float
    """The mean gap between confidence and exact match, over ten equal ranges of confidence."""
    worst_misses: list[Miss]


def evaluate(
    shortener: Shortener, pairs: Sequence[Pair], phrasing: Mapping[str, Any] = {}, misses: int = 10
) -> Report:
    analyses = list(shortener.analyze_many(pair.title for pair in pairs))
    wanted = [pair.short_title for pair in pairs]
    got = [analysis.say(**phrasing) for analysis in analyses]
    exact = np.array(list(map(is_exact, wanted, got, strict=True)))
    confidence = np.array([analysis.confidence for analysis in analyses])
    bins = (confidence * _CONFIDENCE_BINS).astype(int).clip(max=_CONFIDENCE_BINS - 1)
    surest_first = np.argsort(-confidence, kind="stable")
    wrong = [Miss(pairs[i].title, wanted[i], got[i]) for i in surest_first.tolist() if not exact[i]]
    return Report(
        scores=score(wanted, got),
        role_f1={
            role: score([getattr(p, role) for p in pairs], [getattr(a, role) for a in analyses]).f1
            for role in ("head", "brand", "variant")
            if getattr(pairs[0], role) is not None
        },
        exact_match_of_surer_half=float(exact[surest_first[: (len(pairs) + 1) // 2]].mean()),
        calibration_error=float(np.abs(np.bincount(bins, confidence - exact)).sum() / len(pairs)),
        worst_misses=sorted(wrong, key=lambda miss: rouge1(miss.wanted, miss.got)[2])[:misses],
    )
