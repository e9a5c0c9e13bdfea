"""Open an ONNX graph, on a GPU where that is faster."""

import os
from pathlib import Path
from typing import Any

import onnxruntime

from semline.core.errors import SemlineError, memory_for
from semline.core.model_files import damaged_model

_GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider")
# GPUs lack these 8-bit operators, so every layer's values would be copied there and back.
_CPU_OPERATORS = (b"DynamicQuantizeLinear", b"DynamicQuantizeMatMul")

# onnxruntime reads this at import, which in a user's program may come before semline sets it.
if os.environ.get("ORT_DISABLE_TELEMETRY") == "1":
    onnxruntime.disable_telemetry_events()


class _Session(onnxruntime.InferenceSession):
    """Pickles as its graph, so that whatever holds one can be sent to another process."""

    opened_from: tuple[Path | bytes, str]

    def __reduce__(self) -> tuple[Any, ...]:
        return open_session, self.opened_from


def providers_for(graph: Path | bytes, available: list[str]) -> list[str]:
    if gpus := [kind for kind in available if kind in _GPU_PROVIDERS]:
        content = graph.read_bytes() if isinstance(graph, Path) else graph
        if not any(operator in content for operator in _CPU_OPERATORS):
            return [*gpus, "CPUExecutionProvider"]
    return ["CPUExecutionProvider"]


def open_session(graph: Path | bytes, name: object) -> onnxruntime.InferenceSession:
    """`name` is what to call the model if it is damaged."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    # A photo for each thread beats a thread for each slice of a small network.
    options.intra_op_num_threads = 1
    try:
        with memory_for(name):
            providers = providers_for(graph, onnxruntime.get_available_providers())
            session = _Session(graph, options, providers)
    except SemlineError:
        raise
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise damaged_model(name) from error
    session.opened_from = graph.absolute() if isinstance(graph, Path) else graph, str(name)
    return session
