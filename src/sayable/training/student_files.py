"""Writes a student as ONNX, and reads it back for further training.

The graph is written out by hand. A traced one has three times the nodes, and for a single title
it is the nodes that take the time.
"""

from dataclasses import asdict, fields, replace

import numpy as np
import onnx
import safetensors.torch
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from sayable.model.features import WordFeatures
from sayable.model.folder import LEXICON, NETWORK, WEIGHTS, ModelFiles, Settings
from sayable.model.lexicon import Lexicon
from sayable.model.runtime import INPUT, OUTPUT
from sayable.model.tags import Tag
from sayable.training.batches import Array
from sayable.training.table_tagger import TableSizes, TableTagger

_TABLE = "table"
_ONNX_GATE_ORDER = [0, 3, 1, 2]


def student_model(student: TableTagger, lexicon: Lexicon, settings: Settings) -> ModelFiles:
    """Fill in `settings` for this student. Its table is stored once, as 8-bit integers."""
    student.fold_vectors()
    weights = {name: value.cpu() for name, value in student.state_dict().items()}
    table = weights.pop("table.weight").numpy()
    # One fixed scale makes a word's sum exact, and so the same in any batch.
    scale = float(np.abs(table).max()) / 127
    graph = _graph(student, np.round(table / scale).astype(np.int8), scale)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)
    features, files = student.features.saved()
    files[NETWORK] = model.SerializeToString()
    files[WEIGHTS] = safetensors.torch.save(weights)
    files[LEXICON] = lexicon.to_bytes()
    network = {"sizes": asdict(student.sizes), "table_scale": scale}
    return ModelFiles(replace(settings, features=features, network=network), files)


def load_student(model: ModelFiles, features: WordFeatures) -> TableTagger:
    """Words that `features` adds to the model's own start as the unknown word."""
    settings = model.settings.network
    graph = onnx.load_model_from_string(model.files[NETWORK]).graph
    stored = next(tensor for tensor in graph.initializer if tensor.name == _TABLE)
    table = torch.tensor(numpy_helper.to_array(stored)) * settings["table_scale"]
    new_words = table[features.unknown_row].expand(features.rows - len(table), -1)
    sizes = {field.name: settings["sizes"][field.name] for field in fields(TableSizes)}
    student = TableTagger(features, TableSizes(**sizes))
    weights = safetensors.torch.load(model.files[WEIGHTS])
    student.load_state_dict({**weights, "table.weight": torch.cat([table, new_words])})
    return student


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Array | Tensor | list[int], name: str = "") -> str:
        array = value.detach().cpu().numpy() if isinstance(value, Tensor) else np.array(value)
        self.constants.append(numpy_helper.from_array(array, name or f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def add(self, operation: str, *inputs: str, output: str = "", **attributes: object) -> str:
        output = output or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, inputs, [output], **attributes))  # type: ignore[arg-type]
        return output

    def linear(self, states: str, layer: nn.Linear) -> str:
        return self.add("Gemm", states, self.constant(layer.weight.T), self.constant(layer.bias))


def _graph(student: TableTagger, table: Array, scale: float) -> onnx.GraphProto:
    graph = _Graph()
    by_word = graph.add("Transpose", INPUT, perm=[1, 0, 2])
    parts = graph.constant([WordFeatures.CELLS - 2, 1, 1])
    graph.nodes.append(
        helper.make_node("Split", [by_word, parts], ["own", "left", "right"], axis=2)
    )
    before = graph.add("Pad", "left", graph.constant([1, 0, 0, -1, 0, 0]))
    rows = graph.add("Concat", "own", graph.add("BitwiseXor", before, "right"), axis=2)
    embeddings = graph.add("Gather", graph.constant(table, _TABLE), rows)
    embeddings = graph.add("Cast", embeddings, to=TensorProto.FLOAT)
    states = graph.add("ReduceSum", embeddings, graph.constant([2]), keepdims=0)

    layers = student.recurrent.layers
    for level, layer in enumerate(layers):
        bias = torch.cat([_gates(layer, "bias_ih"), _gates(layer, "bias_hh")], dim=1)
        weights = _gates(layer, "weight_ih") * (1 if level else scale), _gates(layer, "weight_hh")
        states = graph.add(
            "LSTM",
            states,
            *map(graph.constant, (*weights, bias)),
            direction="bidirectional",
            hidden_size=student.sizes.hidden,
        )
        # From [words, directions, titles, hidden] to the next LSTM's input, or to one row a word.
        is_last = level == len(layers) - 1
        states = graph.add("Transpose", states, perm=[2, 0, 1, 3] if is_last else [0, 2, 1, 3])
        shape = [-1, student.recurrent.width] if is_last else [0, 0, -1]
        states = graph.add("Reshape", states, graph.constant(shape))

    scores = graph.linear(graph.add("Relu", graph.linear(states, student.hidden)), student.scores)
    graph.add("Softmax", scores, output=OUTPUT, axis=-1)
    return helper.make_graph(
        graph.nodes,
        "student",
        [helper.make_tensor_value_info(INPUT, TensorProto.INT32, ["b", "n", WordFeatures.CELLS])],
        [helper.make_tensor_value_info(OUTPUT, TensorProto.FLOAT, ["words", len(Tag)])],
        graph.constants,
    )


def _gates(layer: nn.Module, name: str) -> Tensor:
    """Return a parameter of both directions, with its gates in ONNX's order."""
    both = torch.stack([layer.get_parameter(f"{name}_l0{way}") for way in ("", "_reverse")])
    return torch.cat([both.chunk(4, dim=1)[gate] for gate in _ONNX_GATE_ORDER], dim=1)
