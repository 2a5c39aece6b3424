"""Each way of calling the library, on one title and on many."""

import subprocess
from collections import deque
from functools import partial
from statistics import median

from benchmarks.common import SAYABLE, Bench, Rows, rate, seconds
from sayable import Shortener

_MANY, _ON_ALL_CORES = 1_000_000, 200_000
_CALLS = {
    "`shorten`": {},
    '`style="branded"`': {"style": "branded"},
    '`style="detailed"`': {"style": "detailed"},
    'detailed, `output="speech"`': {"style": "detailed", "output": "speech"},
    "`max_chars=12`": {"max_chars": 12},
}


def measure(bench: Bench) -> Rows:
    titles = bench.titles(_MANY + 4000)

    def row(name: str, one, many, sample=titles) -> dict:
        """`one` and `many` take a shortener. Small calls find its caches as use has left them."""
        shortener = Shortener(threads=1)
        large = rate(partial(many, shortener), sample[:-4000])
        alone = median(seconds(partial(one, shortener, title)) for title in sample[-2000:])
        return {
            "call": name,
            "one title, µs": alone * 1e6,
            "1,000 titles, ms": seconds(partial(many, shortener, sample[-4000:-3000])) * 1e3,
            "titles/s, one core": large,
            "titles/s, all cores": rate(partial(many, Shortener()), sample[:_ON_ALL_CORES]),
        }

    rows = [
        row(name, partial(Shortener.shorten, **options), partial(Shortener.shorten_many, **options))
        for name, options in _CALLS.items()
    ]
    rows.append(row("`analyze`", Shortener.analyze, lambda s, many: deque(s.analyze_many(many), 0)))
    long = [" ".join(titles[start : start + 30])[:2000] for start in range(0, 200_000, 30)]
    accented = [title.replace("e", "é") for title in titles[:50_000]]
    for name, sample in (("`shorten`, 250 words", long), ("`shorten`, non-ASCII", accented)):
        rows.append(row(name, Shortener.shorten, Shortener.shorten_many, sample))
    basket = seconds(partial(Shortener().distinguish, titles[:1000]))
    return [*rows, {"call": "`distinguish`", "1,000 titles, ms": basket * 1e3}]


def measure_command(bench: Bench) -> Rows:
    def run(titles: list[str], *options: str) -> float:
        text = "\n".join(titles).encode()
        command = [*SAYABLE, "shorten", *options]
        return seconds(
            partial(subprocess.run, command, input=text, capture_output=True, check=True)
        )

    return [
        {"`sayable shorten`": name, "seconds": median(run(titles, *options) for _ in range(rounds))}
        for name, titles, options, rounds in (
            ("one title, start to exit", [], bench.titles(1), 11),
            ("1,000 lines of standard input", bench.titles(1000), [], 5),
            ("1,000,000 lines", bench.titles(1_000_000), [], 1),
        )
    ]
