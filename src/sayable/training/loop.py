"""The one training loop."""

import copy
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from sayable.model.features import PieceFeatures
from sayable.training.batches import Array, cut, like_titles, plan_epoch, stack

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 120


class Network(nn.Module):
    """Maps integer features [titles, words, cells] to scores [titles, words, tags]."""

    is_heavy = False
    """Whether its matrix products are large enough to gain from 16-bit numbers."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def length(self, title: Array) -> int:
        """Titles of one length share a batch."""
        return len(title)

    def loss(self, features: Tensor, targets: Tensor) -> Tensor:
        """Return the loss summed over words; `targets` holds each tag's probability."""
        scores: Tensor = self(features)
        return -(targets * scores.float().log_softmax(-1)).sum()

    def start_epoch(self, epoch: int) -> None:
        """Change what is trained in this epoch."""

    def quick_precision(self) -> torch.autocast:
        """A processor that has bfloat16 multiplies large matrices four times as fast in it."""
        is_native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        return torch.autocast("cpu", torch.bfloat16, enabled=self.is_heavy and is_native)


@dataclass(frozen=True, kw_only=True)
class Schedule:
    epochs: int
    learning_rate: float
    batch_size: int = 32
    decay: bool = True
    """Warm the rate up, then lower it to zero. Otherwise it is constant."""
    weight_decay: float = 0.0
    table_rate: float = 0.0
    """The learning rate of sparse embedding tables."""
    table_damping: float = 1e-3
    """The higher, the more often a row must be seen before it moves far."""
    patience: int | None = None
    """Stop after this many epochs without a better score, and keep the best one's weights."""
    patience_from: int = 0
    """The first epoch that patience counts."""
    max_seconds: float = float("inf")
    """Start no epoch after this much training."""
    seed: int = 0


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    running_loss: float = 0.0
    losses: list[float] = field(default_factory=list)
    """Per epoch, the mean loss of a word."""
    scores: list[float] = field(default_factory=list)
    """Per epoch, the judge's score."""
    best_weights: dict[str, Any] | None = None


def fit(
    network: Network,
    features: Sequence[Array],
    targets: Sequence[Array],
    schedule: Schedule,
    *,
    judge: Callable[[], float] | None = None,
    checkpoint: Path | None = None,
) -> Progress:
    """Train in place, going on from `checkpoint` if it exists. A higher `judge()` is better."""
    torch.manual_seed(schedule.seed)
    optimizers = _optimizers(network, schedule)
    progress = _resume(checkpoint, network, optimizers)
    groups, rng = like_titles(features, network.length), np.random.default_rng(schedule.seed)
    epochs = [plan_epoch(groups, schedule.batch_size, rng) for _ in range(schedule.epochs)]
    total, words = sum(map(len, epochs)), sum(map(len, features))
    saved_at = time.monotonic()

    for epoch in range(len(progress.losses), schedule.epochs):
        if _should_stop(progress, schedule):
            break
        network.train()
        network.start_epoch(epoch)
        remaining = epochs[epoch][progress.step - sum(map(len, epochs[:epoch])) :]
        for batches in tqdm(remaining, f"epoch {epoch + 1}", leave=False, disable=None):
            started = time.monotonic()
            with network.quick_precision():
                loss = torch.stack([_loss(network, features, targets, b) for b in batches]).sum()
            torch.autograd.backward(loss / schedule.batch_size)
            progress.running_loss += loss.item()
            _step(optimizers, _rate_share(progress.step / total) if schedule.decay else 1.0)
            progress.step += 1
            progress.seconds += time.monotonic() - started
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                _save(checkpoint, network, optimizers, progress)
                saved_at = time.monotonic()

        progress.losses.append(progress.running_loss / words)
        progress.running_loss = 0.0
        verdict = ""
        if judge:
            progress.scores.append(judge())
            verdict = f", held-out score {progress.scores[-1]:.4f}"
            if schedule.patience and np.argmax(progress.scores) == epoch:
                progress.best_weights = copy.deepcopy(network.state_dict())
        log.info("epoch %d: loss %.4f%s", epoch + 1, progress.losses[-1], verdict)
        _save(checkpoint, network, optimizers, progress)

    if progress.best_weights:
        network.load_state_dict(progress.best_weights)
    network.eval()
    return progress


