"""Adapts the bundled model, or an earlier adaptation, to a user's pairs."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from sayable.errors import SayableError
from sayable.model.features import WordFeatures, load_features
from sayable.model.folder import ModelFiles
from sayable.model.lexicon import Lexicon, name_codes
from sayable.model.tags import Tag
from sayable.phrasing.spelling import learn_spellings
from sayable.tables.pairs import Pair
from sayable.text.words import Word, frequent_keys, split_words
from sayable.training.batches import Array
from sayable.training.examples import Aligned, align, cells_of
from sayable.training.job import Job
from sayable.training.loop import Schedule, fit, predict
from sayable.training.saving import measured
from sayable.training.student_files import load_student, student_model
from sayable.training.table_tagger import TableTagger

log = logging.getLogger(__name__)

_EPOCHS = 10
_LEARNING_RATE, _TABLE_RATE = 2e-4, 0.25
_MOST_NEW_WORDS = 100_000
_PRODUCT = [Tag.PRODUCT, Tag.HEAD]


def adapt(start: ModelFiles, job: Job) -> ModelFiles:
    known = load_features(start)
    if not isinstance(known, WordFeatures):
        raise SayableError(f"a {start.settings.recipe} model cannot be adapted; name a --recipe")
    labelled = align(job.pairs, split_words)
    plain = list(filter(None, map(split_words, job.unlabelled)))
    seen = frequent_keys(labelled.words, at_least=1) + frequent_keys(plain, at_least=2)
    vocabulary = list(dict.fromkeys([*known.vocabulary, *seen]))
    features = WordFeatures(
        vocabulary[: len(known.vocabulary) + _MOST_NEW_WORDS],
        pair_rows=known.pair_rows,
        part_rows=known.part_rows,
    )
    torch.manual_seed(job.seed)
    student = load_student(start, features).to(job.device)
    cells = cells_of(features, labelled.words)
    targets = list(
        map(_target, labelled.pairs, labelled.tags, predict(student, cells), strict=True)
    )

    schedule = Schedule(
        epochs=job.epochs or _EPOCHS,
        learning_rate=_LEARNING_RATE,
        table_rate=_TABLE_RATE,
        batch_size=16,
        seed=job.seed,
    )
    fit(student, cells, targets, schedule, checkpoint=job.checkpoint("pairs"))
    if plain:
        _learn_plain_titles(student, plain, cells, targets, job)

    lexicon = _extended(Lexicon.of(start), labelled, plain)
    model = student_model(student, lexicon, replace(start.settings, recipe="adapted", metrics={}))
    return measured(model, job.held_out)


def _target(pair: Pair, tags: Array, before: Array) -> Array:
    """Where the pairs do not say which word is the head, brand or variant, the model's own view
    stands, so that it does not forget them."""
    allowed = np.zeros((len(tags), len(Tag)), bool)
    allowed[np.arange(len(tags)), tags] = True
    for role, label in ((Tag.BRAND, pair.brand), (Tag.VARIANT, pair.variant)):
        allowed[tags == Tag.OTHER, role] = label is None
    target: Array = (before + 1e-6) * allowed
    target /= target.sum(axis=1, keepdims=True)
    product = np.isin(tags, _PRODUCT)
    if pair.head is None and before[product, Tag.HEAD].sum() > 0.5:
        heads = before[product, Tag.HEAD] / before[product, Tag.HEAD].sum()
        target[product, Tag.HEAD], target[product, Tag.PRODUCT] = heads, 1 - heads
    return target


def _learn_plain_titles(
    student: TableTagger,
    plain: Sequence[list[Word]],
    cells: list[Array],
    targets: list[Array],
    job: Job,
) -> None:
    """Learn from the model's own firmer answers, which carry what one title's context says of a
    new word over to that word's other titles."""
    log.info("learning from %d plain titles", len(plain))
    plain_cells = cells_of(student.features, plain)
    firmer = [
        answer**2 / (answer**2).sum(1, keepdims=True) for answer in predict(student, plain_cells)
    ]
    copies = math.ceil(len(plain) / 10 / len(cells))
    schedule = Schedule(
        epochs=2,
        learning_rate=_LEARNING_RATE / 10,
        table_rate=_TABLE_RATE,
        batch_size=64,
        seed=job.seed,
    )
    lessons = plain_cells + cells * copies, firmer + targets * copies
    fit(student, *lessons, schedule, checkpoint=job.checkpoint("plain"))


def _extended(lexicon: Lexicon, labelled: Aligned, plain: Sequence[list[Word]]) -> Lexicon:
    familiar = frequent_keys(labelled.words, at_least=1) + frequent_keys(plain, at_least=3)
    spellings = learn_spellings([*labelled.words, *plain])
    names = name_codes(split_words(pair.short_title) for pair in labelled.pairs)
    return Lexicon(
        names=sorted({*lexicon.names, *names}),
        spellings=lexicon.spellings
        + [s for s in spellings if s.lower() not in lexicon.usual_spelling],
        familiar=list(dict.fromkeys(lexicon.familiar + [key for key in familiar if key.isalpha()])),
    )
