"""Fine-tunes a pre-trained transformer, the papers' baseline."""

import math

import torch

from sayable.model.decoders import PHRASE_DECODER, load_decoder
from sayable.model.folder import NETWORK, ModelFiles, Settings
from sayable.model.reader import Reader
from sayable.model.tags import Tag
from sayable.text.words import split_words
from sayable.training.examples import align, cells_of, f1_of, one_hot
from sayable.training.export import traced
from sayable.training.job import Job
from sayable.training.loop import Schedule, fit, predict
from sayable.training.recipes import TRANSFORMERS
from sayable.training.saving import measured, training_record
from sayable.training.transformer import TransformerTagger

_WORD_LIMIT = 80  # at six pieces a word, within the 512 that these models read
_LEAST_EXAMPLES_SEEN = 16_000  # with few labels, three epochs are too few steps for a fair baseline


def train_transformer(name: str, job: Job) -> ModelFiles:
    torch.manual_seed(job.seed)
    network = TransformerTagger(TRANSFORMERS.get(name, name), len(Tag)).to(job.device)
    features, files = network.features.saved()
    settings = Settings(
        recipe=name, word_limit=_WORD_LIMIT, features=features, decoder=PHRASE_DECODER
    )
    reader = Reader(network.features, word_limit=_WORD_LIMIT)
    decode = load_decoder(ModelFiles(settings, files))

    labelled = align(job.pairs, split_words)
    cells = cells_of(network.features, [words[:_WORD_LIMIT] for words in labelled.words])
    held_out = [split_words(pair.title)[:_WORD_LIMIT] for pair in job.held_out]
    held_out_cells = cells_of(network.features, held_out)
    epochs = job.epochs or min(max(3, math.ceil(_LEAST_EXAMPLES_SEEN / len(cells))), 20)
    # Narrow encoders need, and bear, a higher rate.
    rate = 5e-5 if network.head.in_features >= 768 else 2e-4
    progress = fit(
        network,
        cells,
        one_hot([tags[:_WORD_LIMIT] for tags in labelled.tags], len(Tag)),
        Schedule(
            epochs=epochs, learning_rate=rate, weight_decay=0.01, patience=epochs, seed=job.seed
        ),
        judge=lambda: f1_of(predict(network, held_out_cells), job.held_out, reader, decode),
        checkpoint=job.checkpoint("transformer"),
    )
    settings.metrics.update(training_record(network, progress))
    files[NETWORK] = traced(network, max(cells, key=len))
    return measured(ModelFiles(settings, files), job.held_out)
