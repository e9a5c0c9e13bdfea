"""What `mlflow models serve` runs: a column `image` of photos' bytes in, a row for each out."""

import base64
from pathlib import Path
from typing import Any

import mlflow
from pandas import DataFrame

import semline


class ServedModel(mlflow.pyfunc.PythonModel):  # type: ignore[name-defined]
    def load_context(self, context: Any) -> None:
        path = Path(context.artifacts["model"])
        self.finds_lines = path.suffix != ".npz"
        kind = semline.Detector if self.finds_lines else semline.BoundaryDetector
        self.detector: Any = kind(path)

    def _row(self, content: bytes) -> dict[str, Any]:
        found = self.detector.detect(content)
        if self.finds_lines:
            return {key: value for key, value in found.to_row().items() if key != "image"}
        return {"png": base64.b64encode(found.to_png()).decode()}

    def predict(self, context: Any, model_input: DataFrame, params: Any = None) -> list[Any]:
        return [self._row(content) for content in model_input["image"]]


mlflow.models.set_model(ServedModel())
