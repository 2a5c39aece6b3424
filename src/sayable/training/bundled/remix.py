"""More text for the teachers to label, made from the labelled titles.

Most plain titles are short and about food. These have the labelled titles' wider mix of lengths
and shops, with products and brands in surroundings where the student has never met them.
"""

import random
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from sayable.model.decoders import product_chances
from sayable.model.tags import Tag
from sayable.text.words import Word
from sayable.training.batches import Array
from sayable.training.examples import Aligned

_PRODUCT = (Tag.PRODUCT, Tag.HEAD)
_BRAND = (Tag.BRAND,)


def remix(labelled: Aligned, product_types: Sequence[list[Word]], copies: int) -> list[list[Word]]:
    rng = random.Random(0)
    titles = [
        list(zip(words, tags.tolist(), strict=True))
        for words, tags in zip(labelled.words, labelled.tags, strict=True)
    ]
    single_types = [words for words in product_types if all(word.key != "&" for word in words)]
    remixed = []
    for title in titles * copies:
        if rng.random() < 0.6:
            name = rng.choice([_words(rng.choice(titles), _PRODUCT), rng.choice(single_types)])
            title = _swapped(title, _PRODUCT, name)
        if rng.random() < 0.5:
            title = _swapped(title, _BRAND, _words(rng.choice(titles), _BRAND))
        words = [word for word, tag in title if tag == Tag.HEAD or rng.random() > 0.15]
        if rng.random() < 0.15:
            breaks = [place + 1 for place, word in enumerate(words) if word.after == ","]
            cut = rng.choice(breaks or [0])
            words = words[cut:] + words[:cut]
        remixed.append(words)
    return remixed


def bracketed(
    titles: Sequence[list[Word]], labels: Sequence[Array], share: float
) -> Iterator[tuple[list[Word], Array]]:
    """Put some titles' products in brackets, and keep their labels.

    Brackets mostly hold asides, so teachers that read these would look for the product elsewhere.
    """
    rng = random.Random(0)
    for words, label in zip(titles, labels, strict=True):
        if rng.random() < share and (places := np.flatnonzero(product_chances(label) > 0.5)).size:
            copy, first, last = list(words), max(places[0] - rng.randrange(2), 0), places[-1]
            opening, closing = rng.choice([("(", ")"), ("(", ")"), ("[", "]")])
            copy[first] = replace(copy[first], before=opening)
            copy[last] = replace(copy[last], after=closing)
            yield copy, label


def _words(title: Sequence[tuple[Word, int]], tags: Sequence[Tag]) -> list[Word]:
    return [replace(word, before="", after="") for word, tag in title if tag in tags]


def _swapped(
    title: list[tuple[Word, int]], tags: Sequence[Tag], name: list[Word]
) -> list[tuple[Word, int]]:
    """Put `name` where the last word with one of `tags` stood, and take the others out."""
    places = [place for place, (_, tag) in enumerate(title) if tag in tags]
    if not places or not name:
        return title
    last = places[-1]
    ending = replace(name[-1], after=title[last][0].after)
    new: list[tuple[Word, int]] = [(word, tags[-1]) for word in (*name[:-1], ending)]
    return [entry for entry in title[:last] if entry[1] not in tags] + new + title[last + 1 :]
