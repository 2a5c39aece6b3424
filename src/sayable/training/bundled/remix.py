"""More text for the teachers to label, made from titles whose words have their tags.

A student that meets each title again and again learns it by heart. These put the same words,
products and brands in surroundings where it has never met them.
"""

import random
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from sayable.model.decoders import product_chances
from sayable.model.tags import Tag
from sayable.text.words import Word
from sayable.training.batches import Array

type Tagged = list[tuple[Word, int]]

_PRODUCT = (Tag.PRODUCT, Tag.HEAD)
_BRAND = (Tag.BRAND,)


def remix(
    titles: Sequence[list[Word]],
    labels: Sequence[Array],
    product_types: Sequence[list[Word]],
    similar: Mapping[str, Sequence[str]],
) -> list[list[Word]]:
    """Return one new title for each of `titles`. `similar` has the words that may replace a key."""
    rng = random.Random(0)

    def tagged(index: int) -> Tagged:
        return list(zip(titles[index], labels[index].argmax(1).tolist(), strict=True))

    def any_words(tags: Sequence[Tag]) -> list[Word]:
        return _words(tagged(rng.randrange(len(titles))), tags)

    def reworded(word: Word) -> Word:
        if word.key in similar and rng.random() < 0.25:
            return replace(word, key=rng.choice(similar[word.key]))
        return word

    single_types = [words for words in product_types if all(word.key != "&" for word in words)]
    remixed = []
    for title in map(tagged, range(len(titles))):
        if rng.random() < 0.25:
            name = rng.choice([any_words(_PRODUCT), rng.choice(single_types)])
            title = _swapped(title, _PRODUCT, name)
        if rng.random() < 0.3:
            title = _swapped(title, _BRAND, any_words(_BRAND))
        words = [reworded(word) for word, tag in title if tag == Tag.HEAD or rng.random() > 0.1]
        if rng.random() < 0.15:
            breaks = [place + 1 for place, word in enumerate(words) if word.after == ","]
            cut = rng.choice(breaks or [0])
            words = words[cut:] + words[:cut]
        remixed.append(words)
    return list(filter(None, remixed))


def bracketed(
    titles: Sequence[list[Word]], labels: Sequence[Array], share: float
) -> Iterator[tuple[list[Word], Array]]:
    """Put some titles' products in brackets, and keep their labels.

    Brackets mostly hold asides, so teachers that read these would look for the product elsewhere.
    """
    rng = random.Random(0)
    for words, label in zip(titles, labels, strict=True):
        if rng.random() < share and (places := np.flatnonzero(product_chances(label) > 0.5)).size:
            copy, first, last = list(words), max(int(places[0]) - rng.randrange(2), 0), places[-1]
            opening, closing = rng.choice([("(", ")"), ("(", ")"), ("[", "]")])
            copy[first] = replace(copy[first], before=opening)
            copy[last] = replace(copy[last], after=closing)
            yield copy, label


def _words(title: Tagged, tags: Sequence[Tag]) -> list[Word]:
    return [replace(word, before="", after="") for word, tag in title if tag in tags]


def _swapped(title: Tagged, tags: Sequence[Tag], name: list[Word]) -> Tagged:
    """Put `name` where the last word with one of `tags` stood, and take the others out."""
    places = [place for place, (_, tag) in enumerate(title) if tag in tags]
    if not places or not name:
        return title
    last = places[-1]
    ending = replace(name[-1], after=title[last][0].after)
    new: Tagged = [(word, tags[-1]) for word in (*name[:-1], ending)]
    return [entry for entry in title[:last] if entry[1] not in tags] + new + title[last + 1 :]
