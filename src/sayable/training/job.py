"""What one training run is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch

from sayable.errors import SayableError
from sayable.model.folder import ModelFiles
from sayable.tables.pairs import Pair


@dataclass(frozen=True, kw_only=True)
class Job:
    pairs: Sequence[Pair] = ()
    held_out: Sequence[Pair] = ()
    unlabelled: Sequence[str] = ()
    queries: dict[str, int | None] = field(default_factory=dict)
    """Each search, with how often it was made if that is known."""
    vectors: Path | None = None
    start: ModelFiles | None = None
    """The model to go on from."""
    synthetic: bool = False
    kept_weight: float | None = None
    epochs: int | None = None
    seed: int = 0
    device: str = "cpu"
    work: Path | None = None
    """Where checkpoints go."""

    def checkpoint(self, name: str) -> Path | None:
        return self.work / f"{name}.pt" if self.work else None


def choose_device(name: str | None) -> str:
    name = name or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        torch.zeros(1, device=name)
    except RuntimeError, AssertionError:
        raise SayableError(f"PyTorch cannot use the device {name!r}; try --device cpu") from None
    return name
