"""The teachers: recurrent networks that read phrase counts, and one pre-trained transformer."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch

from sayable.model.decoders import product_chances
from sayable.model.features import WordFeatures
from sayable.model.tags import Tag
from sayable.parallel import batched
from sayable.text.words import Word, frequent_keys
from sayable.training.batches import Array
from sayable.training.bundled.corpus import Corpus
from sayable.training.bundled.head_first import HeadFirstTagger
from sayable.training.bundled.phrases import PhraseCounts
from sayable.training.bundled.plan import Plan
from sayable.training.bundled.vectors import word_vectors
from sayable.training.examples import cells_of, one_hot, per_title
from sayable.training.loop import Schedule, fit, predict
from sayable.training.transformer import TransformerTagger

log = logging.getLogger(__name__)

Titles = Sequence[list[Word]]

_TITLES_PER_FILE = 25_000
_MANY_LABELS = 5000


def remembered(path: Path, make: Callable[[], Array]) -> Array:
    """Keep a result in the work folder, so that a stopped run need not make it again."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(unfinished := path.with_name(f"partial-{path.name}"), make())
        unfinished.replace(path)
    result: Array = np.load(path)
    return result


class Teachers:
    """Each teacher is trained when first needed."""

    def __init__(self, corpus: Corpus, plan: Plan, work: Path) -> None:
        self._corpus, self._plan, self._work = corpus, plan, work
        text = [*corpus.plain, *corpus.labelled.words, *corpus.queries, *corpus.product_types]
        self.vocabulary = frequent_keys(text, at_least=2)
        self.vectors = torch.from_numpy(
            remembered(
                work / "vectors.npy",
                lambda: word_vectors(self.vocabulary, text, plan.transformer),
            )
        )
        self._features = WordFeatures(self.vocabulary, pair_rows=1, part_rows=1 << 15)

    def label(
        self, name: str, titles: Titles, ensemble_share: float, *, plain: bool = False
    ) -> list[Array]:
        """The recurrent teachers take turns, and all read the share that is most in doubt."""

        def label_part(part: Titles, turn: int) -> Array:
            cells = self._cells(part, self._counts.of(part, plain=plain))
            others = list(self.recurrent)
            labels = predict(others.pop(turn % len(others)), cells)
            unsure = _most(_doubts(labels), ensemble_share)
            opinions = [predict(other, [cells[index] for index in unsure]) for other in others]
            for index, *opinion in zip(unsure, *opinions, strict=True):
                labels[index] = np.mean([labels[index], *opinion], axis=0)
            return np.concatenate(labels).astype(np.float16)

        return self._in_parts(name, titles, label_part)

    def label_plain(self) -> list[Array]:
        """The transformer costs ten times as much as all the others, so it reads only the titles
        that they are least sure of, favouring the shops that the labelled titles come from."""
        titles, plan = self._corpus.plain, self._plan
        labels = self.label("plain", titles, plan.ensemble_share, plain=True)
        hardest = _most(_doubts(labels) * self._corpus.relevance, plan.transformer_share)
        hard = [titles[index] for index in hardest]
        opinions = self._in_parts("hard", hard, lambda part, _: self.transformer_labels(part))
        for index, opinion in zip(hardest, opinions, strict=True):
            labels[index] += plan.transformer_weight * (opinion - labels[index])
        return labels

    def _in_parts(
        self, name: str, titles: Titles, label: Callable[[Titles, int], Array]
    ) -> list[Array]:
        labels: list[Array] = []
        for number, part in enumerate(batched(titles, _TITLES_PER_FILE)):
            log.info("labelling %s titles: %d of %d", name, len(labels), len(titles))
            path = self._work / "labels" / f"{name}-{number}.npy"
            labels += per_title(remembered(path, partial(label, part, number)), part)
        return labels

    def transformer_labels(self, titles: Titles) -> Array:
        cells = cells_of(self.transformer.features, titles)
        with self.transformer.quick_precision():
            return np.concatenate(predict(self.transformer, cells)).astype(np.float16)

    @cached_property
    def recurrent(self) -> list[HeadFirstTagger]:
        labelled, teachers = self._corpus.labelled, []
        cells = self._cells(labelled.words, self._counts.of_labelled())
        for seed in range(self._plan.recurrent_teachers):
            log.info("recurrent teacher %d", seed + 1)
            torch.manual_seed(seed)
            teacher = HeadFirstTagger(self._features, self.vectors, cells[0].shape[1])
            teachers.append(teacher.to(self._plan.device))
            schedule = Schedule(
                epochs=self._epochs(self._plan.teacher_epochs),
                learning_rate=4e-3,
                table_rate=0.01,
                batch_size=64,
                weight_decay=0.05,
                seed=seed,
            )
            targets = one_hot(labelled.tags, len(Tag))
            fit(teacher, cells, targets, schedule, checkpoint=self._work / f"recurrent-{seed}.pt")
        return teachers

    @cached_property
    def transformer(self) -> TransformerTagger:
        log.info("transformer teacher")
        torch.manual_seed(0)
        labelled = self._corpus.labelled
        teacher = TransformerTagger(self._plan.transformer, len(Tag)).to(self._plan.device)
        fit(
            teacher,
            cells_of(teacher.features, labelled.words),
            one_hot(labelled.tags, len(Tag)),
            teacher.fine_tuning(len(labelled.words)),
            checkpoint=self._work / "transformer.pt",
        )
        return teacher

    @cached_property
    def _counts(self) -> PhraseCounts:
        return PhraseCounts(self._corpus, self._corpus.labelled.words, self._corpus.labelled.tags)

    def _epochs(self, with_many_labels: int) -> int:
        """Few labels make short epochs, so a teacher needs more of them."""
        return with_many_labels * (3 if len(self._corpus.train) < _MANY_LABELS else 1)

    def _cells(self, titles: Titles, counts: Sequence[Array]) -> list[Array]:
        return list(map(np.hstack, zip(cells_of(self._features, titles), counts, strict=True)))


def _doubts(labels: Sequence[Array]) -> Array:
    chances = (product_chances(title.astype(np.float32)) for title in labels)
    return np.array([1 - np.maximum(chance, 1 - chance).prod() for chance in chances])


def _most(values: Array, share: float) -> list[int]:
    return sorted(np.argsort(-values, kind="stable")[: round(share * len(values))].tolist())
