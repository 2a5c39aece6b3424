"""Trains and scores each run that results.json lacks, and then writes docs/paper-results.md."""

import argparse
import json
import logging
from pathlib import Path

from benchmarks.common import DOCS, Bench
from benchmarks.papers.page import page
from benchmarks.papers.pictures import draw
from benchmarks.papers.runs import RUNS, Laboratory
from sayable import SayableError
from sayable.training.bundled.corpus import Corpus

_RESULTS = Path(__file__).with_name("results.json")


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
        if name in _results():
            continue
        try:
            result = laboratory.measure(RUNS[name])
        except SayableError as error:  # such as weights that cannot be downloaded
            print(f"{name} is not measured: {error}")
            continue
        _RESULTS.write_text(json.dumps({**_results(), name: result}, indent=1) + "\n")
        print(f"{name}: F1 {result['f1']:.4f}", flush=True)
    results = _results()
    text = page(results, laboratory.bench.corpus, draw(results, laboratory))
    (DOCS / "paper-results.md").write_text(text, encoding="utf-8")


def _results() -> dict[str, dict]:
    """Read afresh each time, since another process may be measuring other runs."""
    return json.loads(_RESULTS.read_text()) if _RESULTS.exists() else {}


main()
