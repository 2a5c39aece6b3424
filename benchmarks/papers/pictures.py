"""The papers' figures, drawn from the runs that are measured."""

from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib.pyplot as plt
from sklearn.manifold import TSNE

from benchmarks.common import DOCS
from benchmarks.papers import runs
from benchmarks.papers.page import texts_of
from sayable.training.papers.skip_gram import read_vectors

_MAPPED_WORDS = 250


def draw(results: dict[str, dict], laboratory: runs.Laboratory) -> dict[str, str]:
    """Return each picture's file by its heading."""
    drawn = {}

    @contextmanager
    def picture(heading: str, name: str, size=(7.4, 3.6), **labels: str) -> Iterator[plt.Axes]:
        figure, axes = plt.subplots(figsize=size, layout="constrained")
        axes.set(**labels)
        yield axes
        if axes.get_legend_handles_labels()[0]:
            figure.legend(frameon=False, loc="outside right upper", fontsize=8)
        if axes.has_data():
            figure.savefig(DOCS / name, dpi=100)
            drawn[heading] = name

    with picture(
        "Fewer labels", "low-resource.png", xlabel="% of labels", ylabel="F1", xscale="log"
    ) as axes:
        for recipe in runs.CURVES:
            names = {percent: runs.Run(recipe, percent).name for percent in runs.PERCENTS}
            if curve := {p: results[name] for p, name in names.items() if name in results}:
                axes.plot(list(curve), [r["f1"] for r in curve.values()], "o-", label=recipe)
                low, high = zip(*(r["f1_interval"] for r in curve.values()), strict=True)
                axes.fill_between(list(curve), low, high, alpha=0.15)
        axes.set_xticks(runs.PERCENTS, map(str, runs.PERCENTS))

    with picture(
        "Loss by epoch", "losses.png", xlabel="epoch", ylabel="loss per word", yscale="log"
    ) as axes:
        axes.set_prop_cycle(color=plt.colormaps["tab20"].colors)  # the usual ten are too few
        for name, result in results.items():
            if "," not in name:
                losses = result["loss_by_epoch"]
                axes.plot(range(1, len(losses) + 1), losses, label=name)

    with picture("Lengths", "lengths.png", xlabel="words", ylabel="share") as axes:
        for name, texts in texts_of(laboratory.bench.corpus).items():
            lengths = [len(text.split()) for text in texts]
            axes.hist(
                lengths, range(1, 32), density=True, histtype="step", align="left", label=name
            )

    with picture("Word vectors, by t-SNE", "word-vectors.png", size=(10, 8)) as axes:
        vectors = read_vectors(laboratory.vectors("3-bilstm"), wanted=())
        words = [word for word in vectors.index_to_key if word.isalpha()][:_MAPPED_WORDS]
        points = TSNE(metric="cosine", random_state=0).fit_transform(vectors[words])
        axes.scatter(*points.T, s=4)
        axes.set_axis_off()
        for word, point in zip(words, points, strict=True):
            axes.annotate(word, point, fontsize=7)
    return drawn
