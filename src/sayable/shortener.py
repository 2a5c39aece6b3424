"""The one way in: every interface goes through a `Shortener`."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import batched, chain, repeat
from pathlib import Path
from typing import Any

from sayable.analyzer import Analyzer
from sayable.errors import SayableError
from sayable.model.folder import BUNDLED, ModelFiles, damaged, read_folder
from sayable.parallel import map_in_order, usable_cores
from sayable.phrasing.analysis import Analysis, phrase
from sayable.phrasing.style import Output, Phrasing, Style, check_positive
from sayable.text.limits import check_title, checked_titles
from sayable.text.words import identity

_BATCH = 2048

type PathLike = str | os.PathLike[str]


class Shortener:
    """Shortens titles with one model. It can be shared by threads, pickled, and used after `fork`.

    Args:
        model: a model folder; the bundled model if None.
        threads: how many cores a large batch may use; all that the process is allowed if None.
        overrides: titles whose product words are fixed, as a mapping or a file of pairs.
    """

    def __init__(
        self,
        model: PathLike | ModelFiles | None = None,
        threads: int | None = None,
        overrides: Mapping[str, str] | PathLike | None = None,
    ) -> None:
        check_positive("threads", threads)
        self.threads = threads
        self._overrides = _read_overrides(overrides or {})
        self._is_bundled = model is None
        folder = Path("memory") if isinstance(model, ModelFiles) else Path(model or BUNDLED)
        self.model = model if isinstance(model, ModelFiles) else read_folder(folder)
        try:
            self._analyzer = Analyzer(self.model, self._overrides)
        except SayableError:
            raise
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            raise damaged(folder, " ".join(repr(error).split())) from error

    def __reduce__(self) -> tuple[Any, ...]:
        # A user's model travels whole, because its folder may not exist where it is unpickled.
        return type(self), (None if self._is_bundled else self.model, self.threads, self._overrides)

    def shorten(
        self,
        title: str,
        *,
        style: Style = "short",
        max_words: int | None = None,
        max_chars: int | None = None,
        output: Output = "text",
    ) -> str:
        """Return what a person would call the product."""
        phrasing = Phrasing(style, max_words, max_chars, output)
        return next(self._say(phrasing, [check_title(title)]))

    def shorten_many(
        self,
        titles: Iterable[str],
        *,
        style: Style = "short",
        max_words: int | None = None,
        max_chars: int | None = None,
        output: Output = "text",
    ) -> list[str]:
        """Shorten each title, in order."""
        phrasing = Phrasing(style, max_words, max_chars, output)
        return list(self._map(partial(self._say, phrasing), titles))

    def analyze(self, title: str) -> Analysis:
        """Return a title's product, brand, variant, size and count."""
        return next(self._analyses([check_title(title)]))

    def analyze_many(self, titles: Iterable[str]) -> Iterator[Analysis]:
        """Analyze each title, in order, reading only a few thousand ahead."""
        return self._map(self._analyses, titles)

    def distinguish(
        self,
        titles: Iterable[str],
        *,
        style: Style = "short",
        max_words: int | None = None,
        max_chars: int | None = None,
        output: Output = "text",
    ) -> list[str]:
        """Name a basket's items, adding to those that clash the least that tells them apart."""
        from sayable.phrasing.basket import tell_apart

        phrasing = Phrasing(style, max_words, max_chars, output)
        basket = list(checked_titles(titles))
        return tell_apart(basket, list(self.analyze_many(basket)), phrasing, self.spell)

    def answers(
        self, titles: Sequence[str], phrasing: Phrasing, brands: Sequence[str] = ()
    ) -> list[tuple[str, float]]:
        """Return each short title with its confidence, on this thread, for titles already checked.

        A title that names no brand takes its entry of `brands`.
        """
        analyzer = self._analyzer
        return [
            (
                analyzer.phrase(phrasing, title, tagging, brand),
                analyzer.confidence(title, tagging, tagging.by_tag()),
            )
            for title, tagging, brand in zip(
                titles, analyzer.tag(titles), brands or repeat(""), strict=False
            )
        ]

    def spell(self, word: str) -> str:
        """Write one of a title's words as it would stand in a short title."""
        return self._analyzer.spell(word)

    def _say(self, phrasing: Phrasing, titles: Sequence[str]) -> Iterator[str]:
        return map(self._analyzer.phrase, repeat(phrasing), titles, self._analyzer.tag(titles))

    def _analyses(self, titles: Sequence[str]) -> Iterator[Analysis]:
        """Each is made when it is read: a batch of them would keep the garbage collector busy."""
        return map(self._analyzer.analysis, titles, self._analyzer.tag(titles), strict=True)

    def _map[T](
        self, work: Callable[[Sequence[str]], Iterator[T]], titles: Iterable[str]
    ) -> Iterator[T]:
        return chain.from_iterable(self._results(work, batched(checked_titles(titles), _BATCH)))

    def _results[T](
        self, work: Callable[[Sequence[str]], Iterator[T]], batches: Iterator[Sequence[str]]
    ) -> Iterator[Iterator[T]]:
        first = next(batches, ())
        threads = 1 if len(first) < _BATCH else self.threads or usable_cores()
        if threads == 1:
            yield from map(work, chain([first], batches))
            return
        from concurrent.futures import ThreadPoolExecutor

        # The network runs without the GIL. A pool per call leaves no thread behind for `fork`.
        with ThreadPoolExecutor(threads) as pool:
            yield from map_in_order(
                lambda batch: pool.submit(work, batch), chain([first], batches), ahead=threads
            )


def shorten(
    title: str,
    *,
    style: Style = "short",
    max_words: int | None = None,
    max_chars: int | None = None,
    output: Output = "text",
) -> str:
    """Return what a person would call the product, using the bundled model."""
    return _bundled().shorten(
        title, style=style, max_words=max_words, max_chars=max_chars, output=output
    )


def short_titles(
    shortener: Shortener,
    titles: Sequence[str],
    options: Mapping[str, Any],
    distinguish: bool,
    analyses: Sequence[Analysis],
) -> list[str]:
    """Answer a command or a request, from the titles' `analyses` if it has made them already."""
    if distinguish:
        return shortener.distinguish(titles, **options)
    if analyses:
        phrasing = Phrasing(**options)
        return [phrase(analysis, phrasing) for analysis in analyses]
    return shortener.shorten_many(titles, **options)


@cache
def _bundled() -> Shortener:
    return Shortener()


def _read_overrides(overrides: Mapping[str, str] | PathLike) -> dict[str, str]:
    if not isinstance(overrides, Mapping):
        from sayable.tables.pairs import read_pairs

        overrides = {pair.title: pair.short_title for pair in read_pairs(Path(overrides))}
    fixed = {}
    for title, product in overrides.items():
        key = identity(check_title(title, "an override's title"))
        fixed[key] = " ".join(check_title(product, f"the override of {title!r}").split())
        if not fixed[key]:
            raise SayableError(f"the override of {title!r} is empty; give it at least one word")
    return fixed
