"""A linear-chain conditional random field over drop and keep."""

import torch
from torch import Tensor, nn

_EDGE = 2


class Crf(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(3, 3))  # as `decoders.viterbi` reads them

    def loss(self, scores: Tensor, tags: Tensor) -> Tensor:
        """Return the negative log-likelihood of `tags`, summed over titles."""
        path = nn.functional.pad(tags, (1, 1), value=_EDGE)
        right = scores.gather(2, tags[..., None]).sum()
        right = right + self.transitions[path[:, :-1], path[:, 1:]].sum()
        total = scores[:, 0] + self.transitions[_EDGE, :_EDGE]
        for word in scores[:, 1:].unbind(1):
            total = (total[:, :, None] + self.transitions[:_EDGE, :_EDGE]).logsumexp(1) + word
        return (total + self.transitions[:_EDGE, _EDGE]).logsumexp(1).sum() - right
