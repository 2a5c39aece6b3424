"""The papers' own normalisation. Like `chunk_words`, each takes a chunk and returns its words."""

import re

from sayable.text.words import Word

_PART = re.compile(r"[,&]|[^,&]+")
_REMOVED_BY_SECOND_PAPER = re.compile(r"[^a-z0-9.%',]")


def first_paper_words(chunk: str) -> list[Word]:
    """Lower case, "&" as "and", and each comma a word of its own."""
    parts = [(part[0].lower().replace("&", "and"), part.span()) for part in _PART.finditer(chunk)]
    return [Word(text, text, "", "", start, end) for text, (start, end) in parts]


def second_paper_words(chunk: str) -> list[Word]:
    """The same, keeping only ASCII letters, digits, dots, percent signs, apostrophes and commas."""
    return [
        word._replace(text=text, key=text)
        for word in first_paper_words(chunk)
        if (text := _REMOVED_BY_SECOND_PAPER.sub("", word.text))
    ]
