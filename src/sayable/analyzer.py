"""Turns what a model says of each word into the text of each role."""

from bisect import bisect
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from operator import itemgetter

from msgspec import Struct

from sayable.model.confidence import calibrated, raw_log_odds
from sayable.model.folder import ModelFiles
from sayable.model.lexicon import Lexicon
from sayable.model.reader import offsets_in
from sayable.model.roles import ByTag, find_brand, find_head, find_variant
from sayable.model.tagger import Tagger, Tagging
from sayable.model.tags import BRAND
from sayable.phrasing.analysis import REVIEW_BELOW, Analysis, Span
from sayable.phrasing.spelling import spell
from sayable.phrasing.style import ROLES_OF_STYLE, Parts, Phrasing, add_brand
from sayable.text.markup import blank_markup
from sayable.text.quantities import size_and_count
from sayable.text.words import JOINERS, identity, split_words, tidy

_MOST_CONFIDENCE_IN_FOREIGN_TEXT = 0.25
_ALL_ROLES = ROLES_OF_STYLE["detailed"]


class _Roles(Struct, gc=False):
    texts: Parts
    places: dict[str, list[int]]
    """The words of each role that the model finds."""
    offsets: list[Span]
    quantities: dict[str, tuple[Span, ...]]


class Analyzer:
    def __init__(self, model: ModelFiles, overrides: Mapping[str, str]) -> None:
        """`overrides` maps a title's `identity` to its product."""
        self.tag = Tagger(model).tag
        self._lexicon = Lexicon.of(model)
        self.spell = lru_cache(20_000)(partial(spell, usual=self._lexicon.usual_spelling))
        slope, offset = model.settings.calibration
        self._calibration = float(slope), float(offset)
        self._overrides = overrides

    def phrase(self, phrasing: Phrasing, title: str, tagging: Tagging, brand: str = "") -> str:
        """Say what the title's analysis would, but find only the roles that are said."""
        if phrasing.style == "short":
            product = self._override(title) or self._text(tagging, tagging.kept)
            if phrasing.output == "text" and phrasing.fits(product):
                return product
        parts = self._roles(title, tagging, tagging.by_tag(), ROLES_OF_STYLE[phrasing.style]).texts
        if brand and "brand" in parts:
            add_brand(parts, brand)
        return phrasing.say(parts)

    def analysis(self, title: str, tagging: Tagging) -> Analysis:
        by_tag = tagging.by_tag()
        roles = self._roles(title, tagging, by_tag, _ALL_ROLES)
        spans = {role: _stretches(words, roles.offsets) for role, words in roles.places.items()}
        confidence = self.confidence(title, tagging, by_tag)
        return Analysis(
            **roles.texts,
            spans=spans | roles.quantities,
            confidence=confidence,
            needs_review=confidence < REVIEW_BELOW,
        )

    def confidence(self, title: str, tagging: Tagging, by_tag: ByTag) -> float:
        if self._override(title):
            return 1.0
        if not tagging.kept:
            return 0.0
        confidence = calibrated(raw_log_odds(by_tag, tagging.kept), self._calibration)
        if not self._lexicon.reads_as_english(tagging.tokens, tagging.kept, by_tag[BRAND]):
            confidence *= _MOST_CONFIDENCE_IN_FOREIGN_TEXT
        return round(confidence, 4)

    def _roles(
        self, title: str, tagging: Tagging, by_tag: ByTag, wanted: Collection[str]
    ) -> _Roles:
        """Each role takes its words from those that the roles before it have left."""
        tokens, override = tagging.tokens, self._override(title)
        kept = _places_of(override, tagging) if override else tagging.kept
        head = find_head(by_tag, tokens, kept)
        texts = {"product": self._text(tagging, kept), "head": self._text(tagging, head)}
        if override:
            words = override.split()
            same = (word for word in words if word.lower() == texts["head"].lower())
            texts = {"product": override, "head": next(same, words[-1])}
        places = {"product": kept, "head": head}
        if not wanted:
            return _Roles(texts, places, [], {})

        text = blank_markup(title)
        offsets = offsets_in(text, tokens)
        brand = places["brand"] = find_brand(by_tag, tokens, kept)
        texts["brand"] = tidy(" ".join([text[a:b] for a, b in _stretches(brand, offsets)]))
        quantities: dict[str, tuple[Span, ...]] = {}
        if "variant" in wanted:
            taken = kept + brand
            size, count = size_and_count(text, [offsets[place] for place in taken])
            for role, found in (("size", size), ("count", count)):
                texts[role] = found.text if found else ""
                quantities[role] = ((found.start, found.end),) if found else ()
                if found:
                    taken += _overlapping(offsets, found.start, found.end)
            places["variant"] = find_variant(by_tag, tokens, taken)
            texts["variant"] = self._text(tagging, places["variant"])
        return _Roles(texts, places, offsets, quantities)

    def _override(self, title: str) -> str | None:
        return self._overrides.get(identity(title)) if self._overrides else None

    def _text(self, tagging: Tagging, places: Iterable[int]) -> str:
        tokens = tagging.tokens
        return " ".join([self.spell(tokens[place].text) for place in places])


def _places_of(product: str, tagging: Tagging) -> list[int]:
    """Find an override's words in the title, as far as they are there."""
    places: dict[str, int] = {}
    for place in [*tagging.kept, *range(len(tagging.tokens))]:
        places.setdefault(tagging.tokens[place].key, place)
    keys = {word.key for word in split_words(product)} - JOINERS
    return sorted(places[key] for key in keys & places.keys())


def _overlapping(offsets: Sequence[Span], start: int, end: int) -> range:
    first = bisect(offsets, start, key=itemgetter(1))
    return range(first, bisect(offsets, (end,), first))


def _stretches(places: Sequence[int], offsets: Sequence[Span]) -> tuple[Span, ...]:
    """Merge the offsets of neighbouring words."""
    spans: list[Span] = []
    previous = -2
    for place in places:
        if place == previous + 1:
            spans[-1] = spans[-1][0], offsets[place][1]
        else:
            spans.append(offsets[place])
        previous = place
    return tuple(spans)
