"""What a model file says about itself, in safetensors, checkpoints and ONNX alike."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from semline.core.model_files import check_format, damaged_model

FORMAT_VERSION = 3  # what each adds to the one before has defaults
_KEY = "semline"
_LARGEST_SIDE = 4096


@dataclass
class Decoding:
    """How a network's proposals become lines."""

    threshold: float
    primary_threshold: float
    overlap: float
    rank_by: str
    snap: bool = False
    calibration: tuple[float, float] | None = None  # a slope and intercept for the scores' logits
    selection: str = "threshold"  # or harmony, whose threshold is for pairs of lines

    def __post_init__(self) -> None:
        for name in ("threshold", "primary_threshold", "overlap"):
            if not 0 <= getattr(self, name) <= 1:
                raise ValueError(f"{name} is not between 0 and 1")
        if self.rank_by not in ("score", "edges"):
            raise ValueError("rank_by is neither score nor edges")
        if self.selection not in ("threshold", "harmony"):
            raise ValueError("selection is neither threshold nor harmony")
        if self.calibration is not None:
            slope, intercept = map(float, self.calibration)
            if not (0 < slope < math.inf and math.isfinite(intercept)):
                raise ValueError("calibration is not a positive slope and an intercept")
            self.calibration = slope, intercept


@dataclass(frozen=True)
class ModelHeader:
    network: dict[str, Any]  # a `NetworkSpec`
    decoding: Decoding

    def __post_init__(self) -> None:
        if type(self.image_size) is not int or not 0 < self.image_size <= _LARGEST_SIDE:
            raise ValueError(f"image_size is not between 1 and {_LARGEST_SIDE}")

    @property
    def image_size(self) -> int:
        side: int = self.network["head"]["image_size"]
        return side

    def to_metadata(self) -> dict[str, str]:
        return {_KEY: json.dumps({"format": FORMAT_VERSION, **asdict(self)})}

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, str] | None, path: Path) -> "ModelHeader":
        try:
            values = json.loads((metadata or {})[_KEY])
            check_format(path, values["format"], FORMAT_VERSION)
            return cls(values["network"], Decoding(**values["decoding"]))
        except (KeyError, TypeError, ValueError, RecursionError) as error:
            raise damaged_model(path) from error
