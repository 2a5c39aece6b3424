"""A catalog's titles in the order of review: near-identical ones together, least sure first."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import batched, chain, islice
from typing import Any, NamedTuple

from sayable.errors import SayableError
from sayable.phrasing.analysis import REVIEW_BELOW
from sayable.phrasing.style import Phrasing
from sayable.shortener import Shortener
from sayable.text.quantities import any_of
from sayable.text.units import UNIT_NAMES
from sayable.text.words import has_letter_or_digit, located_words, split_words
from sayable.web.review_store import ReviewStore
from sayable.workers import map_on_cores

_NUMBERS_AND_PUNCTUATION = re.compile(rf"(?:\b\d\S*(?:\s+(?:{any_of(UNIT_NAMES)})\b)?|\W)+")
_SHOWN = 5


class _Entry(NamedTuple):
    confidence: float
    title: str
    product: str
    likeness: str
    """Equal for titles that differ only in case, punctuation, numbers and their units."""


class ReviewQueue:
    def __init__(self, titles: Sequence[str], shortener: Shortener, store: ReviewStore) -> None:
        self._shortener, self._store = shortener, store
        batches = batched(dict.fromkeys(titles), 2048)
        rated = map_on_cores(partial(_entries, shortener), batches, shortener.threads)
        self._entries = sorted(entry for entry in chain.from_iterable(rated) if entry.product)
        self._groups: defaultdict[str, list[_Entry]] = defaultdict(list)
        for entry in self._entries:
            self._groups[entry.likeness].append(entry)
        self._decided = store.decisions()

    def state(self) -> dict[str, Any]:
        """Return all that the page shows."""
        waiting = (group for group in map(self._undecided, self._groups.values()) if group)
        groups = list(islice(waiting, 1 + _SHOWN))
        left = [entry.confidence for entry in self._entries if entry.title not in self._decided]
        accepted = sum(map(bool, self._decided.values()))
        return {
            "current": self._card(groups[0]) if groups else None,
            "next": [group[0]._asdict() for group in groups[1:]],
            "accepted": accepted,
            "skipped": len(self._decided) - accepted,
            "left": len(left),
            "doubtful": sum(confidence < REVIEW_BELOW for confidence in left),
        }

    def decide(self, title: str, kept: Sequence[int] | None) -> None:
        """Keep these words of the title, and of each like it that has them. None skips them all."""
        group = self._undecided(self._groups.get(_likeness(title), []))
        if title not in (entry.title for entry in group):
            raise SayableError("that title is not waiting for review; reload the page")
        decisions: dict[str, str | None] = {entry.title: None for entry in group}
        if kept is not None:
            words = [word for place, word in enumerate(split_words(title)) if place in kept]
            if not any(has_letter_or_digit(word.text) for word in words):
                raise SayableError("keep at least one word, or skip the title")
            short_title = " ".join(self._shortener.spell(word.text) for word in words)
            keys = [word.key for word in words]
            decisions = {alike: short_title for alike in decisions if _has_in_order(alike, keys)}
        self._store.record(decisions)
        self._decided |= decisions

    def undo(self) -> None:
        self._store.undo()
        self._decided = self._store.decisions()

    def forget_skips(self) -> None:
        self._store.forget_skips()
        self._decided = self._store.decisions()

    def _undecided(self, group: Sequence[_Entry]) -> list[_Entry]:
        return [entry for entry in group if entry.title not in self._decided]

    def _card(self, group: Sequence[_Entry]) -> dict[str, Any]:
        first = group[0]
        spans = self._shortener.analyze(first.title).spans["product"]
        words = [
            {
                "text": word.text,
                "said": self._shortener.spell(word.text),
                "kept": any(start <= word.start < end for start, end in spans),
            }
            for word in located_words(first.title)
        ]
        alike = [entry.title for entry in group[1 : 1 + _SHOWN]]
        return {**first._asdict(), "words": words, "alike": alike, "alike_count": len(group) - 1}


def _entries(shortener: Shortener, titles: Sequence[str]) -> list[_Entry]:
    answers = shortener.answers(titles, Phrasing())
    return [
        _Entry(confidence, title, product, _likeness(title))
        for title, (product, confidence) in zip(titles, answers, strict=True)
    ]


def _likeness(title: str) -> str:
    return _NUMBERS_AND_PUNCTUATION.sub(" ", title.casefold()).strip() or title


def _has_in_order(title: str, keys: Sequence[str]) -> bool:
    remaining = (word.key for word in split_words(title))
    return all(key in remaining for key in keys)
