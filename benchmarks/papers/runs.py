"""Every training run behind the papers' tables, and how one is measured."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.common import Bench, rate
from sayable import Shortener
from sayable.evaluation.metrics import rouge1, score
from sayable.model.folder import ModelFiles, read_folder
from sayable.training.job import Job, choose_device
from sayable.training.papers.skip_gram import train_skip_gram
from sayable.training.papers.systems import pretrain, split
from sayable.training.recipes import RECIPES, TRANSFORMERS
from sayable.training.saving import save
from sayable.training.systems import train

PLAIN_TITLES = 256_000
PERCENTS = (1, 5, 10, 20, 50, 100)
CURVES = ("cb3sa", "cb3sa+pt", "bert")
SAMPLES = (
    "Great Value Strawberry Nonfat Greek Yogurt, 6 oz, 4 ct",
    "Del Monte Fresh Cut Cut Green Beans & Potatoes With Ham Style Flavor, 29 Oz",
    "huy fong foods chili garlic sauce , 18 oz",
)


@dataclass(frozen=True)
class Run:
    recipe: str
    percent: int = 100
    kept_weight: float | None = None
    synthetic: bool = False

    @property
    def name(self) -> str:
        notes = [
            f"{self.percent}% of labels" * (self.percent < 100),
            f"kept weight {self.kept_weight}" * bool(self.kept_weight),
            "synthetic pairs" * self.synthetic,
        ]
        return ", ".join([self.recipe, *filter(None, notes)])


SECOND_PAPER = [Run(name) for name in RECIPES if name.startswith("3-")]
ABLATIONS = [Run(name) for name in RECIPES if name.startswith("cb3sa")]
BASELINES = [Run(name) for name in TRANSFORMERS]
COMPARED = [Run("cb3sa+pt"), *BASELINES]
WEIGHTS = [
    Run(name, kept_weight=weight)
    for name in ("3-bilstm", "cb3sa", "cb3sa+pt")
    for weight in (None, 0.9)
]
SYNTHETIC = [Run("3-bilstm", percent, synthetic=s) for percent in (5, 100) for s in (False, True)]
LOW_RESOURCE = [Run(name, percent) for name in CURVES for percent in PERCENTS]
RUNS = {
    run.name: run
    for run in (*SECOND_PAPER, *SYNTHETIC, *WEIGHTS, *ABLATIONS, *BASELINES, *LOW_RESOURCE)
}


@dataclass
class Laboratory:
    bench: Bench

    def measure(self, run: Run) -> dict:
        model = self._kept(run.name, lambda job: train(run.recipe, self._job(run, job)))
        test = self.bench.corpus.pairs("test.tsv")
        shortener = Shortener(model, threads=1)
        right = [pair.short_title for pair in test]
        given = shortener.shorten_many(pair.title for pair in test)
        f1 = np.array([rouge1(*pair)[2] for pair in zip(right, given, strict=True)])
        resampled = np.random.default_rng(0).choice(f1, (1000, len(f1))).mean(axis=1)
        return {
            **asdict(score(right, given)),
            "f1_interval": np.percentile(resampled, (2.5, 97.5)).tolist(),
            "dev_f1": model.settings.metrics["held_out"]["f1"],
            "parameters": model.settings.metrics["parameters"],
            "loss_by_epoch": model.settings.metrics["loss_by_epoch"],
            "samples": shortener.shorten_many(SAMPLES),
        }

    def speed(self, recipe: str) -> float:
        """Return one thread's titles a second. The weights do not matter, so it trains briefly."""
        corpus = self.bench.corpus
        model = train(recipe, Job(pairs=corpus.train[:500], held_out=corpus.dev[:50], epochs=1))
        titles = [pair.title for pair in corpus.pairs("test.tsv")]
        return rate(Shortener(model, threads=1).shorten_many, titles)

    @cached_property
    def plain(self) -> list[str]:
        return self.bench.titles(PLAIN_TITLES)

    def vectors(self, recipe: str) -> Path:
        """Train the word vectors once for all the runs of a paper."""
        path = self.bench.work / f"{RECIPES[recipe].splitter}.vectors"
        if not path.exists():
            titles = [*self.plain, *(pair.title for pair in self.bench.corpus.train)]
            model = train_skip_gram([split(title, RECIPES[recipe]) for title in titles], seed=0)
            path.parent.mkdir(parents=True, exist_ok=True)
            model.wv.save_word2vec_format(unfinished := path.with_suffix(".partial"))
            unfinished.replace(path)
        return path

    def _job(self, run: Run, job: Job) -> Job:
        corpus = self.bench.corpus
        pairs = corpus.train[: len(corpus.train) * run.percent // 100]
        job = replace(job, pairs=pairs, held_out=corpus.dev)
        if run.recipe not in RECIPES:
            return job
        if RECIPES[run.recipe].pretrained:
            start = self._kept(
                "pretrained", lambda new: pretrain(replace(new, unlabelled=self.plain))
            )
            job = replace(job, start=start)
        return replace(
            job,
            unlabelled=self.plain,
            vectors=self.vectors(run.recipe),
            queries=dict.fromkeys(corpus.lines("queries.txt")),
            kept_weight=run.kept_weight,
            synthetic=run.synthetic,
        )

    def _kept(self, name: str, make) -> ModelFiles:
        folder = self.bench.work / name
        if not folder.exists():
            work = self.bench.work / "checkpoints" / name
            save(make(Job(device=choose_device(None), work=work)), folder)
        return read_folder(folder)
