"""Find the lines that organise a photograph, and use them."""

import importlib
import os
from typing import TYPE_CHECKING, Any

from semline.base.errors import SemlineError, needs_extra

if TYPE_CHECKING:
    from semline.applications.objects import ObjectFinder
    from semline.applications.simplified import Simplified
    from semline.applications.simplify import simplify
    from semline.boundaries.detector import BoundaryDetector
    from semline.boundaries.own_model import fit_boundaries
    from semline.boundaries.results import Boundaries
    from semline.datasets.review import check_data, export_labelme
    from semline.detection.detector import Detector
    from semline.detection.results import Line, Result
    from semline.levelling.folder import level_photos
    from semline.levelling.horizon import Horizon, find_horizon
    from semline.levelling.plan import Levelling, plan_level
    from semline.metrics.boundary_evaluation import evaluate_boundaries
    from semline.metrics.evaluation import evaluate_horizon, evaluate_lines
    from semline.network.export import export
    from semline.stages.single_run import train

__version__ = "0.2.0"
__all__ = [
    "Boundaries",
    "BoundaryDetector",
    "Detector",
    "Horizon",
    "Levelling",
    "Line",
    "ObjectFinder",
    "Result",
    "SemlineError",
    "Simplified",
    "check_data",
    "evaluate_boundaries",
    "evaluate_horizon",
    "evaluate_lines",
    "export",
    "export_labelme",
    "find_horizon",
    "fit_boundaries",
    "level_photos",
    "plan_level",
    "simplify",
    "train",
]

# Names are imported on first use: some need torch, and the command's help needs none.
_HOMES = {
    "levelling.horizon": ("Horizon", "find_horizon"),
    "levelling.plan": ("Levelling", "plan_level"),
    "levelling.folder": ("level_photos",),
    "applications.objects": ("ObjectFinder",),
    "applications.simplified": ("Simplified",),
    "applications.simplify": ("simplify",),
    "boundaries.detector": ("BoundaryDetector",),
    "boundaries.own_model": ("fit_boundaries",),
    "boundaries.results": ("Boundaries",),
    "datasets.review": ("check_data", "export_labelme"),
    "detection.detector": ("Detector",),
    "detection.results": ("Line", "Result"),
    "metrics.boundary_evaluation": ("evaluate_boundaries",),
    "metrics.evaluation": ("evaluate_horizon", "evaluate_lines"),
    "network.export": ("export",),
    "stages.single_run": ("train",),
}

# These libraries report home unless told otherwise before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("NO_ALBUMENTATIONS_UPDATE", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            with needs_extra("train", f"semline.{name}"):
                return getattr(importlib.import_module(f"semline.{module}"), name)
    raise AttributeError(f"module 'semline' has no attribute {name!r}")
