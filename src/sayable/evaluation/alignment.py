"""Finds a label's words in its title. A label holds words, not positions."""

from collections.abc import Collection, Sequence

from sayable.evaluation.metrics import terms
from sayable.model.tags import Tag
from sayable.tables.pairs import Pair


def tag_words(words: Sequence[str], pair: Pair) -> list[Tag] | None:
    """Return each word's tag, or None if the short title is not in the title, in order."""
    word_terms = [terms(word) for word in words]
    free = set(range(len(words)))
    product = _locate(pair.short_title, word_terms, free)
    if not product:
        return None
    tags = [Tag.PRODUCT if place in product else Tag.OTHER for place in range(len(words))]
    head = _locate(pair.head or "", word_terms, product) or product
    tags[head[-1]] = Tag.HEAD
    free -= set(product)
    for tag, label in ((Tag.BRAND, pair.brand), (Tag.VARIANT, pair.variant)):
        for place in _locate(label or "", word_terms, free):
            tags[place] = tag
            free.remove(place)
    return tags


def _locate(label: str, word_terms: Sequence[list[str]], free: Collection[int]) -> list[int]:
    """Return the places of the label's best match: whole words, then tightest, then first."""
    wanted = terms(label)
    offered = [(term, place) for place in sorted(free) for term in word_terms[place]]
    matches = []
    for start, (first, _) in enumerate(offered):
        if [first] != wanted[:1]:
            continue
        rest = iter(offered[start:])
        found = [next((place for term, place in rest if term == goal), -1) for goal in wanted]
        if -1 not in found:
            matches.append(sorted(set(found)))
    return min(
        matches,
        key=lambda match: (sum(len(word_terms[place]) for place in match), match[-1] - match[0]),
        default=[],
    )
