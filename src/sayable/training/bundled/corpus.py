"""The data folder that the bundled model is made from."""

import gzip
from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

from sayable.errors import SayableError
from sayable.tables.pairs import Pair
from sayable.text.words import Word, chunk_words, split_chunks
from sayable.training.examples import Aligned, align


class Corpus:
    """Tables are UTF-8, tab-separated and unquoted. Each is read when first needed."""

    def __init__(self, folder: Path, labels: int | None = None) -> None:
        self.folder = folder
        self._labels = labels
        self._chunk_words = cache(chunk_words)  # equal words share memory

    def words(self, title: str) -> list[Word]:
        return [word for chunk in split_chunks(title) for word in self._chunk_words(chunk)]

    @cached_property
    def train(self) -> list[Pair]:
        return self.pairs("train.tsv")[: self._labels]

    @cached_property
    def labelled(self) -> Aligned:
        return align(self.train, self.words)

    @cached_property
    def dev(self) -> list[Pair]:
        return self.pairs("dev.tsv")

    @cached_property
    def plain(self) -> list[list[Word]]:
        return [self.words(title) for title, *_ in self.unlabelled]

    @cached_property
    def relevance(self) -> list[float]:
        """For each plain title, 1, or less if its shop is commoner here than among the labels."""
        labelled = Counter(line.rpartition("\t")[2] for line in self.lines("train.tsv")[1:])
        plain = Counter(source for *_, source in self.unlabelled)
        scale = plain.total() / labelled.total()
        weights = {shop: min(1, labelled[shop] * scale / plain[shop]) ** 0.5 for shop in plain}
        return [weights[source] for *_, source in self.unlabelled]

    @cached_property
    def unlabelled(self) -> list[list[str]]:
        """Rows of title, brand and source, less the labelled titles: counted in both places,
        those would look more familiar in training than any title does in use."""
        labelled = {pair.title for pair in self.train}
        rows = (line.split("\t") for line in self.lines("unlabelled.tsv.gz")[1:])
        return [row for row in rows if row[0] not in labelled and self.words(row[0])]

    @cached_property
    def queries(self) -> list[list[Word]]:
        return self._worded(self.lines("queries.txt"))

    @cached_property
    def product_types(self) -> list[list[Word]]:
        """The last name of each category path."""
        return self._worded(path.rpartition(">")[2] for path in self.lines("product-types.txt"))

    def pairs(self, name: str) -> list[Pair]:
        return [Pair(*line.split("\t")[:5]) for line in self.lines(name)[1:]]

    def lines(self, name: str) -> list[str]:
        path = self.folder / name
        if not path.is_file():
            raise SayableError(f"{self.folder} has no {name}; name the project's data folder")
        data = gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()
        return data.decode().removesuffix("\n").split("\n")

    def _worded(self, titles: Iterable[str]) -> list[list[Word]]:
        return [words for words in map(self.words, titles) if words]
