"""The bundled model's scores, and what adapting it gains and costs."""

import time
from statistics import fmean

from benchmarks.common import Bench, Rows
from sayable import Shortener
from sayable.evaluation.report import evaluate
from sayable.training.examples import hold_out
from sayable.training.job import Job
from sayable.training.systems import train

_FOLDS = 5


def measure(bench: Bench) -> Rows:
    rows = []
    for name in ("test.tsv", "wdc-pave.tsv"):
        report = evaluate(Shortener(), bench.corpus.pairs(name))
        rows.append(
            {
                "set": name,
                "F1": f"{report.scores.f1:.3f}",
                "exact": f"{report.scores.exact_match:.1%}",
                **{f"{role} F1": f"{f1:.3f}" for role, f1 in report.role_f1.items()},
                "exact, surer half": f"{report.exact_match_of_surer_half:.1%}",
                "calibration error": f"{report.calibration_error:.3f}",
            }
        )
    return rows


def measure_adaptation(bench: Bench) -> Rows:
    """Cross-validate on wdc-pave.tsv. Of the pairs given, some are held out, as `train` does."""
    pairs, test = bench.corpus.pairs("wdc-pave.tsv"), bench.corpus.pairs("test.tsv")
    rows = []
    for size in (0, 50, 100, 200, 400):
        runs = []
        for fold in range(_FOLDS):
            given = [pair for index, pair in enumerate(pairs) if index % _FOLDS != fold][:size]
            started = time.perf_counter()
            shortener = Shortener(_adapted(given) if given else None)
            taken = time.perf_counter() - started
            own, general = evaluate(shortener, pairs[fold::_FOLDS]), evaluate(shortener, test)
            roles = general.role_f1
            runs.append((own.scores.f1, general.scores.f1, roles["brand"], roles["variant"], taken))
        *scores, taken = map(fmean, zip(*runs, strict=True))
        names = ("wdc-pave F1", "test F1", "test brand F1", "test variant F1")
        figures = {name: f"{f1:.3f}" for name, f1 in zip(names, scores, strict=True)}
        rows.append({"pairs": size, **figures, "seconds": round(taken)})
    return rows


def _adapted(pairs):
    learned, held_out = hold_out(pairs, seed=0)
    return train(None, Job(pairs=learned, held_out=held_out))
