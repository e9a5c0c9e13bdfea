"""Run an exported model, with no torch."""

from pathlib import Path

from semline.core.arrays import Array
from semline.core.model_header import ModelHeader
from semline.core.onnx_sessions import open_session


class OnnxModel:
    def __init__(self, path: Path, threads: int) -> None:
        self.session, self.photos_at_once = open_session(path, path), threads
        self.header = ModelHeader.from_metadata(
            self.session.get_modelmeta().custom_metadata_map, path
        )
        self.names = [output.name for output in self.session.get_outputs()]

    def propose(self, pixels: Array) -> dict[str, Array]:
        outputs = self.session.run(None, {"image": pixels[None]})
        return {name: values[0] for name, values in zip(self.names, outputs, strict=True)}
