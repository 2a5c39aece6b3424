"""Fine-tunes a pre-trained transformer, the papers' baseline."""

import torch

from sayable.model.decoders import PHRASE_DECODER
from sayable.model.folder import NETWORK, ModelFiles, Settings
from sayable.model.tags import Tag
from sayable.text.words import split_words
from sayable.training.examples import align, cells_of, one_hot
from sayable.training.export import traced
from sayable.training.job import Job
from sayable.training.loop import fit
from sayable.training.recipes import TRANSFORMERS
from sayable.training.saving import measured, training_record
from sayable.training.transformer import TransformerTagger

_WORD_LIMIT = 80  # at six pieces a word, within the 512 that these models read


def train_transformer(name: str, job: Job) -> ModelFiles:
    torch.manual_seed(job.seed)
    network = TransformerTagger(TRANSFORMERS.get(name, name), len(Tag)).to(job.device)
    features, files = network.features.saved()
    settings = Settings(
        recipe=name, word_limit=_WORD_LIMIT, features=features, decoder=PHRASE_DECODER
    )
    labelled = align(job.pairs, split_words)
    cells = cells_of(network.features, [words[:_WORD_LIMIT] for words in labelled.words])
    progress = fit(
        network,
        cells,
        one_hot([tags[:_WORD_LIMIT] for tags in labelled.tags], len(Tag)),
        network.fine_tuning(len(cells), job.epochs, job.seed),
        checkpoint=job.checkpoint("transformer"),
    )
    settings.metrics.update(training_record(network, progress))
    files[NETWORK] = traced(network, max(cells, key=len))
    return measured(ModelFiles(settings, files), job.held_out)
