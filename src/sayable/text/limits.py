"""What counts as a title."""

import re
from collections.abc import Iterable, Iterator

from sayable.errors import SayableError

MAX_TITLE_CHARS = 2000
MAX_TITLES_PER_REQUEST = 10_000

_UNDECODED = re.compile("[\udc80-\udcff]")


def title_fault(title: object) -> str | None:
    """Say why a value cannot be shortened, if it cannot."""
    if not isinstance(title, str):
        return f"must be a string, not {type(title).__name__}"
    if len(title) > MAX_TITLE_CHARS:
        return f"has {len(title):,} characters; the limit is {MAX_TITLE_CHARS:,}"
    return None


def check_title(title: str, which: str = "the title") -> str:
    if fault := title_fault(title):
        raise SayableError(f"{which} {fault}")
    return title


def checked_titles(titles: Iterable[str]) -> Iterator[str]:
    if isinstance(titles, str | bytes) or not isinstance(titles, Iterable):
        raise SayableError(f"titles must be an iterable of strings, not {type(titles).__name__}")
    return (
        check_title(title, f"the title at index {index}") if title_fault(title) else title
        for index, title in enumerate(titles)
    )


def is_undecoded(text: str) -> bool:
    """Tell whether text read with "surrogateescape" had bytes that its encoding does not."""
    return not text.isascii() and bool(_UNDECODED.search(text))
