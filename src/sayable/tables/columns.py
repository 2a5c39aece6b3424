"""Recognises a header, the platform that it comes from, and its title column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sayable.errors import SayableError

ROWS_SEARCHED_FOR_HEADER = 100
PREFIX = "short_title_"
"""Goes before a new column's name where the file has one of that name already."""

_LIKELY_TITLES = {
    *("title", "name", "longtitle", "gtitle"),
    *("productname", "producttitle", "itemname", "itemtitle"),
}
_POSSIBLE_TITLES = {"product", "item", "titles", "products", "listingtitle", "displayname"}
_BRANDS = ("brand", "vendor", "brandname", "brands", "gbrand")


class Platform(NamedTuple):
    name: str
    title: str
    result: str = "short_title"
    is_feed: bool = False
    """A shop's feed wants brand, variant and product within a length, not two words."""
    marks: tuple[tuple[str, ...], ...] = ()
    """Besides its title, its header has one column from each of these groups."""


PLAIN = Platform("", "")
GOOGLE = Platform(
    "Google or Meta",
    "title",
    is_feed=True,
    marks=(("id",), ("link", "imagelink", "availability", "googleproductcategory")),
)
_PLATFORMS = (
    Platform(
        "Shopify",
        "title",
        "Short title (product.metafields.custom.short_title)",
        is_feed=True,
        marks=(("handle", "urlhandle"),),
    ),
    Platform("Magento", "name", marks=(("sku",), ("storeviewcode", "attributesetcode"))),
    Platform(
        "WooCommerce",
        "name",
        "Meta: short_title",
        is_feed=True,
        marks=(
            ("id", "sku", "type"),
            ("published", "regularprice", "isfeatured", "visibilityincatalog", "taxstatus"),
        ),
    ),
    Platform("Amazon", "itemname", marks=(("itemsku", "sellersku", "feedproducttype", "asin1"),)),
    GOOGLE,
)


@dataclass(frozen=True)
class Layout:
    header: Sequence[str]
    title: str
    platform: Platform = PLAIN

    def find(self, *names: str) -> str | None:
        """Return the header's spelling of the first of these columns that it has."""
        columns = {plain_name(column): column for column in reversed(self.header)}
        return next((columns[key] for key in map(plain_name, names) if key in columns), None)

    def spare(self, column: str, is_in_row: bool) -> str:
        """Where rows need not be alike, one may have a field of its own that the first rows lacked.
        A new column of that name must not replace it."""
        is_new = column not in self.header and column != self.result
        return PREFIX + column if is_in_row and is_new else column

    @property
    def brand(self) -> str:
        return self.find(*_BRANDS) or _BRANDS[0]

    @cached_property
    def result(self) -> str:
        # Shopify knows a metafield by the key in brackets, whatever label stands before it.
        _, bracket, key = self.platform.result.partition("(")
        labelled = (column for column in self.header if bracket and f"({key}" in column.lower())
        return next(labelled, None) or self.find(self.platform.result) or self.platform.result

    def index(self, column: str | None) -> int | None:
        return self.header.index(column) if column in self.header else None


def plain_name(column: str) -> str:
    return re.sub(r"[\W_]", "", column.casefold())


def find_header(rows: Sequence[Sequence[str]], column: str | None) -> int | None:
    """Return the index of the header among a file's first rows, if one names a title."""
    likely = {plain_name(column)} if column else _LIKELY_TITLES
    wanted = likely if column else likely | _POSSIBLE_TITLES
    ranks, widest_above = {}, 0
    # A heading or a product may say "Name" too, but the header has the most cells that are words.
    for index, row in enumerate(rows):
        names = [name for name in map(plain_name, row) if name]
        width, is_likely = (
            sum(not name[0].isdigit() for name in names),
            not likely.isdisjoint(names),
        )
        stands_out = width > widest_above or (is_likely and width == len(names))
        if stands_out and not wanted.isdisjoint(names):
            ranks[index] = width, is_likely
        widest_above = max(widest_above, width)
    best = max(ranks, key=ranks.__getitem__, default=None)
    # Amazon puts a row of labels for people above its row of field names.
    if best is not None and best + 1 < len(rows) and "item_name" in rows[best + 1]:
        return best + 1
    return best


def read_layout(header: Sequence[str], column: str | None) -> Layout:
    keys = list(map(plain_name, header))
    platform = next(
        (
            platform
            for platform in _PLATFORMS
            if platform.title in keys and all(set(group) & set(keys) for group in platform.marks)
        ),
        PLAIN,
    )
    if column and column in header:
        return Layout(header, column, platform)
    if column or platform is not PLAIN:
        choices = [{plain_name(column or platform.title)}]
    else:
        choices = [_LIKELY_TITLES, _POSSIBLE_TITLES]
    for wanted in choices:
        found = [name for name, key in zip(header, keys, strict=True) if key in wanted]
        if len(found) > 1:
            raise SayableError(f"titles could be in {_listed(found)}; choose one with --column")
        if found:
            return Layout(header, found[0], platform)
    raise no_title_column(header, column)


def no_title_column(header: Sequence[str], column: str | None) -> SayableError:
    wanted = f"column {column!r}" if column else "title column"
    seen = f"among {_listed(header)}" if any(header) else "because there is no header"
    return SayableError(f"found no {wanted} {seen}; name the titles' column with --column")


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:30] if name)
