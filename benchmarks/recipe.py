"""The bundled recipe with less to learn from: few labels, or some shops left out."""

import gzip
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from benchmarks.common import Bench, Rows
from sayable import Shortener
from sayable.evaluation.metrics import score
from sayable.tables.pairs import Pair
from sayable.training.bundled.corpus import Corpus
from sayable.training.bundled.plan import Plan
from sayable.training.bundled.recipe import make_model
from sayable.training.job import choose_device

# A tenth of the whole recipe's time: no BERT, one teacher for each title, and fewer remixes.
_SHORT = {"ensemble_share": 0, "remixes_per_title": 0.2, "graduate_epochs": 1, "student_epochs": 2}
_MINI = replace(Plan().advisers[0], share=0.14)
_UNSEEN = {"amazon-india", "amazon-office", "bigbasket", "ebay", "uhtt", "walmart-sports"}


def measure_few_labels(bench: Bench) -> Rows:
    corpus = Corpus(bench.corpus.folder, labels=1600)
    shortener = _trained(corpus, bench.work / "few-labels", advisers=(_MINI,))
    return [{"labels": len(corpus.train), "F1": _f1(shortener, corpus.pairs("test.tsv"))}]


def measure_unseen_shops(bench: Bench) -> Rows:
    """The other shops' row shows how much of the loss is due to the shorter training."""
    data = _copy(bench.corpus, bench.work / "unseen-data", lambda shop: shop not in _UNSEEN)
    blind = _trained(Corpus(data), bench.work / "unseen-shops", advisers=(), recurrent_teachers=1)
    test = [line.split("\t") for line in bench.corpus.lines("test.tsv")[1:]]
    rows = []
    for name, is_unseen in (("left out", True), ("the others", False)):
        pairs = [Pair(*row[:5]) for row in test if (row[-1] in _UNSEEN) == is_unseen]
        scores = {"bundled model": _f1(Shortener(), pairs), "trained without": _f1(blind, pairs)}
        rows.append({"shops": name, "titles": len(pairs), **scores})
    return rows


def _trained(corpus: Corpus, work: Path, **settings) -> Shortener:
    plan = Plan(device=choose_device(None), **_SHORT, **settings)
    return Shortener(make_model(corpus, plan, work))


def _f1(shortener: Shortener, pairs: list[Pair]) -> str:
    given = shortener.shorten_many(pair.title for pair in pairs)
    return f"{score([pair.short_title for pair in pairs], given).f1:.3f}"


def _copy(corpus: Corpus, folder: Path, keeps_shop: Callable[[str], bool]) -> Path:
    """A table's last column is its shop. The searches and product types have none."""
    folder.mkdir(exist_ok=True)
    for name in ("train.tsv", "dev.tsv", "unlabelled.tsv.gz", "queries.txt", "product-types.txt"):
        lines = (line for line in corpus.lines(name) if keeps_shop(line.rpartition("\t")[2]))
        data = "\n".join(lines).encode()
        (folder / name).write_bytes(gzip.compress(data, 1) if name.endswith(".gz") else data)
    return folder
