"""Traces any network to ONNX, in the form that the runtime expects."""

import io
import warnings

import torch
from torch import Tensor, nn

from sayable.model.runtime import INPUT, OUTPUT
from sayable.model.tags import Tag
from sayable.training.batches import Array
from sayable.training.loop import Network


class _AllTags(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, cells: Tensor) -> Tensor:
        probabilities = self.network(cells).flatten(0, 1).softmax(-1)
        return nn.functional.pad(probabilities, (0, len(Tag) - probabilities.shape[-1]))


def traced(network: Network, example: Array) -> bytes:
    """`example` is one title's cells."""
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _AllTags(network.cpu()).eval(),
            (torch.from_numpy(example)[None].repeat(2, 1, 1),),
            file,  # type: ignore[arg-type]
            dynamo=False,  # the newer exporter fixes an LSTM's length to the example's
            opset_version=18,
            input_names=[INPUT],
            output_names=[OUTPUT],
            dynamic_axes={INPUT: {0: "titles", 1: "length"}, OUTPUT: {0: "words"}},
        )
    return file.getvalue()
