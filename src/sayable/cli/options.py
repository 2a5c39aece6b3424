"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from sayable.phrasing.style import Output, Style
from sayable.shortener import Shortener

if TYPE_CHECKING:
    from sayable.tables.table import ReadOptions

type AddParser = Callable[..., ArgumentParser]


def add_command(
    add_parser: AddParser, name: str, run: Callable[[Namespace], None]
) -> ArgumentParser:
    """Describe the command with its function's docstring."""
    parser = add_parser(name, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    return parser


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def add_model_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--model", type=Path, metavar="DIR", help="a model folder (default: the bundled model)")
    add("--threads", type=positive, metavar="N", help="cores to use (default: all)")
    add("--overrides", type=Path, metavar="PAIRS", help="titles whose answers are fixed")


def shortener_from(options: Namespace) -> Shortener:
    return Shortener(options.model, options.threads, options.overrides)


def add_phrasing_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("phrasing").add_argument
    add("--style", choices=get_args(Style), help="add the brand, or all details (default: short)")
    add("--max-words", type=positive, metavar="N", help="at most this many words")
    add("--max-chars", type=positive, metavar="N", help="at most this many characters")
    add("--output-as", choices=get_args(Output), help="speech writes out units (default: text)")


def phrasing_from(options: Namespace) -> dict[str, Any]:
    """Return only the options that were given."""
    given = {name: getattr(options, name) for name in ("style", "max_words", "max_chars")}
    return {name: value for name, value in {**given, "output": options.output_as}.items() if value}


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading").add_argument
    add("--column", metavar="NAME", help="the titles' column (default: found by its name)")
    add("--encoding", metavar="NAME", help="the text's encoding (default: detected)")
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the first with titles)")
    add(
        "--format",
        choices=("csv", "lines", "json", "xml"),
        help="how to read text: csv has a header and any separator, lines has one title a line",
    )


def reading_from(options: Namespace) -> ReadOptions:
    from sayable.tables.table import ReadOptions

    return ReadOptions(
        column=options.column, encoding=options.encoding, format=options.format, sheet=options.sheet
    )
