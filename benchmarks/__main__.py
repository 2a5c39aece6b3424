"""Measures quality and speed, and prints the docs' tables. Run it on an idle machine."""

import argparse
import logging
from importlib import import_module
from pathlib import Path

from benchmarks.common import Bench, markdown
from sayable.training.bundled.corpus import Corpus

PARTS = {
    "peers": ("peers", "measure"),
    "quality": ("quality", "measure"),
    "adaptation": ("quality", "measure_adaptation"),
    "library": ("interfaces", "measure"),
    "command": ("interfaces", "measure_command"),
    "catalogs": ("catalogs", "measure"),
    "spark": ("catalogs", "measure_spark"),
    "service": ("service", "measure"),
}
TRAINING_PARTS = {
    "few-labels": ("recipe", "measure_few_labels"),
    "unseen-shops": ("recipe", "measure_unseen_shops"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder with train.tsv, test.tsv and unlabelled.tsv.gz")
    add("--only", nargs="+", choices=PARTS | TRAINING_PARTS, default=list(PARTS))
    add("--work", type=Path, default=Path("work/benchmarks"), help="default: %(default)s")
    add("--train-peers", action="store_true", help="train the transformers, to score them too")
    options = parser.parse_args()
    if not (options.data / "test.tsv").is_file():
        parser.error(f"{options.data} has no test.tsv; name the project's data folder")
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("sayable.training.bundled").setLevel(logging.INFO)
    options.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(Corpus(options.data), options.work.resolve(), options.train_peers)
    for part in options.only:
        module, function = (PARTS | TRAINING_PARTS)[part]
        rows = getattr(import_module(f"benchmarks.{module}"), function)(bench)
        print(f"## {part}\n\n{markdown(rows)}", flush=True)


main()
