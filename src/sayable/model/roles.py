"""Reads the head, brand and variant off the probabilities, once the product's words are known."""

from collections.abc import Sequence

from sayable.model.decoders import without_loose_ends
from sayable.model.reader import Token
from sayable.model.tags import BRAND, HEAD, VARIANT
from sayable.text.words import JOINERS

type ByTag = Sequence[Sequence[float]]
"""Probabilities as [tag][word]."""

_BRAND_AT_LEAST = 0.4
_VARIANT_AT_LEAST = 0.3
_MAX_VARIANT_WORDS = 3


def find_head(by_tag: ByTag, tokens: Sequence[Token], kept: list[int]) -> list[int]:
    """Among equals the last word wins, so that a model without heads has one too."""
    head, best, chances = kept[-1:], -1.0, by_tag[HEAD]
    for place in kept:
        if chances[place] >= best and tokens[place].stands_alone:
            head, best = [place], chances[place]
    return head


def find_brand(by_tag: ByTag, tokens: Sequence[Token], taken: Sequence[int]) -> list[int]:
    """Return the first run of likely words: a title may name its brand twice, or two brands."""
    run: list[int] = []
    for place in _likely(by_tag[BRAND], _BRAND_AT_LEAST, taken):
        if run and tokens[place].key == tokens[run[0]].key and len(run) > 1:
            break
        if run and place == run[-1] + 2 and not tokens[place - 1].stands_alone:
            run.append(place - 1)
        if run and place != run[-1] + 1:
            break
        run.append(place)
    return without_loose_ends([place for place in run if place not in taken], tokens)


def find_variant(by_tag: ByTag, tokens: Sequence[Token], taken: Sequence[int]) -> list[int]:
    chances = by_tag[VARIANT]
    if not (likely := _likely(chances, _VARIANT_AT_LEAST, taken)):
        return []
    places, said = [], {tokens[place].key for place in taken} - JOINERS
    for place in likely:
        token = tokens[place]
        if token.key not in said and (token.stands_alone or token.key in JOINERS):
            places.append(place)
            said.add(token.key)
    if len(places) > _MAX_VARIANT_WORDS:
        places = sorted(sorted(places, key=chances.__getitem__)[-_MAX_VARIANT_WORDS:])
    return without_loose_ends(places, tokens)


def _likely(chances: Sequence[float], at_least: float, taken: Sequence[int]) -> list[int]:
    return [
        place for place, chance in enumerate(chances) if chance > at_least and place not in taken
    ]
