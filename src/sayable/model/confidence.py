"""How sure a model is of a product's words."""

import math
from collections.abc import Sequence
from operator import add

from sayable.model.roles import ByTag

_TINY = 1e-6


def raw_log_odds(by_tag: ByTag, kept: Sequence[int]) -> float:
    """Return the log-odds that every word was rightly kept or dropped, were words independent."""
    other, product, head, brand, variant = by_tag
    right = list(map(add, other, map(add, brand, variant, strict=True), strict=True))
    for place in kept:
        right[place] = product[place] + head[place]
    chance = min(max(math.prod(right), _TINY), 1 - _TINY)
    return math.log(chance / (1 - chance))


def calibrated(log_odds: float, calibration: Sequence[float]) -> float:
    slope, offset = calibration
    return (1 + math.tanh((slope * log_odds + offset) / 2)) / 2
