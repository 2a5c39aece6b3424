"""Training pairs made from plain titles and names of products, such as searches."""

from collections.abc import Iterable, Iterator

from sayable.model.decoders import MAX_PRODUCT_WORDS
from sayable.tables.pairs import Pair
from sayable.text.words import identity, split_words


def synthetic_pairs(titles: Iterable[str], names: Iterable[str]) -> Iterator[Pair]:
    """Pair a title with the longest name that ends its first part.

    Titles mostly name the product just before their first comma, dash or number.
    """
    known = set(map(identity, names))
    for title in titles:
        keys: list[str] = []
        for word in split_words(title):
            if keys and not word.key[:1].isalpha() and word.key != "&":
                break
            keys.append(word.key)
            if word.after == ",":
                break
        endings = (" ".join(keys[-size:]) for size in range(MAX_PRODUCT_WORDS, 0, -1))
        if name := next((ending for ending in endings if ending and ending in known), None):
            yield Pair(title, name)
