"""The units that titles use, and how to say them."""

from enum import IntEnum
from typing import NamedTuple


class Measure(IntEnum):
    """What a unit measures. Where a title has several sizes, the lowest measure is its size."""

    AMOUNT = 0
    LENGTH = 1
    STRENGTH = 2
    COUNT = 3


class Unit(NamedTuple):
    measure: Measure
    one: str
    many: str
    short: str = ""
    """Abbreviations, separated by commas. Capitals mark those that keep the title's case."""


def _units(measure: Measure, *rows: str) -> list[Unit]:
    return [Unit(measure, *row.split("|")) for row in rows]


UNITS = [
    *_units(
        Measure.AMOUNT,
        "fluid ounce|fluid ounces|fl oz,fl. oz,fl.oz,fl-oz,floz,fz,fluid oz,fl ounce",
        "ounce|ounces|oz,ozs",
        "pound|pounds|lb,lbs",
        "gram|grams|g,gm,gms,gr",
        "kilogram|kilograms|kg,kgs",
        "gallon|gallons|gal",
        "quart|quarts|qt,qts",
        "pint|pints|pt",
        "liter|liters|L,lt,ltr,ltrs",
        "litre|litres",
        "milliliter|milliliters|ml",
        "millilitre|millilitres",
        "centiliter|centiliters|cl",
        "cubic foot|cubic feet|cu ft,cu. ft,cu.ft",
        "megabyte|megabytes|MB",
        "gigabyte|gigabytes|GB",
        "terabyte|terabytes|TB",
    ),
    *_units(
        Measure.LENGTH,
        "square foot|square feet|sq ft,sq. ft,sq.ft",
        "inch|inches|in,\",'',”,″",
        "foot|feet|ft,',’,′",
        "yard|yards|yd,yds",
        "millimeter|millimeters|mm",
        "centimeter|centimeters|cm",
        "meter|meters|m,mtr",
        "metre|metres",
    ),
    *_units(
        Measure.STRENGTH,
        "milligram|milligrams|mg",
        "microgram|micrograms|mcg",
        "international unit|international units|IU",
        "watt|watts|W",
        "volt|volts|V",
        "milliamp hour|milliamp hours|MAH",
    ),
    *_units(
        Measure.COUNT,
        "count|count|ct,cnt",
        "pack|pack|pk,pck,pks",
        "piece|pieces|pc,pcs",
        "each|each|ea",
        "dozen|dozen|doz",
        "box|boxes",
        "pouch|pouches",
        *(
            f"{thing}|{thing}s"
            for thing in (
                *("bag", "bar", "bottle", "can", "caplet", "capsule", "pack", "packet", "pair"),
                *("pod", "roll", "sachet", "sheet", "softgel", "stick", "tablet", "wipe"),
            )
        ),
    ),
]

ABBREVIATIONS = {name.lower(): unit for unit in UNITS for name in unit.short.split(",") if name}
UNIT_NAMES = {name: unit for unit in UNITS for name in (unit.one, unit.many)} | ABBREVIATIONS
CASED = {name.lower() for unit in UNITS for name in unit.short.split(",") if name.isupper()}
