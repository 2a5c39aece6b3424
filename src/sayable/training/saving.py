"""The last steps of any training: calibrate, measure, and write the folder whole or not at all."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from sayable.errors import SayableError
from sayable.evaluation.metrics import is_exact, score
from sayable.model.confidence import raw_log_odds
from sayable.model.folder import MANIFEST, MODEL_FILES, ModelFiles
from sayable.model.tagger import Tagger
from sayable.tables.pairs import Pair
from sayable.training.batches import Array
from sayable.training.loop import Network, Progress

_PRIOR_STRENGTH = 2.0  # keeps a few held-out pairs from moving the calibration far


def measured(model: ModelFiles, held_out: Sequence[Pair]) -> ModelFiles:
    """Return the model with its confidence fitted to, and its scores on, the held-out pairs."""
    taggings = Tagger(model).tag([pair.title for pair in held_out])
    said = [" ".join(each.tokens[place].text for place in each.kept) for each in taggings]
    right = [pair.short_title for pair in held_out]
    calibration = fit_calibration(
        np.array([raw_log_odds(tagging.by_tag(), tagging.kept) for tagging in taggings]),
        np.array(list(map(is_exact, right, said, strict=True))),
        prior=model.settings.calibration,
    )
    metrics = {**model.settings.metrics, "held_out": asdict(score(right, said))}
    return replace(
        model, settings=replace(model.settings, calibration=calibration, metrics=metrics)
    )


def training_record(network: Network, progress: Progress) -> dict[str, object]:
    return {
        "parameters": sum(parameter.numel() for parameter in network.parameters()),
        "loss_by_epoch": progress.losses,
        "held_out_score_by_epoch": progress.scores,
    }


def fit_calibration(log_odds: Array, exact: Array, prior: Sequence[float]) -> list[float]:
    """Fit a slope and an offset by logistic regression."""
    inputs, weights = np.stack([log_odds, np.ones_like(log_odds)], axis=1), np.array(prior)
    # Steps by the largest possible curvature cannot overshoot, as Newton's can.
    curvature = inputs.T @ inputs / 4 + _PRIOR_STRENGTH * np.eye(2)
    for _ in range(200):
        chances = (1 + np.tanh(inputs @ weights / 2)) / 2
        gradient = inputs.T @ (chances - exact) + _PRIOR_STRENGTH * (weights - prior)
        weights = weights - np.linalg.solve(curvature, gradient)
    return [round(float(weight), 4) for weight in weights]


def check_destination(folder: Path, overwrite: bool) -> None:
    """Refuse before the training, not after it."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not (folder / MANIFEST).is_file():
        raise SayableError(f"{folder} exists and is not a model folder; choose another place")
    if not overwrite:
        raise SayableError(f"{folder} holds a model already; choose another, or pass --overwrite")


def save(model: ModelFiles, folder: Path) -> None:
    """Files in an old folder that are not the model's own, such as its card, are kept."""
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        if folder.exists():
            shutil.copytree(folder, new, ignore=shutil.ignore_patterns(*MODEL_FILES))
        new.mkdir(exist_ok=True)
        model.write(new)
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
