"""From the data folder to the bundled model's files."""

import logging
import random
from pathlib import Path

import torch

from sayable.model.decoders import PHRASE_DECODER
from sayable.model.features import WordFeatures
from sayable.model.folder import ModelFiles, Settings
from sayable.model.tags import Tag
from sayable.text.words import Word
from sayable.training.batches import Array
from sayable.training.bundled.corpus import Corpus
from sayable.training.bundled.lexicon import learn_lexicon
from sayable.training.bundled.plan import Plan
from sayable.training.bundled.remix import bracketed, remix
from sayable.training.bundled.teachers import Teachers
from sayable.training.bundled.vectors import similar_words
from sayable.training.examples import cells_of, one_hot
from sayable.training.loop import Schedule, fit
from sayable.training.saving import measured
from sayable.training.student_files import student_model
from sayable.training.table_tagger import TableTagger

log = logging.getLogger(__name__)

_LABELLED_WEIGHT = 3.0


def make_model(corpus: Corpus, plan: Plan, work: Path) -> ModelFiles:
    """Every stage keeps its result in `work`, so running this again goes on where it stopped."""
    teachers = Teachers(corpus, plan, work)
    titles, targets = lessons(corpus, plan, teachers)
    student = new_student(plan, teachers)
    schedule = Schedule(
        epochs=plan.student_epochs,
        learning_rate=0.01,
        table_rate=0.3,
        table_damping=1e-6,
        batch_size=256,
    )
    log.info("student, on %d titles", len(titles))
    cells = cells_of(student.features, titles)
    fit(student, cells, targets, schedule, checkpoint=work / "student.pt")
    settings = Settings(recipe="bundled", features={}, decoder=PHRASE_DECODER)
    return measured(student_model(student, learn_lexicon(corpus), settings), corpus.dev)


def lessons(corpus: Corpus, plan: Plan, teachers: Teachers) -> tuple[list[list[Word]], list[Array]]:
    short, labelled = corpus.queries + corpus.product_types, corpus.labelled.words
    labels, opinions = one_hot(corpus.labelled.tags, len(Tag)), teachers.plain_labels
    remixed = _remixed(corpus, plan, teachers, labels + opinions)
    titles = corpus.plain + short + remixed + labelled * plan.labelled_copies
    targets = [
        *opinions,
        *teachers.label("short", short),
        *teachers.label("remixed", remixed),
        *labels * plan.labelled_copies,
    ]
    for title, target in list(bracketed(titles, targets, plan.bracketed_share)):
        titles.append(title)
        targets.append(target)
    return titles, targets


def _remixed(
    corpus: Corpus, plan: Plan, teachers: Teachers, labels: list[Array]
) -> list[list[Word]]:
    """Most plain titles are short and about food, so the draw favours the labelled ones' shops."""
    titles = corpus.labelled.words + corpus.plain
    weights = [_LABELLED_WEIGHT] * len(corpus.labelled.words) + [r**2 for r in corpus.relevance]
    count = round(plan.remixes_per_title * len(titles))
    drawn = random.Random(0).choices(range(len(titles)), weights, k=count)
    known = slice(plan.student_words)
    similar = similar_words(teachers.vocabulary[known], teachers.vectors[known], count=20)
    return remix(
        [titles[i] for i in drawn], [labels[i] for i in drawn], corpus.product_types, similar
    )


def new_student(plan: Plan, teachers: Teachers) -> TableTagger:
    torch.manual_seed(0)
    vocabulary = teachers.vocabulary[: plan.student_words]
    features = WordFeatures(vocabulary, pair_rows=plan.pair_rows, part_rows=plan.part_rows)
    return TableTagger(features, plan.student, teachers.vectors[: len(vocabulary)]).to(plan.device)
