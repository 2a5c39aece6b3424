"""Writes out units and symbols, so that a speech engine need not guess."""

import re
from functools import lru_cache

from sayable.text.quantities import NUMBER, any_of
from sayable.text.units import ABBREVIATIONS, UNITS, Measure

_ABBREVIATED = re.compile(
    rf"(?<![^\W_x])({NUMBER})(\s*-?)({any_of(ABBREVIATIONS)})(?![^\W_x]|x[a-z])\.?", re.IGNORECASE
)
_ONE_OR_LESS = re.compile(r"1|1\.0+|\d/\d+|[½¼¾]")
_FRACTIONS = {"1/2": "a half", "1/3": "a third", "1/4": "a quarter", "3/4": "three quarters"}
_FRACTIONS |= {"½": "a half", "¼": "a quarter", "¾": "three quarters"}
_FRACTION = re.compile(
    rf"(?:(?<![\d/])(\d+)[ -]|(?<![\d/])|(\d+)(?=[½¼¾]))({'|'.join(_FRACTIONS)})\b"
)
_AMOUNTS = "|".join(unit.one for unit in UNITS if unit.measure is Measure.AMOUNT)
_AROUND_NUMBERS = [
    (re.compile(r"(?<=\d),(?=\d{1,2}(?!\d))"), "."),
    (re.compile(r"(?<=\d)\s*[-–]\s*(?=\d+(?![\d/]))"), " to "),
    # Two numbers before one unit of weight or volume are a multipack, not two sides.
    (re.compile(rf"(?<=\d)\s*[x×]\s*(?=[\d.]+ ?(?:{_AMOUNTS}))", re.IGNORECASE), " times "),
    (re.compile(r"(?:(?<=[\d½¼¾])\s*|\s+)[x×]\s*(?=[\d.])", re.IGNORECASE), " by "),
    (re.compile(r"/(?=[a-z])"), " per "),
    (re.compile(r"\bpk\b"), "pack"),
    (re.compile(r"(?<=\d)-?(?=[a-z]{3})"), " "),
    (re.compile(r"(?<!\d)\.(?=\d)"), "0."),
]
_SYMBOLS = {
    "%": " percent ",
    "&": " and ",
    "+": " plus ",
    "@": " at ",
    "#": " number ",
    "°": " degrees ",
    "×": " by ",
}
_SYMBOL = re.compile("|".join(map(re.escape, _SYMBOLS)))


def speak(role: str, text: str) -> str:
    if role in ("size", "count"):
        return _speak_quantity(text)
    if text.replace(" ", "").isalpha():
        return text
    if role == "brand":  # "3M" and "7-Up" are not quantities
        return _speak_symbols(text)
    return _speak_symbols(_ABBREVIATED.sub(_speak_certain_unit, text))


def _speak_symbols(name: str) -> str:
    return " ".join(_SYMBOL.sub(lambda sign: _SYMBOLS[sign[0]], name).split()).replace(" -", " ")


@lru_cache(maxsize=8192)
def _speak_quantity(quantity: str) -> str:
    spoken = _FRACTION.sub(_speak_fraction, _ABBREVIATED.sub(_speak_unit, quantity))
    for pattern, words in _AROUND_NUMBERS:
        spoken = pattern.sub(words, spoken)
    return _speak_symbols(spoken)


def _speak_unit(match: re.Match[str]) -> str:
    number, gap, name = match.groups()
    unit = ABBREVIATIONS.get(" ".join(name.lower().split()))
    if unit is None:  # a letter such as "ſ" matches "s" when case is ignored
        return match[0]
    return f"{number} {unit.one if '-' in gap or _ONE_OR_LESS.fullmatch(number) else unit.many} "


def _speak_certain_unit(match: re.Match[str]) -> str:
    """Among product words, "4G" and "2 in 1" are more likely than grams and inches."""
    return match[0] if len(match[3]) == 1 or match[3].lower() == "in" else _speak_unit(match)


def _speak_fraction(match: re.Match[str]) -> str:
    whole = match[1] or match[2]
    fraction = _FRACTIONS[match[3]]
    return f"{whole} and {fraction}" if whole else fraction.removeprefix("a ")
