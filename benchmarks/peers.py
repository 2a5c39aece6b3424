"""Quality and one-core speed beside the peers."""

import subprocess
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import batched
from statistics import median

import matplotlib.pyplot as plt
from onnxruntime.quantization import quantize_dynamic

from benchmarks.common import DOCS, SAYABLE, Bench, Rows, rate
from benchmarks.crf import CrfPeer
from sayable import Shortener
from sayable.evaluation.metrics import score
from sayable.model.folder import NETWORK, ModelFiles, read_folder
from sayable.text.words import split_words
from sayable.training.job import Job
from sayable.training.papers.baselines import train_transformer

_TRANSFORMERS = {
    "MiniLM-L6": ("sentence-transformers/all-MiniLM-L6-v2", 1000),
    "BERT-base": ("bert", 200),
}
_TIMED_TITLES, _ROUNDS = 100_000, 3


def measure(bench: Bench) -> Rows:
    test = bench.corpus.pairs("test.tsv")

    def row(name: str, shorten, speed: float) -> dict:
        if shorten is None:
            return {"system": name, "titles/s": speed, "F1": "not measured"}
        scores = score([pair.short_title for pair in test], shorten([pair.title for pair in test]))
        quality = {"F1": f"{scores.f1:.3f}", "exact": f"{scores.exact_match:.1%}"}
        return {"system": name, "titles/s": speed, **quality, "empty": scores.empty}

    crf, titles = CrfPeer(bench.corpus.labelled, bench.work / "crf"), bench.titles(_TIMED_TITLES)
    # The two take turns, and each round starts with empty caches.
    rounds = [
        (rate(Shortener(threads=1).shorten_many, titles), rate(crf.fastest, titles))
        for _ in range(_ROUNDS)
    ]
    ours, theirs = map(median, zip(*rounds, strict=True))
    rows = [row("sayable", Shortener().shorten_many, ours), row("CRFsuite", crf.best, theirs)]
    for name, (recipe, count) in _TRANSFORMERS.items():
        model, is_trained = _transformer(bench, name, recipe)
        shorten = Shortener(_in_int8(bench, model), threads=1).shorten_many
        speed = rate(partial(_in_even_batches, shorten), titles[:count])
        rows.append(row(f"{name}, int8", shorten if is_trained else None, speed))
    _draw(rows)
    return [{**row, "sayable is faster by": f"{ours / row['titles/s']:.1f}×"} for row in rows]


def _in_even_batches(shorten, titles: Sequence[str]) -> None:
    """Small batches of like titles spare a transformer most of its padding."""
    for batch in batched(
        sorted(titles, key=lambda title: (len(split_words(title)), len(title))), 8
    ):
        shorten(batch)


def _transformer(bench: Bench, name: str, recipe: str) -> tuple[ModelFiles, bool]:
    """Speed does not depend on the weights, so hours of training are only spent when asked for."""
    folder, data = bench.work / name, bench.corpus.folder
    if bench.train_peers and not folder.exists():
        options = ["--dev", data / "dev.tsv", "--recipe", recipe, "-o", folder]
        subprocess.run([*SAYABLE, "train", data / "train.tsv", *options], check=True)
    if folder.exists():
        return read_folder(folder), True
    few = bench.corpus.dev[:4]
    return train_transformer(recipe, Job(pairs=few, held_out=few, epochs=1)), False


def _in_int8(bench: Bench, model: ModelFiles) -> ModelFiles:
    (path := bench.work / "peer.onnx").write_bytes(model.files[NETWORK])
    quantize_dynamic(
        path, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
    )
    return replace(model, files={**model.files, NETWORK: path.read_bytes()})


def _draw(rows: Rows) -> None:
    figure, axes = plt.subplots(figsize=(6.4, 3.2), layout="constrained")
    for row in rows:
        speed, colour = row["titles/s"], "#0b7a4b" if row["system"] == "sayable" else "#646b73"
        if "exact" in row:
            axes.plot(speed, float(row["F1"]), "o", color=colour, markersize=9)
            axes.annotate(
                row["system"],
                (speed, float(row["F1"])),
                (0, 9),
                textcoords="offset points",
                ha="center",
                color=colour,
            )
        else:
            axes.axvline(speed, linestyle=":", color=colour)
            axes.text(speed * 1.1, 0.825, f"{row['system']}\n(speed only)", color=colour)
    axes.set(xscale="log", xlabel="titles a second, on one core", ylabel="F1", ylim=(0.82, 0.905))
    axes.margins(x=0.12)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "quality-and-speed.png", dpi=130)
