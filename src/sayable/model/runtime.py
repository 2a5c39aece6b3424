"""ONNX Runtime, kept quiet and on the calling thread."""

import os

# Its builds report usage over the network and keep a database in the home folder, unless this
# is set before the import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from onnxruntime import InferenceSession, SessionOptions

INPUT = "cells"
OUTPUT = "probabilities"


def open_session(network: bytes) -> InferenceSession:
    """Without a thread pool, a session survives `fork` and always adds in the same order."""
    options = SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    return InferenceSession(network, options, providers=["CPUExecutionProvider"])
