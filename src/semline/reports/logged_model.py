"""Log a trained model, so that `mlflow models serve` can answer with it."""

import shutil
import tempfile
import warnings
from importlib import metadata
from pathlib import Path

import mlflow
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema

from semline.core.model_files import SHIPPED

_PACKAGE = Path(__file__).parents[1]
_FOR_WEIGHTS = ("safetensors", "timm", "torch", "torchvision")


def log_model(run_id: str, model: Path) -> str:
    """Returns its URI.

    semline goes in as code: a requirement of that name would fetch somebody else's package.
    """
    requirements = [line for line in metadata.requires("semline") or () if "extra ==" not in line]
    if model.suffix == ".safetensors":
        requirements += [f"{name}=={metadata.version(name).split('+')[0]}" for name in _FOR_WEIGHTS]
    with (
        tempfile.TemporaryDirectory() as folder,
        mlflow.start_run(run_id, nested=True),
        warnings.catch_warnings(action="ignore"),  # advice on type hints and input examples
    ):
        unneeded = shutil.ignore_patterns("__pycache__", SHIPPED.name)
        code = shutil.copytree(_PACKAGE, Path(folder, "semline"), ignore=unneeded)
        logged = mlflow.pyfunc.log_model(
            name="model",
            python_model=str(Path(__file__).with_name("served_model.py")),
            artifacts={"model": str(model)},
            code_paths=[str(code)],
            signature=ModelSignature(Schema([ColSpec("binary", "image")])),
            pip_requirements=requirements,
        )
    return str(logged.model_uri)
