"""The papers' own normalisation. Like `chunk_words`, each takes a chunk and returns its words."""

import re

from msgspec.structs import replace

from sayable.text.words import Word

_PART = re.compile(r"[,&]|[^,&]+")
_REMOVED_BY_SECOND_PAPER = re.compile(r"[^a-z0-9.%',]")


def first_paper_words(chunk: str) -> list[Word]:
    """Lower case, "&" as "and", and each comma a word of its own."""
    parts = [(part[0].lower().replace("&", "and"), part.span()) for part in _PART.finditer(chunk)]
    return [Word(text, text, "", "", start, end) for text, (start, end) in parts]


def second_paper_words(chunk: str) -> list[Word]:
    """The same, but the network sees only ASCII letters, digits, dots, "%", "'" and commas.

    The text stays whole, because a label or a listener has "t-shirt" and never "tshirt".
    """
    return [
        replace(word, key=key)
        for word in first_paper_words(chunk)
        if (key := _REMOVED_BY_SECOND_PAPER.sub("", word.text))
    ]
