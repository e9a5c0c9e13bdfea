"""Run an exported model, with no torch."""

from pathlib import Path

import onnxruntime

from semline.errors import SemlineError
from semline.geometry.lines import Array
from semline.model_header import ModelHeader

_GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider")


class OnnxModel:
    def __init__(self, path: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # A photo for each thread beats a thread for each slice of a small network.
        options.intra_op_num_threads = 1
        self.photos_at_once = threads
        gpus = [name for name in onnxruntime.get_available_providers() if name in _GPU_PROVIDERS]
        try:
            self.session = onnxruntime.InferenceSession(
                path, options, [*gpus, "CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise SemlineError(f"{path}: not a semline model, or a damaged one") from error
        self.header = ModelHeader.from_metadata(
            self.session.get_modelmeta().custom_metadata_map, path
        )
        self.names = [output.name for output in self.session.get_outputs()]

    def propose(self, pixels: Array) -> dict[str, Array]:
        outputs = self.session.run(None, {"image": pixels[None]})
        return {name: values[0] for name, values in zip(self.names, outputs, strict=True)}
