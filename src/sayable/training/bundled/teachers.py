"""The teachers: recurrent networks that read phrase counts, and transformers that advise them."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import batched
from pathlib import Path

import numpy as np
import torch

from sayable.model.decoders import product_chances
from sayable.model.features import WordFeatures
from sayable.model.tags import Tag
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

type Titles = Sequence[list[Word]]

_TITLES_PER_FILE = 25_000
_MANY_LABELS = 5000
_GRADUATE_SHARE = 0.4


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
                lambda: word_vectors(self.vocabulary, text, plan.piece_vectors),
            )
        )
        self._features = WordFeatures(self.vocabulary, pair_rows=1, part_rows=1 << 15)

    @cached_property
    def plain_labels(self) -> list[Array]:
        titles = self._corpus.plain
        labels = [label.copy() for label in self._first_labels]
        for number, adviser in enumerate(self._plan.advisers):
            hardest = self._hardest(adviser.share)
            opinions = self._advice(number, [titles[index] for index in hardest])
            for index, opinion in zip(hardest, opinions, strict=True):
                labels[index] += adviser.weight * (opinion - labels[index])
        return labels

    def label(self, name: str, titles: Titles) -> list[Array]:
        def label_part(part: Titles, _: int) -> list[Array]:
            return predict(self.graduate, self._cells(part, self._counts.of(part)))

        return self._in_parts(name, titles, label_part)

    @cached_property
    def graduate(self) -> HeadFirstTagger:
        """One recurrent teacher that goes on to learn what all the teachers think together. It
        can then label more text than the transformers ever could."""
        log.info("graduate teacher")
        labelled, hardest = self._corpus.labelled, self._hardest(_GRADUATE_SHARE)
        hard = [self._corpus.plain[index] for index in hardest]
        cells = self._labelled_cells + self._cells(hard, self._counts.of(hard, plain=True))
        targets = one_hot(labelled.tags, len(Tag)) + [self.plain_labels[i] for i in hardest]
        teacher = self._new_teacher(noisy=False)
        teacher.load_state_dict(self.recurrent[0].state_dict())
        schedule = Schedule(
            epochs=self._plan.graduate_epochs,
            learning_rate=4e-3,
            table_rate=0.05,
            batch_size=128,
            weight_decay=0.02,
        )
        fit(teacher, cells, targets, schedule, checkpoint=self._work / "graduate.pt")
        return teacher

    @cached_property
    def _first_labels(self) -> list[Array]:
        """The recurrent teachers take turns, and all read the share that is most in doubt."""

        def label_part(part: Titles, turn: int) -> list[Array]:
            cells = self._cells(part, self._counts.of(part, plain=True))
            others = list(self.recurrent)
            labels = predict(others.pop(turn % len(others)), cells)
            unsure = _most(_doubts(labels), self._plan.ensemble_share)
            opinions = [predict(other, [cells[index] for index in unsure]) for other in others]
            for index, *opinion in zip(unsure, *opinions, strict=True):
                labels[index] = np.mean([labels[index], *opinion], axis=0)
            return labels

        return self._in_parts("plain", self._corpus.plain, label_part)

    def _hardest(self, share: float) -> Array:
        """Favour the shops that the labelled titles come from."""
        return _most(_doubts(self._first_labels) * self._corpus.relevance, share)

    def _advice(self, number: int, titles: Titles) -> list[Array]:
        labelled, name = self._corpus.labelled, f"adviser-{number}"
        torch.manual_seed(0)
        teacher = TransformerTagger(self._plan.advisers[number].encoder, len(Tag))
        fit(
            teacher.to(self._plan.device),
            cells_of(teacher.features, labelled.words),
            one_hot(labelled.tags, len(Tag)),
            teacher.fine_tuning(len(labelled.words)),
            checkpoint=self._work / f"{name}.pt",
        )
        with teacher.quick_precision():
            return self._in_parts(
                name, titles, lambda part, _: predict(teacher, cells_of(teacher.features, part))
            )

    def _in_parts(
        self, name: str, titles: Titles, label: Callable[[Titles, int], list[Array]]
    ) -> list[Array]:
        def joined(part: Titles, number: int) -> Array:
            log.info("labelling %s titles: %d of %d", name, len(labels), len(titles))
            return np.concatenate(label(part, number)).astype(np.float16)

        labels: list[Array] = []
        for number, part in enumerate(batched(titles, _TITLES_PER_FILE)):
            path = self._work / "labels" / f"{name}-{number}.npy"
            labels += per_title(remembered(path, partial(joined, part, number)), part)
        return labels

    @cached_property
    def recurrent(self) -> list[HeadFirstTagger]:
        cells, targets = self._labelled_cells, one_hot(self._corpus.labelled.tags, len(Tag))
        # Few labels make short epochs, so a teacher needs more of them.
        epochs = self._plan.teacher_epochs * (3 if len(cells) < _MANY_LABELS else 1)
        teachers = []
        for seed in range(self._plan.recurrent_teachers):
            log.info("recurrent teacher %d", seed + 1)
            torch.manual_seed(seed)
            teachers.append(teacher := self._new_teacher(noisy=True))
            schedule = Schedule(
                epochs=epochs,
                learning_rate=4e-3,
                table_rate=0.01,
                batch_size=64,
                weight_decay=0.05,
                seed=seed,
            )
            fit(teacher, cells, targets, schedule, checkpoint=self._work / f"recurrent-{seed}.pt")
        return teachers

    @cached_property
    def _labelled_cells(self) -> list[Array]:
        return self._cells(self._corpus.labelled.words, self._counts.of_labelled())

    @cached_property
    def _counts(self) -> PhraseCounts:
        return PhraseCounts(self._corpus, self._corpus.labelled.words, self._corpus.labelled.tags)

    def _new_teacher(self, *, noisy: bool) -> HeadFirstTagger:
        cells = self._labelled_cells[0].shape[1]
        return HeadFirstTagger(self._features, self.vectors, cells, noisy=noisy).to(
            self._plan.device
        )

    def _cells(self, titles: Titles, counts: Sequence[Array]) -> list[Array]:
        return list(map(np.hstack, zip(cells_of(self._features, titles), counts, strict=True)))


def _doubts(labels: Sequence[Array]) -> Array:
    chances = (product_chances(title.astype(np.float32)) for title in labels)
    return np.array([1 - np.maximum(chance, 1 - chance).prod() for chance in chances])


def _most(values: Array, share: float) -> Array:
    return np.argsort(-values, kind="stable")[: round(share * len(values))]