@torch.no_grad()
def predict(network: Network, features: Sequence[Array], batch_size: int = 128) -> list[Array]:
    """Return each title's tag probabilities, [words, tags]."""
    network.eval()
    results: list[Array] = [np.zeros((0, 0))] * len(features)
    for batch in cut(like_titles(features, network.length), batch_size):
        scores = network(_tensor(stack(features, batch, PieceFeatures.EMPTY), network))
        for index, title in zip(batch, scores.float().softmax(-1).cpu().numpy(), strict=True):
            results[index] = title[: len(features[index])]
    return results


def _loss(
    network: Network, features: Sequence[Array], targets: Sequence[Array], batch: Array
) -> Tensor:
    cells, chances = stack(features, batch, PieceFeatures.EMPTY), stack(targets, batch, 0)
    return network.loss(_tensor(cells, network), _tensor(chances, network).float())


def _tensor(array: Array, network: Network) -> Tensor:
    return torch.from_numpy(array).to(network.device)


def _optimizers(network: Network, schedule: Schedule) -> list[torch.optim.Optimizer]:
    tables = [m.weight for m in network.modules() if isinstance(m, nn.EmbeddingBag)]
    dense = [p for p in network.parameters() if not any(p is table for table in tables)]
    optimizers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(
            dense, schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
        )
    ]
    if tables:
        # Adagrad touches only the rows in use, and takes small steps for rows that it saw often.
        optimizers.append(
            torch.optim.Adagrad(
                tables, schedule.table_rate, initial_accumulator_value=schedule.table_damping
            )
        )
    return optimizers


def _rate_share(done: float, warm_up: float = 0.05) -> float:
    return min(0.01 + done / warm_up, (1 - done) / (1 - warm_up))


def _step(optimizers: Sequence[torch.optim.Optimizer], rate_share: float) -> None:
    nn.utils.clip_grad_norm_(optimizers[0].param_groups[0]["params"], 5.0, foreach=True)
    for optimizer in optimizers:
        optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * rate_share
        with torch.sparse.check_sparse_tensor_invariants(enable=False):  # type: ignore[no-untyped-call]
            optimizer.step()
        optimizer.zero_grad()


def _should_stop(progress: Progress, schedule: Schedule) -> bool:
    if progress.running_loss or not progress.losses:  # an epoch that has begun is finished
        return False
    if schedule.patience and progress.scores:
        since_best = (
            len(progress.scores) - 1 - max(int(np.argmax(progress.scores)), schedule.patience_from)
        )
        if since_best >= schedule.patience:
            return True
    return progress.seconds > schedule.max_seconds


def _save(
    path: Path | None, network: Network, optimizers: Sequence[torch.optim.Optimizer], done: Progress
) -> None:
    if path is None:
        return
    state = {
        "network": network.state_dict(),
        "optimizers": [optimizer.state_dict() for optimizer in optimizers],
        "progress": vars(done),
        "random": torch.get_rng_state(),
    }
    if network.device.type == "cuda":
        state["cuda_random"] = torch.cuda.get_rng_state(network.device)
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, partial := path.with_suffix(".partial"))
    partial.replace(path)


def _resume(
    path: Path | None, network: Network, optimizers: Sequence[torch.optim.Optimizer]
) -> Progress:
    if path is None or not path.exists():
        return Progress()
    state = torch.load(path, map_location="cpu", weights_only=True)
    network.load_state_dict(state["network"])
    for optimizer, saved in zip(optimizers, state["optimizers"], strict=True):
        optimizer.load_state_dict(saved)
    torch.set_rng_state(state["random"])
    if network.device.type == "cuda" and "cuda_random" in state:
        torch.cuda.set_rng_state(state["cuda_random"], network.device)
    log.info("going on from step %d of %s", state["progress"]["step"], path)
    return Progress(**state["progress"])
