"""Find the file that a model's name, a run's folder or a path stands for."""

import os
from pathlib import Path

from semline.core.errors import SemlineError
from semline.core.files import digest

SHIPPED = Path(__file__).parents[1] / "models"
WEIGHTS_FILE, EXPORTED_FILE = "model.safetensors", "model.onnx"
TORCH_SUFFIXES = (".safetensors", ".ckpt")  # any other model file is ONNX
SOURCE_KEY = "semline.exported_from"  # in an ONNX file's metadata: the digest of its weights' file


def check_format(path: Path, found: int, newest: int) -> None:
    if found > newest:
        raise SemlineError(f"{path}: made by a newer release of semline; upgrade to open it")


def damaged_model(name: object) -> SemlineError:
    return SemlineError(f"{name}: not a semline model, or a damaged one")


def is_export_of(exported: Path, weights: Path) -> bool:
    graph = exported.read_bytes()  # searching it needs no ONNX library
    if SOURCE_KEY.encode() in graph:
        return digest(weights).encode() in graph
    return exported.stat().st_mtime >= weights.stat().st_mtime  # it does not say


def locate_model(model: str | os.PathLike[str], trainable: bool = False) -> Path:
    """A run stands for its ONNX file, unless that is of other weights or `trainable` is set."""
    if model in ("default", "accurate"):
        return SHIPPED / f"{model}.onnx"
    path = Path(model)
    if path.is_file():
        return path
    for folder in (path, Path("runs") / path):
        weights, exported = folder / WEIGHTS_FILE, folder / EXPORTED_FILE
        if weights.is_file():
            is_current = not trainable and exported.is_file() and is_export_of(exported, weights)
            return exported if is_current else weights
        if exported.is_file():
            return exported
    if (Path("results", path.name) / "config.yaml").is_file():
        raise SemlineError(
            f"{model}: its scores are in the clone, but not its weights; train it with "
            f"`dvc repro package@{path.name}`, or `dvc pull` from a colleague's remote"
        )
    raise SemlineError(
        f"{model}: not a model; give default, accurate, a trained run or a model file"
    )
