"""Writes product words in lower case, except those that people write otherwise."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from sayable.text.words import Word

_CAMEL_CASE = re.compile(r"[a-z]?[A-Z]?[a-z]+[A-Z][a-z]+")
_CODE = re.compile(r"[B-DF-HJ-NP-TV-XZ]{2,5}|[A-Z]+\d[A-Z\d]*")
_USUAL_SHARE = 0.7


def spell(word: str, usual: Mapping[str, str]) -> str:
    """`usual` maps a lower-case word to its usual spelling, and is asked about each part too."""
    lower = word.lower()
    if lower in usual:
        return usual[lower]
    if "&" in word:
        return " and ".join(spell(part, usual) for part in word.split("&")).strip()
    if "-" in word:
        return "-".join(spell(p, usual) if len(p) > 1 else p.lower() for p in word.split("-"))
    return word if _CAMEL_CASE.fullmatch(word) or _CODE.fullmatch(word) else lower


def learn_spellings(titles: Iterable[Sequence[Word]], at_least: int = 3) -> list[str]:
    """Return the usual spellings that `spell` could not guess, such as "HDMI" and "iPhone"."""
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for title in titles:
        # Where all words are capitals, or only the first has one, case says nothing.
        if sum(word.text.istitle() and len(word.text) > 1 for word in title[1:]) >= len(title) / 3:
            for word in title:
                forms[word.text.lower()][_without_title_case(word.text)] += 1
    usual: dict[str, str] = {}
    for lower, counts in sorted(forms.items(), key=lambda entry: len(entry[0])):
        form, count = counts.most_common(1)[0]
        if count < at_least or ("&" in lower and form == lower):
            continue
        if count < _USUAL_SHARE * counts.total():
            form = lower
        if any(spell(written, usual) != form for written in (lower, lower.upper())):
            usual[lower] = form
    return list(usual.values())


def _without_title_case(word: str) -> str:
    """Lower the capitals that any word gets in a title: "T-Shirt", but not "USB-C" or "D3"."""
    parts = word.split("-")
    plain = [len(part) > 1 and part[0].isalpha() and part[1:].islower() for part in parts]
    lowered = [
        part.lower() if is_plain or (len(part) == 1 and any(plain)) else part
        for part, is_plain in zip(parts, plain, strict=True)
    ]
    return "-".join(lowered)
