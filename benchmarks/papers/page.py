"""Writes the results beside the papers' own figures."""

from statistics import median

import numpy as np

from benchmarks.common import markdown
from benchmarks.papers import runs
from sayable.training.bundled.corpus import Corpus

# F1 and exact match, from the first paper's tables 3 and 4.
_FIRST = {
    "cb3sa": "0.8465, 62.2%",
    "cb3sa+pt": "0.8558, 63.8%",
    "cb3sa-charcnn": "0.8414, 60.1%",
    "cb3sa-blstm1": "0.8455, 62.4%",
    "cb3sa-sa": "0.8417, 60.2%",
    "cb3sa-sa+nwsa7": "0.8458, 62.4%",
    "cb3sa-sa+mhsa8": "0.8420, 59.7%",
    "bert": "0.8803, 69.2%",
    "distilbert": "0.8707, 67.2%",
    "roberta": "0.7644, 58.2%",
    "xlnet": "0.8582, 74.3%",
    "electra": "0.8689, 66.5%",
}
# Precision, recall, F1 and empty outputs, from the second paper's table 3.
_SECOND = {
    "3-lstm": "0.831, 0.849, 0.816, 43",
    "3-bilstm": "0.883, 0.876, 0.862, 25",
    "3-bilstm+sa": "0.878, 0.882, 0.862, 23",
    "3-bilstm+sa+crf": "0.869, 0.872, 0.852, 8",
    "3-bilstm+sa+kn": "–, –, 0.835, 23",
    "bert": "0.797, 0.780, 0.750, –",
    "gpt1": "0.730, 0.656, 0.656, –",
    "xlnet": "0.690, 0.655, 0.640, –",
}
_COLUMNS = {
    "F1": lambda r: "{:.3f} ({:.3f}–{:.3f})".format(r["f1"], *r["f1_interval"]),
    "exact": lambda r: f"{r['exact_match']:.1%}",
    "precision": lambda r: f"{r['precision']:.3f}",
    "recall": lambda r: f"{r['recall']:.3f}",
    "empty": lambda r: r["empty"],
    "dev F1": lambda r: f"{r['dev_f1']:.3f}",
    "parameters": lambda r: f"{r['parameters'] / 1e6:.1f}M",
    "titles/s": lambda r: r["speed"],
}
_HEAD = """# The papers' tables, measured again

`python -m benchmarks.papers DATA` writes this page; {done} of its {all} runs are measured.
Scores are on test.tsv, whose labels are model-labelled. Brackets hold the 95% interval of 1,000
bootstrap samples of its titles, and each run has one seed. The papers' figures come from Walmart's
private data, so compare the order of systems, not their levels. [papers.md](papers.md) has the
method, and what the results say of the papers' claims.
"""


def page(
    results: dict[str, dict], speeds: dict[str, float], corpus: Corpus, pictures: dict[str, str]
) -> str:
    results = {name: {**result, "speed": speeds.get(name, "")} for name, result in results.items()}

    def f1(run: runs.Run) -> str:
        return _COLUMNS["F1"](results[run.name]) if run.name in results else "not measured"

    def table(listed, columns, paper=None, heading="") -> str:
        rows = []
        for run in listed:
            result = results.get(run.name)
            ours = {name: _COLUMNS[name](result) if result else "" for name in columns}
            theirs = {heading: paper.get(run.name, "")} if paper else {}
            rows.append({"system": run.name, **ours, "F1": f1(run), **theirs})
        return markdown(rows)

    in_second = [run for run in runs.BASELINES if run.name in _SECOND]
    samples = [
        {"system": run.name, **dict(zip(runs.SAMPLES, results[run.name]["samples"], strict=True))}
        for run in (*runs.ABLATIONS, *runs.SECOND_PAPER, *runs.BASELINES)
        if run.name in results
    ]
    curves = [
        {"labels": f"{percent}%", **{name: f1(runs.Run(name, percent)) for name in runs.CURVES}}
        for percent in runs.PERCENTS
    ]
    sections = {
        "First paper: ablations": table(
            runs.ABLATIONS, ["F1", "exact"], _FIRST, "paper: F1, exact"
        ),
        "First paper: beside transformers": table(
            runs.COMPARED,
            ["parameters", "F1", "exact", "titles/s"],
            _FIRST,
            "paper: F1, exact",
        ),
        "F1 by share of the labels": markdown(curves),
        "Second paper": table(
            runs.SECOND_PAPER + in_second,
            ["precision", "recall", "F1", "empty"],
            _SECOND,
            "paper: the same four",
        ),
        "The papers' weight of 0.9 beside others": table(runs.WEIGHTS, ["dev F1", "F1", "exact"]),
        "Synthetic pairs": table(runs.SYNTHETIC, ["F1", "exact"]),
        "Data, in words between spaces": markdown(_statistics(corpus)),
        "Sample outputs, on titles from the papers": markdown(samples),
        **{heading: f"![{heading}]({name})\n" for heading, name in pictures.items()},
    }
    head = _HEAD.format(done=len(results), all=len(runs.RUNS))
    return "\n".join([head, *(f"## {heading}\n\n{body}" for heading, body in sections.items())])


def texts_of(corpus: Corpus) -> dict[str, list[str]]:
    return {
        "long titles": [pair.title for pair in corpus.train],
        "short titles": [pair.short_title for pair in corpus.train],
        "searches": corpus.lines("queries.txt"),
    }


def _statistics(corpus: Corpus) -> list[dict]:
    rows = []
    for name, texts in texts_of(corpus).items():
        lengths = [len(text.split()) for text in texts]
        rows.append(
            {
                "text": name,
                "count": len(texts),
                "vocabulary": len({word for text in texts for word in text.lower().split()}),
                "median length": int(median(lengths)),
                "95th percentile": int(np.percentile(lengths, 95)),
                "longest": max(lengths),
            }
        )
    return rows
