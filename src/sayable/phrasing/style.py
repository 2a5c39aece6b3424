"""Puts a title's roles together as one phrase, within the limits asked for."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

from sayable.errors import SayableError
from sayable.phrasing.speech import speak
from sayable.text.words import JOINERS, identity, trim

Style = Literal["short", "branded", "detailed"]
Output = Literal["text", "speech", "ssml"]

type Parts = dict[str, str]
"""Text by role."""

ROLES_OF_STYLE = {
    "short": (),
    "branded": ("brand",),
    "detailed": ("brand", "variant", "size", "count"),
}
_CHOICES = {"style": get_args(Style), "output": get_args(Output)}
_LEAST_USEFUL_FIRST = ("count", "size", "other", "variant", "brand")


@dataclass(frozen=True)
class Phrasing:
    style: Style = "short"
    max_words: int | None = None
    max_chars: int | None = None
    output: Output = "text"

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise SayableError(f"{name} is {value!r}; choose from {', '.join(choices)}")
        check_positive("max_words", self.max_words)
        check_positive("max_chars", self.max_chars)

    def say(self, parts: Parts) -> str:
        """Return the fullest phrase that fits. `parts` has at least a product and its head."""
        if self.fits(phrase := self._join(parts)):
            return phrase
        for shorter in _ever_shorter(parts):
            if self.fits(phrase := self._join(shorter)):
                return phrase
        # Spoken, one word can be several ("2 percent"); as written it may still fit.
        return parts["head"][: self.max_chars]

    def fits(self, phrase: str) -> bool:
        return (self.max_chars is None or len(phrase) <= self.max_chars) and (
            self.max_words is None or phrase.count(" ") < self.max_words
        )

    def _join(self, parts: Parts) -> str:
        if self.output != "text":
            parts = {role: speak(role, text) for role, text in parts.items() if text}
        name = " ".join(filter(None, map(parts.get, ("brand", "other", "variant", "product"))))
        phrase = ", ".join(filter(None, (name, parts.get("size"), parts.get("count"))))
        return html.escape(phrase, quote=False) if self.output == "ssml" else phrase


def check_positive(name: str, value: object) -> None:
    if value is not None and (isinstance(value, bool) or not isinstance(value, int) or value < 1):
        raise SayableError(f"{name} is {value!r}; give a whole number of 1 or more")


def add_brand(parts: Parts, brand: str) -> None:
    """Take the brand from a catalog's own column, unless the title has one or is named by it."""
    if parts["brand"] or not parts["product"]:
        return
    brand, name = _brand_and_identity(brand)
    if brand and name not in f" {identity(parts['product'])} ":
        parts["brand"] = brand
        if name in f" {identity(parts.get('variant', ''))} ":
            parts["variant"] = ""


@lru_cache(maxsize=4096)
def _brand_and_identity(cell: str) -> tuple[str, str]:
    return trim(cell), f" {identity(cell)} "


def _ever_shorter(whole: Parts) -> Iterator[Parts]:
    parts = dict(whole)
    for role in _LEAST_USEFUL_FIRST:
        if parts.pop(role, ""):
            yield parts
    for words in _towards_head(parts["product"].split(), parts["head"]):
        yield {"product": " ".join(words)}


def _towards_head(words: Sequence[str], head: str) -> Iterator[Sequence[str]]:
    """Drop what follows the head all at once ("in tomato sauce"), then words from the front."""
    end = max((place + 1 for place, word in enumerate(words) if word == head), default=len(words))
    for start in range(end):
        if words[start] not in JOINERS or start == end - 1:
            yield words[start:end]
