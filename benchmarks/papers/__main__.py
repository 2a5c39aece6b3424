"""Measures the runs and speeds that are still missing, and then writes docs/paper-results.md."""

import argparse
import json
import logging
from pathlib import Path

from benchmarks.common import DOCS, Bench
from benchmarks.papers.page import page
from benchmarks.papers.pictures import draw
from benchmarks.papers.runs import COMPARED, RUNS, Laboratory
from sayable import SayableError
from sayable.training.bundled.corpus import Corpus

_RESULTS = Path(__file__).with_name("results.json")
_SPEEDS = Path(__file__).with_name("speeds.json")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder with train.tsv, dev.tsv, test.tsv and the rest")
    add("--only", nargs="*", choices=RUNS, metavar="RUN", help="as the page names them")
    add("--work", type=Path, default=Path("work/papers"), help="default: %(default)s")
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("sayable").setLevel(logging.INFO)

    laboratory = Laboratory(Bench(Corpus(options.data), options.work))
    for name in RUNS if options.only is None else options.only:
        if name in _read(_RESULTS):
            continue
        try:
            result = laboratory.measure(RUNS[name])
        except SayableError as error:  # such as weights that cannot be downloaded
            print(f"{name} is not measured: {error}")
            continue
        _write(_RESULTS, {**_read(_RESULTS), name: result})
        print(f"{name}: F1 {result['f1']:.4f}", flush=True)
    results = _read(_RESULTS)
    if options.only is None and not _SPEEDS.exists():  # together and last, so that they compare
        measured = [run.recipe for run in COMPARED if run.name in results]
        _write(_SPEEDS, {recipe: laboratory.speed(recipe) for recipe in measured})
    text = page(results, _read(_SPEEDS), laboratory.bench.corpus, draw(results, laboratory))
    (DOCS / "paper-results.md").write_text(text, encoding="utf-8")


def _read(path: Path) -> dict:
    """Read afresh each time, since another process may be measuring other runs."""
    return json.loads(path.read_text()) if path.exists() else {}


def _write(path: Path, figures: dict) -> None:
    path.write_text(json.dumps(figures, indent=1) + "\n")


main()
