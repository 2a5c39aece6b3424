"""`sayable train` and `sayable pretrain`"""

import logging
import shutil
import sys
import zlib
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sayable import Shortener
from sayable.cli.options import AddParser, add_command, add_reading_options, positive, reading_from
from sayable.errors import needs_extra
from sayable.model.folder import ModelFiles, read_folder
from sayable.training.recipes import RECIPES, TRANSFORMERS

if TYPE_CHECKING:
    from sayable.tables.pairs import Pair


def add_commands(add_parser: AddParser) -> None:
    parser = add_command(add_parser, "train", train)
    add = parser.add_argument
    add("data", type=Path, metavar="PAIRS", help="a table with title and short_title columns")
    names = ", ".join([*RECIPES, *TRANSFORMERS])
    add("--recipe", metavar="NAME", help=f"{names}, or a Hugging Face model's name or folder")
    add("--from", dest="start", type=Path, metavar="DIR", help="go on from this model folder")
    add("--unlabelled", type=Path, metavar="FILE", help="plain titles to learn from too")
    add(
        "--queries",
        type=Path,
        metavar="FILE",
        help="searches, one a line, or with a tab and a count",
    )
    add("--synthetic", action="store_true", help="add pairs made from --unlabelled and --queries")
    add(
        "--kept-weight",
        type=_share,
        metavar="W",
        help="kept words' weight in the loss (default: 0.65; the papers' is 0.9)",
    )
    _add_common_options(parser, "pairs to judge on (default: some of PAIRS are held out)")

    parser = add_command(add_parser, "pretrain", pretrain)
    parser.add_argument("data", type=Path, metavar="TITLES", help="any file that `catalog` reads")
    _add_common_options(parser, "titles on which to report the accuracy of each epoch")


def _add_common_options(parser: ArgumentParser, dev_help: str) -> None:
    add = parser.add_argument
    add("-o", "--out", type=Path, required=True, metavar="DIR", help="the model folder to write")
    add("--overwrite", action="store_true", help="replace a model that is already in DIR")
    add("--dev", type=Path, metavar="FILE", help=dev_help)
    add("--vectors", type=Path, metavar="FILE", help="word vectors, as word2vec or GloVe text")
    add("--epochs", type=positive, metavar="N", help="default: the recipe's own")
    add("--seed", type=_seed, default=0, help="default: %(default)s")
    add("--device", help="a PyTorch device (default: cuda if there is one, else cpu)")
    add_reading_options(parser)


def train(options: Namespace) -> None:
    """Adapt the bundled model to your pairs, or train one of the papers' systems."""
    from sayable.tables.pairs import read_pairs, read_queries, read_titles

    with _training(options) as common:
        from sayable.training import systems
        from sayable.training.examples import hold_out
        from sayable.training.job import Job
        from sayable.training.saving import save

        pairs = read_pairs(options.data, reading_from(options))
        if options.dev:
            held_out = read_pairs(options.dev, at_least=1)
        else:
            pairs, held_out = hold_out(pairs, options.seed)
        job = Job(
            pairs=pairs,
            held_out=held_out,
            unlabelled=read_titles(options.unlabelled) if options.unlabelled else (),
            queries=read_queries(options.queries) if options.queries else {},
            start=read_folder(options.start) if options.start else None,
            synthetic=options.synthetic,
            kept_weight=options.kept_weight,
            **common,
        )
        model = systems.train(options.recipe, job)
        save(model, options.out)
    print(f"wrote {options.out}; on {len(held_out):,} held-out pairs:")
    if model.settings.recipe != "adapted":
        _print_scores("scores", model, held_out)
    elif _print_scores("before", job.start, held_out) >= _print_scores("after", model, held_out):
        print("The new model is no better than the one it came from. Keep that one, or add pairs.")


def pretrain(options: Namespace) -> None:
    """Pre-train cb3sa on plain titles, to spot replaced words."""
    from sayable.tables.pairs import Pair, read_titles

    with _training(options) as common:
        from sayable.training.job import Job
        from sayable.training.papers import systems
        from sayable.training.saving import save

        titles = read_titles(options.data, reading_from(options))
        held_out = [Pair(title, "") for title in read_titles(options.dev)] if options.dev else []
        save(systems.pretrain(Job(unlabelled=titles, held_out=held_out, **common)), options.out)
    print(f"wrote {options.out}; go on with `sayable train PAIRS --from {options.out} -o DIR`")


@contextmanager
def _training(options: Namespace) -> Iterator[dict[str, Any]]:
    """Check what can be checked at once, and keep checkpoints until the run has succeeded."""
    log = logging.getLogger("sayable")
    log.setLevel(logging.INFO)
    log.handlers = [logging.StreamHandler(sys.stderr)]
    with needs_extra("train", "training"):
        from sayable.training.job import choose_device
        from sayable.training.saving import check_destination

        check_destination(options.out, options.overwrite)
        out = options.out.resolve()
        work = out.with_name(f".{out.name}.checkpoints-{_fingerprint(options):08x}")
        given = {name: getattr(options, name) for name in ("vectors", "epochs", "seed")}
        yield {**given, "device": choose_device(options.device), "work": work}
    shutil.rmtree(work, ignore_errors=True)


def _fingerprint(options: Namespace) -> int:
    """Only the same command on the same files may go on from a checkpoint."""
    given = {k: v for k, v in vars(options).items() if k not in ("run", "out", "overwrite")}
    paths = [path for path in given.values() if isinstance(path, Path) and path.exists()]
    stamps = [(path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return zlib.crc32(repr((given, stamps)).encode())


def _print_scores(label: str, model: ModelFiles | None, pairs: Sequence[Pair]) -> float:
    from sayable.evaluation.report import evaluate

    scores = evaluate(Shortener(model), pairs).scores
    print(f"  {label:<6}  F1 {scores.f1:.3f}  exact match {scores.exact_match:.1%}")
    return scores.f1


def _share(text: str) -> float:
    if not 0 < float(text) < 1:
        raise ArgumentTypeError(f"{text} is not between 0 and 1")
    return float(text)


def _seed(text: str) -> int:
    return 0 if text == "0" else positive(text) % 2**32
