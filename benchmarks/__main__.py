"""Measures quality and speed, and prints the docs' tables. Run it on an idle machine."""

import argparse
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


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder with train.tsv, test.tsv and unlabelled.tsv.gz")
    add("--only", nargs="+", choices=PARTS, default=list(PARTS))
    add("--work", type=Path, default=Path("work/benchmarks"), help="default: %(default)s")
    add("--train-peers", action="store_true", help="train the transformers, to score them too")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(Corpus(options.data), options.work.resolve(), options.train_peers)
    for part in options.only:
        module, function = PARTS[part]
        rows = getattr(import_module(f"benchmarks.{module}"), function)(bench)
        print(f"## {part}\n\n{markdown(rows)}", flush=True)


main()
