"""What a model file says about itself, in safetensors and ONNX alike."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from semline.base.errors import SemlineError
from semline.model_files.locating import check_format

FORMAT_VERSION = 1
_KEY = "semline"


@dataclass
class Decoding:
    """How a network's proposals become lines."""

    threshold: float
    primary_threshold: float
    overlap: float
    rank_by: str


@dataclass(frozen=True)
class ModelHeader:
    network: dict[str, Any]  # a `NetworkSpec`
    decoding: Decoding

    @property
    def image_size(self) -> int:
        return int(self.network["head"]["image_size"])

    def to_metadata(self) -> dict[str, str]:
        return {_KEY: json.dumps({"format": FORMAT_VERSION, **asdict(self)})}

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, str] | None, path: Path) -> "ModelHeader":
        try:
            values = json.loads((metadata or {})[_KEY])
            check_format(path, values["format"], FORMAT_VERSION)
            return cls(values["network"], Decoding(**values["decoding"]))
        except (KeyError, TypeError, ValueError) as error:
            raise SemlineError(f"{path}: not a semline model, or a damaged one") from error
