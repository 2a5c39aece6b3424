"""`sayable catalog`"""

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from sayable.cli.options import (
    AddParser,
    add_command,
    add_model_options,
    add_phrasing_options,
    add_reading_options,
    phrasing_from,
    reading_from,
    shortener_from,
)
from sayable.parallel import collect_garbage_rarely

if TYPE_CHECKING:
    from sayable.catalog.job import Summary


def add_commands(add_parser: AddParser) -> None:
    parser = add_command(add_parser, "catalog", run)
    add = parser.add_argument
    add("source", type=Path, metavar="IN", help="a table or feed, or - for standard input")
    add("-o", "--out", type=Path, required=True, help="the file to write, or - for standard output")
    add("--overwrite", action="store_true", help="replace short titles that are already there")
    add("--details", action="store_true", help="add brand, variant, size, count and confidence")
    add_reading_options(parser)
    add_phrasing_options(parser)
    add_model_options(parser)


def run(options: Namespace) -> None:
    """Write the same catalog file with its short titles filled in."""
    from tqdm import tqdm

    from sayable.catalog.job import fill_catalog

    collect_garbage_rarely()
    with tqdm(unit=" rows", unit_scale=True, disable=None, leave=False) as bar:
        summary = fill_catalog(
            options.source,
            options.out,
            shortener_from(options),
            phrasing=phrasing_from(options),
            reading=reading_from(options),
            details=options.details,
            overwrite=options.overwrite,
            on_rows=bar.update,
        )
    print(_report(summary), file=sys.stderr)


def _report(summary: Summary) -> str:
    layout, phrasing = summary.layout, summary.phrasing
    platform = f"{layout.platform.name} file, " if layout.platform.name else ""
    limit = f" --max-chars {phrasing.max_chars}" if phrasing.max_chars else ""
    lines = [
        f"{platform}{summary.description}: {layout.title!r} -> {layout.result!r}, "
        f"with --style {phrasing.style}{limit}",
        f"{summary.filled:,} filled, {summary.kept:,} kept, {summary.skipped:,} skipped, "
        f"{summary.doubtful:,} doubtful",
    ]
    for fault, places in summary.skipped_places.items():
        lines.append(f"  the title {fault}: {summary.place_name} {', '.join(map(str, places))}")
    if unlisted := summary.skipped - sum(map(len, summary.skipped_places.values())):
        lines.append(f"  and {unlisted:,} more")
    return "\n".join(lines)
