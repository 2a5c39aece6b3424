"""Layers that the networks share. Each reads and returns [titles, words, width]."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Spends one random byte on each value. PyTorch's own takes a sixth of a step on a CPU."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self._dropped_bytes = round(share * 256)

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self._dropped_bytes):
            return values
        noise = values.new_empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = noise.view(torch.uint8)[: values.numel()].view(values.shape) >= self._dropped_bytes
        return values * (kept.view(torch.uint8).to(values.dtype) / (1 - self._dropped_bytes / 256))


class Recurrent(nn.Module):
    """Stacked LSTMs, kept as separate layers so that they can be unfrozen one by one."""

    def __init__(
        self, *, width: int, hidden: int, depth: int, dropout: float, both_ways: bool = True
    ) -> None:
        super().__init__()
        self.width = hidden * (2 if both_ways else 1)
        self.dropout = Dropout(dropout)
        self.layers = nn.ModuleList(
            nn.LSTM(self.width if level else width, hidden, bidirectional=both_ways)
            for level in range(depth)
        )

    def forward(self, words: Tensor) -> Tensor:
        states = words.transpose(0, 1)
        for layer in self.layers:
            states, _ = layer(self.dropout(states))
        return states.transpose(0, 1)


class MultiplicativeAttention(nn.Module):
    """Each word becomes a mix of all words, weighted by softmax(xᵢ · W xⱼ)."""

    def __init__(self, *, width: int, reach: int | None = None) -> None:
        super().__init__()
        self.similarity = nn.Linear(width, width, bias=False)
        self.reach = reach

    def forward(self, words: Tensor) -> Tensor:
        scores = words @ self.similarity(words).transpose(1, 2)
        if self.reach is not None:
            places = torch.arange(words.shape[1], device=words.device)
            scores = scores.masked_fill((places[:, None] - places).abs() > self.reach, -torch.inf)
        mixed: Tensor = scores.softmax(-1) @ words
        return mixed


class MultiHeadAttention(nn.Module):
    def __init__(self, *, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.into = nn.Linear(width, 3 * width)
        self.out = nn.Linear(width, width)

    def forward(self, words: Tensor) -> Tensor:
        titles, length, width = words.shape
        parts = self.into(words).reshape(titles, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        mixed = nn.functional.scaled_dot_product_attention(parts[0], parts[1], parts[2])
        output: Tensor = self.out(mixed.transpose(1, 2).reshape(titles, length, width))
        return output
