"""Training pairs made from plain titles and names of products, such as searches."""

from collections.abc import Iterable, Iterator

from sayable.model.decoders import MAX_PRODUCT_WORDS
from sayable.tables.pairs import Pair
from sayable.text.words import identity, split_words

_PREPOSITIONS = frozenset({"by", "for", "in", "with"})


def synthetic_pairs(titles: Iterable[str], names: Iterable[str]) -> Iterator[Pair]:
    """Pair a title with the longest name that ends its first part.

    Titles mostly name the product just before their first comma, dash, number or preposition.
    A name of one word is not taken: about half of those are too short, or name something else.
    """
    known = set(map(identity, names))
    for title in titles:
        keys: list[str] = []
        for word in split_words(title):
            is_word = word.key[:1].isalpha() or word.key == "&"
            if keys and (not is_word or word.key in _PREPOSITIONS):
                break
            keys.append(word.key)
            if word.after == ",":
                break
        endings = (" ".join(keys[-size:]) for size in range(MAX_PRODUCT_WORDS, 1, -1))
        if len(keys) > 1 and (name := next(filter(known.__contains__, endings), None)):
            yield Pair(title, name)
