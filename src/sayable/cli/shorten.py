"""`sayable shorten`"""

import codecs
import io
import json
import os
import select
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import Any

from sayable import Analysis, SayableError, Shortener
from sayable.cli.options import (
    AddParser,
    add_command,
    add_model_options,
    add_phrasing_options,
    phrasing_from,
    shortener_from,
)
from sayable.parallel import collect_garbage_rarely
from sayable.phrasing.analysis import as_record
from sayable.shortener import short_titles
from sayable.text.limits import MAX_TITLE_CHARS, is_undecoded, title_fault

_BLOCK = 1 << 20
_COLOURS = {"product": "1;32", "brand": "34", "variant": "35", "size": "33", "count": "36"}


def add_commands(add_parser: AddParser) -> None:
    parser = add_command(add_parser, "shorten", run)
    parser.add_argument(
        "titles", nargs="*", metavar="TITLE", help="default: standard input's lines"
    )
    view = parser.add_mutually_exclusive_group()
    view.add_argument("--json", action="store_true", help="print each analysis as a line of JSON")
    view.add_argument("--explain", action="store_true", help="show each title coloured by role")
    parser.add_argument("--distinguish", action="store_true", help="tell apart items that clash")
    add_phrasing_options(parser)
    add_model_options(parser)


def run(options: Namespace) -> None:
    """Print a short title for each title."""
    collect_garbage_rarely()
    shortener, phrasing = shortener_from(options), phrasing_from(options)
    batches = _checked([options.titles], "title") if options.titles else _checked(_input(), "line")
    if options.distinguish:
        batches = iter([[title for batch in batches for title in batch]])
    for titles in batches:
        print(_lines(shortener, titles, phrasing, options), end="", flush=True)


def _lines(
    shortener: Shortener, titles: list[str], phrasing: dict[str, Any], options: Namespace
) -> str:
    analyses = list(shortener.analyze_many(titles)) if options.json or options.explain else []
    lines = short_titles(shortener, titles, phrasing, options.distinguish, analyses)
    if options.json:
        lines = [
            json.dumps(record, ensure_ascii=False)
            for record in map(as_record, analyses, lines, strict=True)
        ]
    elif options.explain:
        lines = list(map(_explained, titles, analyses, lines, strict=True))
    return "\n".join([*lines, ""])


def _explained(title: str, analysis: Analysis, short_title: str) -> str:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    shown = "".join(c if c.isprintable() else " " for c in title)  # no escape codes of the title's
    spans = ((span, role) for role in _COLOURS for span in analysis.spans[role])
    for (start, end), role in sorted(spans, reverse=True):
        text = shown[start:end]
        marked = f"\033[{_COLOURS[role]}m{text}\033[0m" if coloured else f"[{text}]({role})"
        shown = shown[:start] + marked + shown[end:]
    doubt = ", needs review" if analysis.needs_review else ""
    return f"{shown} -> {short_title} ({analysis.confidence:.0%} sure{doubt})"


def _input() -> Iterator[list[str]]:
    """Yield the lines that have arrived: a file's in large batches, a live pipe's at once."""
    utf8 = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
    decoder, rest = io.IncrementalNewlineDecoder(utf8, translate=True), ""
    while block := _read_waiting():
        *lines, rest = (rest + decoder.decode(block)).split("\n")
        yield lines
        if len(rest) > _BLOCK:
            break
    if rest := rest + decoder.decode(b"", final=True):
        yield rest.removesuffix("\n").split("\n")


def _read_waiting() -> bytes:
    """A pipe hands over too little at a time to fill every core, so take all that is ready."""
    descriptor = sys.stdin.fileno()
    data = block = os.read(descriptor, _BLOCK)
    while block and len(data) < _BLOCK and os.name == "posix" and not os.isatty(descriptor):
        if not select.select([descriptor], [], [], 0.001)[0]:
            break
        data += (block := os.read(descriptor, _BLOCK))
    return data


def _checked(batches: Iterator[list[str]] | Sequence[list[str]], unit: str) -> Iterator[list[str]]:
    """Let the titles before a bad one through, and then name it."""
    done = 0
    for titles in batches:
        for index, title in enumerate(titles):
            if is_undecoded(title) or "\0" in title:
                fault = "is not UTF-8 text; convert it, or give the file to `sayable catalog`"
            elif len(title) > MAX_TITLE_CHARS:
                fault = f"{title_fault(title)}, so cut it or leave it out"
            else:
                continue
            yield titles[:index]
            raise SayableError(f"{unit} {done + index + 1} {fault}")
        done += len(titles)
        yield titles
