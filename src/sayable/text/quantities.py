"""Finds sizes ("13 gallon", "4-6 lbs", '54" x 78"') and counts ("80 count", "pack of 6")."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from msgspec import Struct

from sayable.text.units import CASED, UNIT_NAMES, Measure
from sayable.text.words import tidy


def any_of(names: Iterable[str]) -> str:
    """Return a pattern for the longest of these names that matches, tried by first letter."""
    ordered = sorted(names, key=lambda name: (name[0], -len(name)))
    branches = (
        re.escape(first) + "(?:" + "|".join(re.escape(name[1:]) for name in group) + ")"
        for first, group in groupby(ordered, key=lambda name: name[0])
    )
    return "|".join(branches).replace(r"\ ", r"\s+")


NUMBER = r"(?:\d{1,3}[ -]\d{1,2}/\d{1,2}|\d{1,7}(?:[.,/]\d{1,4}){0,2}[½¼¾]?|\.\d{1,4}|[½¼¾])"
_DIGIT = re.compile(r"[\d½¼¾]")
_GAP = r"[\s\N{SOFT HYPHEN}]*+"
_LENGTH = r"""(?:inch(?:es)?|in\.?|ft\.?|feet|[cm]?m|''|["'”″’′])"""
_QUANTITY = re.compile(
    rf"""(?<![\w.$£€])(?<!\d[,/])
    (?: (?=[\d.½¼¾])
        (?: (?: {NUMBER} (?:{_GAP}-?{_LENGTH})? {_GAP}[x×]{_GAP} ){{1,2}}
          | {NUMBER} (?:{_GAP}[-–]{_GAP}|\s+to\s+) )?
        {NUMBER} {_GAP} -?
        (?: (?P<unit>{any_of(UNIT_NAMES)}) | (?:/|per\s+)(?:pack|pk|box|case|carton) ) (?!\w)
      | (?:pack|case|box|set)\s+of\s+\d{{1,5}} (?!\w|[.,]\d) )""",
    re.IGNORECASE | re.VERBOSE,
)
# "2 in 1" holds no inches, "w/" no watts, and "5G" is a network.
_LOOKS_LIKE_A_QUANTITY = re.compile(
    r"""[2-9]\d?[ -]?in[ -]?(?:1|one)(?![\w./]) | \d+\s*w/
      | (?:[2-5]|2\.4)G[ /]+(?:lte|wi-?fi|wireless|(?:smart|cell\ ?)?phone|router|unlocked|mobile)
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Quantity(Struct, gc=False):
    measure: Measure
    text: str
    start: int
    end: int


def size_and_count(
    text: str, taken: Sequence[tuple[int, int]]
) -> tuple[Quantity | None, Quantity | None]:
    """Choose among the quantities that overlap no stretch that is `taken`."""
    size = count = None
    for quantity in find_quantities(text):
        for start, end in taken:
            if start < quantity.end and quantity.start < end:
                break
        else:
            if quantity.measure is Measure.COUNT:
                count = count or quantity
            elif size is None or quantity.measure < size.measure:
                size = quantity
    return size, count


def find_quantities(text: str) -> list[Quantity]:
    """Search a title whose markup is blanked."""
    if not (digit := _DIGIT.search(text)):
        return []
    # Most of a title comes before its first number, and the full pattern is slow to pass over it.
    first = digit.start()
    reach = len("pack  of  ") if "of" in text[:first][-7:].lower() else len(".")
    return [
        Quantity(*_measure_and_text(found[0], found["unit"] or ""), *found.span())
        for found in _QUANTITY.finditer(text, max(first - reach, 0))
        if not _LOOKS_LIKE_A_QUANTITY.match(text, found.start())
    ]


@lru_cache(maxsize=8192)
def _measure_and_text(quantity: str, unit: str) -> tuple[Measure, str]:
    name, written = " ".join(unit.lower().split()), quantity.lower()
    if name in CASED:
        written = written[: -len(unit)] + unit
    return UNIT_NAMES[name].measure if name in UNIT_NAMES else Measure.COUNT, tidy(written)
