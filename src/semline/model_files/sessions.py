"""Open an ONNX graph, on a GPU where the runtime has one."""

from pathlib import Path
from typing import Any

import onnxruntime

from semline.base.errors import SemlineError

_GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider")


class _Session(onnxruntime.InferenceSession):
    """Pickles as its graph, so that whatever holds one can be sent to another process."""

    opened_from: tuple[Path | bytes, str]

    def __reduce__(self) -> tuple[Any, ...]:
        return open_session, self.opened_from


def open_session(graph: Path | bytes, name: object) -> onnxruntime.InferenceSession:
    """`name` is what to call the model if it is damaged."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    # A photo for each thread beats a thread for each slice of a small network.
    options.intra_op_num_threads = 1
    gpus = [kind for kind in onnxruntime.get_available_providers() if kind in _GPU_PROVIDERS]
    try:
        session = _Session(graph, options, [*gpus, "CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise SemlineError(f"{name}: not a semline model, or a damaged one") from error
    session.opened_from = graph.absolute() if isinstance(graph, Path) else graph, str(name)
    return session
