"""Tells apart the items of a basket that would get the same name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from sayable.phrasing.analysis import Analysis, phrase
from sayable.phrasing.speech import speak
from sayable.phrasing.style import Phrasing
from sayable.text.words import JOINERS, fold, has_letter_or_digit, split_words

_ROLES = ("variant", "brand", "size", "count")
_FEWEST_ROLES_FIRST = [roles for size in range(1, 5) for roles in combinations(_ROLES, size)]


class _Item(NamedTuple):
    analysis: Analysis
    words: list[tuple[str, str]]
    """The key and the spelling of each of the title's words."""
    sounds: dict[str, str]
    """Each role as it is heard, so that "52oz" and "52 ounces" do not tell items apart."""


def tell_apart(
    titles: Sequence[str],
    analyses: Sequence[Analysis],
    phrasing: Phrasing,
    spell: Callable[[str], str],
) -> list[str]:
    items: dict[tuple[str, ...], _Item] = {}
    identities = []
    for title, analysis in zip(titles, analyses, strict=True):
        words = [(w.key, spell(w.text)) for w in split_words(title) if has_letter_or_digit(w.key)]
        identities.append(tuple(key for key, _ in words))
        sounds = {role: _sound(role, getattr(analysis, role)) for role in _ROLES}
        items.setdefault(identities[-1], _Item(analysis, words, sounds))

    names = {key: phrase(item.analysis, phrasing) for key, item in items.items()}
    groups = defaultdict(list)
    for key in sorted(items):  # sorted, so that the basket's order does not matter
        groups[fold(names[key])].append(key)
    taken = {name for name, keys in groups.items() if len(keys) == 1}
    for keys in groups.values():
        if len(keys) > 1:
            clash = _Clash([items[key] for key in keys])
            for place, key in enumerate(keys):
                free = (name for name in clash.names(place, phrasing) if fold(name) not in taken)
                names[key] = next(free, names[key])
                taken.add(fold(names[key]))
    return [names[key] for key in identities]


def _sound(role: str, text: str) -> str:
    spoken = speak(role, text).split()
    return " ".join(
        fold(word).removesuffix("s") for word in spoken if word not in ("count", "pack", "of")
    )


class _Clash:
    """Items that share a name."""

    def __init__(self, items: Sequence[_Item]) -> None:
        self._items = items
        self._sharing = Counter(
            _heard(item, roles) for item in items for roles in _FEWEST_ROLES_FIRST
        )
        self._holders: defaultdict[str, set[int]] = defaultdict(set)
        for place, item in enumerate(items):
            for key, _ in item.words:
                self._holders[key].add(place)

    def names(self, place: int, phrasing: Phrasing) -> Iterator[str]:
        """Yield names for one item, the least that separates it first."""
        item = self._items[place]
        for roles in _FEWEST_ROLES_FIRST:
            if all(item.sounds[role] for role in roles) and self._sharing[_heard(item, roles)] == 1:
                yield phrase(item.analysis, phrasing, roles)
        said = {word.key for word in split_words(phrase(item.analysis, phrasing))}
        spare = {key: text for key, text in item.words if key not in said}
        for keys in (self._rarest(place, list(spare)), spare):
            other = " ".join(text for key, text in spare.items() if key in keys)
            yield phrase(item.analysis, phrasing, other=other)
        # The same words in another order: only the whole title differs.
        whole = " ".join(text for _, text in item.words)
        yield phrase(replace(item.analysis, product=whole), phrasing)

    def _rarest(self, place: int, keys: Sequence[str]) -> set[str]:
        """Choose few words that no other item has all of, or as near to that as there are."""
        chosen, alike = set(), None
        for key in sorted(keys, key=lambda key: (key in JOINERS, len(self._holders[key]))):
            fewer = self._holders[key] if alike is None else alike & self._holders[key]
            if len(fewer) < len(alike or self._items):
                chosen.add(key)
                alike = fewer
            if alike == {place}:
                break
        return chosen


def _heard(item: _Item, roles: Sequence[str]) -> tuple[tuple[str, str], ...]:
    return tuple((role, item.sounds[role]) for role in roles)
