"""Takes HTML out of a title without moving any other character, so offsets stay true."""

import html
import re

# A soft hyphen takes the room that an entity leaves. Like every invisible mark, words drop it.
_FILLER = "\N{SOFT HYPHEN}"

_ENTITY = re.compile(
    r"&(?:amp;)*(#\d{1,7}(?!\d);?|#x[\da-f]{1,6};|[a-z][a-z\d]{1,30};|(?:amp|nbsp|quot)\b)",
    re.IGNORECASE | re.ASCII,
)
# Shops also put plain words in angle brackets, so a tag needs a known name, a slash or an "=".
_TAG_NAMES = (
    "a|abbr|b|big|blockquote|body|br|center|cite|code|del|div|em|font|h[1-6]|hr|html|i|img|ins|li"
    "|mark|nobr|o:p|ol|p|pre|q|s|script|small|span|strike|strong|style|sub|sup|table|tbody|td|th"
    "|tr|tt|u|ul|wbr"
)
_TAG = re.compile(
    rf"""<(?: (?:{_TAG_NAMES}) [\s/{_FILLER}]*
            | /[a-z][^<>]*
            | [a-z][^\s<>]*\s[^<>=]*=[^<>]*
            | ![^<>]* )>""",
    re.IGNORECASE | re.VERBOSE,
)
# Bullets, stars and emoji before the first word would hide that it is the first: often the brand.
_ORNAMENT = re.compile(r"\W*\s")


def blank_markup(title: str) -> str:
    """Return text of the same length, with entities decoded and tags and ornaments as spaces."""
    if "&" in title:
        title = _ENTITY.sub(_decode, title)
    if "<" in title:
        title = _TAG.sub(lambda tag: " " * len(tag[0]), title)
    if not title[:1].isalnum() and (ornament := _ORNAMENT.match(title)):
        title = title[ornament.end() :].rjust(len(title))
    return title


def _decode(entity: re.Match[str]) -> str:
    name = entity[1]
    if name.isupper():  # entity names are case-sensitive, but all-capitals feeds ignore that
        name = name.lower()
    for spelling in (name, name.lower()):
        decoded = html.unescape(f"&{spelling}")
        if len(decoded) <= 2 < len(spelling):
            return decoded.rjust(len(entity[0]), _FILLER)
    return entity[0]
