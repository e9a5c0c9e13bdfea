"""Find the file that a model's name, a run's folder or a path stands for."""

import os
from pathlib import Path

from semline.base.errors import SemlineError

SHIPPED = Path(__file__).parents[1] / "models"
WEIGHTS_FILE, EXPORTED_FILE = "model.safetensors", "model.onnx"


def check_format(path: Path, found: int, newest: int) -> None:
    if found > newest:
        raise SemlineError(f"{path}: made by a newer release of semline; upgrade to open it")


def locate_model(model: str | os.PathLike[str], prefer: str = EXPORTED_FILE) -> Path:
    """In a run that has both files, take the one named `prefer`."""
    if model in ("default", "accurate"):
        return SHIPPED / f"{model}.onnx"
    path = Path(model)
    if path.is_file():
        return path
    for folder in (path, Path("runs") / path):
        for name in (prefer, WEIGHTS_FILE, EXPORTED_FILE):
            if (folder / name).is_file():
                return folder / name
    raise SemlineError(
        f"{model}: not a model; give default, accurate, a trained run or a model file"
    )
