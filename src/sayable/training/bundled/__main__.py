"""Makes the bundled model: `python -m sayable.training.bundled DATA`."""

import argparse
import logging
from pathlib import Path

from sayable.errors import SayableError
from sayable.model.folder import BUNDLED
from sayable.parallel import collect_garbage_rarely
from sayable.training.bundled.corpus import Corpus
from sayable.training.bundled.plan import Plan
from sayable.training.bundled.recipe import make_model
from sayable.training.job import choose_device
from sayable.training.saving import check_destination, save


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m sayable.training.bundled", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder with train.tsv, dev.tsv and unlabelled.tsv.gz")
    add("-o", "--out", type=Path, default=BUNDLED, help="default: the package's own model folder")
    add("--overwrite", action="store_true", help="replace the model that is there")
    add(
        "--work", type=Path, default=Path("work/bundled"), help="checkpoints (default: %(default)s)"
    )
    add("--labels", type=int, help="use only the first so many labelled titles")
    add("--device", help="a PyTorch device (default: cuda if there is one, else cpu)")
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("sayable").setLevel(logging.INFO)
    collect_garbage_rarely()
    try:
        check_destination(options.out, options.overwrite)
        plan = Plan(device=choose_device(options.device))
        work = options.work / f"labels-{options.labels or 'all'}"
        model = make_model(Corpus(options.data, options.labels), plan, work)
    except SayableError as error:
        parser.exit(1, f"{error}\n")
    save(model, options.out)
    print(f"wrote {options.out}; on dev.tsv: {model.settings.metrics['held_out']}")


main()
