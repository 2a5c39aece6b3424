"""Splits a title into words.

A title is first cut at white space into chunks. A chunk's words do not depend on its neighbours,
which lets callers cache all their work per chunk.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from sayable.text.markup import blank_markup

JOINERS = frozenset({"and", "&", "with", "of", "for"})
"""Words that may stand inside a name, but never at either end."""

_FIRST_TO_LAST_WORD = re.compile(r"[^\W_](?:.*[^\W_])?%?")
_PLAIN_PUNCTUATION = str.maketrans("’‘ʼ´`‐‑", "'''''--")
_UNSPOKEN = "®™©℠\N{ZERO WIDTH SPACE}\N{REPLACEMENT CHARACTER}"

# These patterns read a chunk's kinds (see `_kind`), not its text.
_LETTER = r"(?:a\^*)"
_WORD = re.compile(
    rf"""(?: {_LETTER}{{1,2}} (?: &\^*(?=a) )          # M&M's, AT&T
           | (?: {_LETTER}\.(?=a\^*(?!\^|a)) )+        # U.S.A
           | \.(?<![a0^.]\.)(?=0) )?                   # .5
         [a0][a0^]*
         (?: (?: [-']\^* | (?<=0)[.,/:](?=0) | %- | &\^*(?=a\^*(?!\^|a)) ) [a0][a0^]* )*
         %?
       | (?: (?<=[a0^]) | ^ ) &(?=[a0^]|$)""",
    re.VERBOSE,
)


class Word(Struct, frozen=True, gc=False):
    """A word, or a run of punctuation that stands alone."""

    text: str
    """As written, less invisible characters."""
    key: str
    """Without case or accents: all that a model sees of the text."""
    before: str
    """The punctuation mark that touches its start, if any."""
    after: str
    start: int
    """Its offset in its chunk."""
    end: int


def split_chunks(title: str) -> list[str]:
    return blank_markup(title).split()


def split_words(title: str) -> list[Word]:
    return [word for chunk in split_chunks(title) for word in chunk_words(chunk)]


def located_words(title: str) -> list[Word]:
    """Like `split_words`, with offsets in the title."""
    return [
        replace(word, start=chunk.start() + word.start, end=chunk.start() + word.end)
        for chunk in re.finditer(r"\S+", blank_markup(title))
        for word in chunk_words(chunk[0])
    ]


def identity(title: str) -> str:
    """Return what stays the same when a title's case, spacing, accents or punctuation change."""
    return " ".join(word.key for word in split_words(title) if has_letter_or_digit(word.key))


def frequent_keys(titles: Iterable[list[Word]], at_least: int) -> list[str]:
    """Return the most frequent first."""
    counts = Counter(word.key for title in titles for word in title)
    return [key for key, count in counts.most_common() if count >= at_least]


def has_letter_or_digit(text: str) -> bool:
    return text.isalnum() or any(map(str.isalnum, text))


def tidy(text: str) -> str:
    """Return text with single spaces, and only its `visible` characters."""
    return " ".join(visible(" ".join(text.split())).split())


def trim(text: str) -> str:
    """Return a name without markup, doubled spaces, or punctuation at its ends."""
    found = _FIRST_TO_LAST_WORD.search(tidy(blank_markup(text)))
    return found[0] if found else ""


def chunk_words(chunk: str) -> list[Word]:
    if chunk.isascii() and chunk.isalnum():
        return [Word(chunk, chunk.lower(), "", "", 0, len(chunk))]
    kinds = chunk.translate(_KINDS)
    if words := [_word(chunk, kinds, *match.span()) for match in _WORD.finditer(kinds)]:
        return words
    start, end = len(kinds) - len(kinds.lstrip(" ^")), len(kinds.rstrip(" "))
    return [_word(chunk, kinds, start, end)] if start < end else []


def _word(chunk: str, kinds: str, start: int, end: int) -> Word:
    text = visible(chunk[start:end])
    before = kinds[:start].rstrip(" ^")[-1:].strip("a0") if start else ""
    after = kinds[end:].lstrip(" ^")[:1].strip("a0") if end < len(kinds) else ""
    return Word(text, fold(text), before, after, start, end)


def fold(text: str) -> str:
    """Remove case and accents."""
    if text.isascii():
        return text.lower().replace("`", "'")
    # Upper case comes first so that letters such as ß and ı meet their capitals' lower case.
    letters = unicodedata.normalize("NFKD", text.translate(_PLAIN_PUNCTUATION).casefold().upper())
    return "".join(c for c in letters.casefold() if not unicodedata.combining(c) and c != " ")


def visible(text: str) -> str:
    """Compose accents, and drop control characters and signs that nobody says."""
    if text.isascii() and text.isprintable():
        return text
    shown = (c for c in text if c.isprintable() and c not in _UNSPOKEN)
    return unicodedata.normalize("NFC", "".join(shown))


def _kind(character: str) -> str:
    """Return "a" for a letter, "0" for a digit, "^" for a mark that joins the letter before it,
    " " for a gap, and a plain form for punctuation."""
    plain = unicodedata.normalize("NFD", character)[0].translate(_PLAIN_PUNCTUATION)
    category = unicodedata.category(plain)
    if plain in _UNSPOKEN or category in ("Cc", "Cs", "Co", "Cn"):
        return " "
    # Korean vowels and finals are marks here, so that a syllable counts once in NFC and in NFD.
    if category[0] == "M" or category == "Cf" or "\u1160" <= plain <= "\u11ff":
        return "^"
    if plain.isalnum():
        return "a" if plain.isalpha() else "0"
    if plain.isascii() and plain != "^":
        return plain
    return {"Pd": "|", "Ps": "(", "Pe": ")", "Pi": '"', "Pf": '"'}.get(category, "*")


class _Kinds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        return _rare_kind(chr(code))


_rare_kind = lru_cache(maxsize=8192)(_kind)
_KINDS = _Kinds({code: _kind(chr(code)) for code in range(128)})
