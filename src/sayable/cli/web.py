"""`sayable serve` and `sayable review`"""

import sys
from argparse import Namespace
from pathlib import Path

from sayable.cli.options import (
    AddParser,
    add_command,
    add_model_options,
    add_reading_options,
    reading_from,
    shortener_from,
)
from sayable.errors import SayableError, needs_extra

_THIS_MACHINE = "127.0.0.1"


def add_commands(add_parser: AddParser) -> None:
    parser = add_command(add_parser, "serve", serve)
    parser.add_argument(
        "--host", default=_THIS_MACHINE, help="default: %(default)s, this machine only"
    )
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    add_model_options(parser)

    parser = add_command(add_parser, "review", review)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="any file that `sayable catalog` reads")
    add("--store", type=Path, help="where decisions are saved (default: FILE.review.sqlite)")
    add("--export", type=Path, metavar="PAIRS", help="write the accepted titles as CSV, and exit")
    add("--port", type=int, default=8001, help="default: %(default)s")
    add_reading_options(parser)
    add_model_options(parser)


def serve(options: Namespace) -> None:
    """Run the HTTP API and a page to try it on."""
    with needs_extra("serve", "`sayable serve`"):
        from sayable.web.server import run
        from sayable.web.service import create_app

    run(create_app(shortener_from(options)), options.host, options.port)


def review(options: Namespace) -> None:
    """Accept or correct a catalog's doubtful short titles on a local page."""
    from sayable.tables.pairs import read_titles
    from sayable.web.review_queue import ReviewQueue
    from sayable.web.review_store import ReviewStore

    store_path = options.store or Path(f"{options.file}.review.sqlite")
    if options.export:
        _export(store_path, options.export, options.file)
        return
    with needs_extra("serve", "`sayable review`"):
        from sayable.web.review import create_review_app
        from sayable.web.server import run

    titles = read_titles(options.file, reading_from(options))
    store = ReviewStore(store_path)
    queue = ReviewQueue(titles, shortener_from(options), store)
    print(f"decisions are saved in {store_path}", file=sys.stderr)
    run(create_review_app(options.file.name, queue, store), _THIS_MACHINE, options.port)


def _export(store_path: Path, pairs: Path, catalog: Path) -> None:
    from sayable.tables.destination import open_destination
    from sayable.web.review_store import ReviewStore

    if not store_path.is_file():
        raise SayableError(f"there are no decisions in {store_path}; review first, or give --store")
    if pairs.resolve() in (store_path.resolve(), catalog.resolve()):
        raise SayableError(f"the pairs would replace {pairs}; export them to a new file")
    with open_destination(pairs) as out:
        out.write(ReviewStore(store_path).as_pairs())
