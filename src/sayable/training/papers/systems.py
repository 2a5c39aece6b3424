"""Trains and pre-trains the papers' recurrent systems."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import islice
from typing import Any

import numpy as np
import safetensors.torch
import torch
from gensim.models import KeyedVectors, Word2Vec

from sayable.errors import SayableError
from sayable.model.decoders import load_decoder
from sayable.model.features import CharacterFeatures
from sayable.model.folder import NETWORK, QUERIES, VOCABULARY, WEIGHTS, ModelFiles, Settings
from sayable.model.reader import SPLITTERS, Reader
from sayable.model.tags import Tag
from sayable.text.words import Word, split_chunks
from sayable.training.batches import Array
from sayable.training.examples import align, cells_of, f1_of, one_hot
from sayable.training.export import traced
from sayable.training.job import Job
from sayable.training.loop import Progress, Schedule, fit, predict
from sayable.training.papers.corruption import corrupted_copies
from sayable.training.papers.network import PaperTagger
from sayable.training.papers.skip_gram import as_table, read_vectors, train_skip_gram
from sayable.training.papers.synthetic import synthetic_pairs
from sayable.training.recipes import PRETRAINED, RECIPES, Recipe
from sayable.training.saving import measured, training_record

log = logging.getLogger(__name__)

WORD_LIMIT = 35

_REPLACED_WEIGHT = 0.93
_LEAST_SEARCHES = 5
_BEAM_WIDTH = 16
_FLUENCY_WEIGHTS = (0.03, 0.1, 0.3, 1.0)


def train_system(name: str, job: Job) -> ModelFiles:
    recipe = RECIPES[name]
    if job.kept_weight is not None:
        recipe = replace(recipe, kept_weight=job.kept_weight)
    if (recipe.decoder == "beam" or job.synthetic) and not job.queries:
        raise SayableError("this needs a file of shop searches; give one with --queries")
    if job.start and not (recipe.pretrained and job.start.settings.recipe == PRETRAINED):
        raise SayableError("with a recipe, --from takes a `sayable pretrain` folder, for cb3sa+pt")

    pairs = list(job.pairs)
    if job.synthetic:  # no more than the real ones, which they would drown
        pairs += islice(synthetic_pairs(job.unlabelled, job.queries), len(pairs))
        log.info("made %d synthetic pairs", len(pairs) - len(job.pairs))
    labelled = align(pairs, lambda title: split(title, recipe))
    network = _starting_network(recipe, job).to(job.device)
    cells = cells_of(network.features, [words[:WORD_LIMIT] for words in labelled.words])
    kept = [
        np.isin(tags[:WORD_LIMIT], (Tag.PRODUCT, Tag.HEAD)).astype(int) for tags in labelled.tags
    ]

    reader = Reader(network.features, recipe.splitter, WORD_LIMIT)
    held_out = cells_of(network.features, _titles([pair.title for pair in job.held_out], recipe))
    files = {QUERIES: _language(job, recipe)} if recipe.decoder == "beam" else {}

    def score(decoder: dict[str, Any]) -> float:
        decode = load_decoder(
            ModelFiles(Settings(recipe=name, features={}, decoder=decoder), files)
        )
        return f1_of(predict(network, held_out), job.held_out, reader, decode)

    schedule = Schedule(
        epochs=job.epochs or 15,
        learning_rate=1e-3,
        # Attention starts by averaging all words, and takes some hundred steps to tell them apart.
        batch_size=min(64, 2 + len(cells) // 100),
        decay=False,
        patience=3,
        patience_from=len(network.top_down()) - 1 if network.unfreezing else 0,
        max_seconds=3600,
        seed=job.seed,
    )
    progress = fit(
        network,
        cells,
        one_hot(kept, 2),
        schedule,
        judge=lambda: score(_plain_decoder(network)),
        checkpoint=job.checkpoint(name),
    )
    decoder = _plain_decoder(network)
    if recipe.decoder == "beam":
        beams = [{"kind": "beam", "weight": w, "width": _BEAM_WIDTH} for w in _FLUENCY_WEIGHTS]
        decoder = max(beams, key=score)
    return measured(_model_of(name, network, decoder, files, cells[0], progress), job.held_out)


def pretrain(job: Job) -> ModelFiles:
    """Teach cb3sa to spot replaced words in `job.unlabelled`."""
    recipe = replace(RECIPES["cb3sa"], kept_weight=_REPLACED_WEIGHT)
    titles = list(filter(None, _titles(job.unlabelled, recipe)))
    if not titles:
        raise SayableError("there are no titles to pre-train on")
    skip_gram = train_skip_gram(titles, job.seed)
    torch.manual_seed(job.seed)
    network = PaperTagger(recipe, *as_table(_vectors(job, titles, skip_gram))).to(job.device)

    cells, replaced = corrupted_copies(titles, skip_gram, network.features, job.seed)
    held_out = list(filter(None, _titles([pair.title for pair in job.held_out], recipe)))
    tests, answers = corrupted_copies(held_out, skip_gram, network.features, job.seed)

    def accuracy() -> float:
        guesses = np.concatenate(predict(network, tests)).argmax(axis=1)
        return float((guesses == np.concatenate(answers)).mean())

    schedule = Schedule(
        epochs=job.epochs or 4, learning_rate=1e-3, batch_size=512, decay=False, seed=job.seed
    )
    log.info("pre-training on %d copies of %d titles", len(cells), len(titles))
    progress = fit(
        network,
        cells,
        one_hot(replaced, 2),
        schedule,
        judge=accuracy if tests else None,
        checkpoint=job.checkpoint("pretrain"),
    )
    return _model_of(PRETRAINED, network, _plain_decoder(network), {}, cells[0], progress)


def split(title: str, recipe: Recipe) -> list[Word]:
    return [word for chunk in split_chunks(title) for word in SPLITTERS[recipe.splitter](chunk)]


def _titles(titles: Sequence[str], recipe: Recipe) -> list[list[Word]]:
    return [split(title, recipe)[:WORD_LIMIT] for title in titles]


def _starting_network(recipe: Recipe, job: Job) -> PaperTagger:
    plain = [*job.unlabelled, *(pair.title for pair in job.pairs)]
    if not recipe.pretrained:
        table = as_table(_vectors(job, _titles(plain, recipe)))
        torch.manual_seed(job.seed)
        return PaperTagger(recipe, *table)
    start = job.start or pretrain(replace(job, unlabelled=plain))
    weights = safetensors.torch.load(start.files[WEIGHTS])
    network = PaperTagger(recipe, CharacterFeatures(start.lines(VOCABULARY)), weights["vectors"])
    network.load_state_dict(weights)
    network.unfreezing = True
    return network


def _vectors(
    job: Job, titles: Sequence[list[Word]], trained: Word2Vec | None = None
) -> KeyedVectors:
    if job.vectors:
        return read_vectors(job.vectors, {word.key for title in titles for word in title})
    return (trained or train_skip_gram(titles, job.seed)).wv


def _language(job: Job, recipe: Recipe) -> bytes:
    """Normalise the searches, and drop the rare ones if their counts are known."""
    counts: Counter[str] = Counter()
    for query, count in job.queries.items():
        counts[" ".join(word.key for word in split(query, recipe))] += 1 if count is None else count
    least = 1 if set(job.queries.values()) == {None} else _LEAST_SEARCHES
    frequent = {query: count for query, count in counts.items() if query and count >= least}
    if not frequent:
        raise SayableError(f"no search in --queries was made {least} times or more")
    return json.dumps(frequent).encode()


def _plain_decoder(network: PaperTagger) -> dict[str, Any]:
    if network.crf:
        return {"kind": "crf", "transitions": network.crf.transitions.tolist()}
    return {"kind": "threshold"}


def _model_of(
    name: str,
    network: PaperTagger,
    decoder: dict[str, Any],
    files: dict[str, bytes],
    example: Array,
    progress: Progress,
) -> ModelFiles:
    features, feature_files = network.features.saved()
    settings = Settings(
        recipe=name,
        splitter=network.recipe.splitter,
        word_limit=WORD_LIMIT,
        features=features,
        network=asdict(network.recipe),
        decoder=decoder,
        metrics=training_record(network, progress),
    )
    own = {NETWORK: traced(network, example), WEIGHTS: safetensors.torch.save(network.state_dict())}
    return ModelFiles(settings, {**files, **feature_files, **own})
