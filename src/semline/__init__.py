"""Find the lines that organise a photograph, and use them."""

import os
from typing import Any

import lazy_loader

from semline.core.errors import deferring_missing_extra

__version__ = "0.4.0"

# These libraries report home unless told otherwise before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("NO_ALBUMENTATIONS_UPDATE", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")

# The public names are in __init__.pyi. Each is imported on first use, since some need torch.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    return deferring_missing_extra("train", f"semline.{name}", lambda: _load(name))
