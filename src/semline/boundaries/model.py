"""A fitted boundary model, and its file: a NumPy archive that holds no pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from semline.boundaries.counts import Counts
from semline.boundaries.exemplars import Exemplars
from semline.boundaries.priors import Priors
from semline.boundaries.settings import ConceptSettings, Weighting
from semline.boundaries.weights import Calibration
from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.core.files import StrPath, write_bytes
from semline.core.model_files import check_format
from semline.segmentation.edges import SHIPPED_MODEL
from semline.segmentation.partition import RegionSettings
from semline.wordnet.hierarchy import Hierarchy

FORMAT_VERSION = 1
_DAMAGE = (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)


def _group(arrays: Mapping[str, Array], prefix: str) -> dict[str, Array]:
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}


@dataclass(frozen=True)
class BoundaryModel:
    regions: RegionSettings
    concepts: ConceptSettings
    weighting: Weighting
    edge_network: bytes  # ONNX
    classic: Exemplars  # of colour and texture, for mean-shift regions
    learnt: Exemplars  # of the edge network's features, for watershed regions
    priors: Priors
    calibration: Calibration
    notice: str  # WordNet's licence asks that it goes with every copy

    def save(self, path: Path) -> None:
        header: dict[str, Any] = {"format": FORMAT_VERSION, "notice": self.notice}
        header["hierarchy"] = asdict(self.priors.hierarchy)
        for name in ("regions", "concepts", "weighting", "calibration"):
            header[name] = asdict(getattr(self, name))
        groups = {"classic": self.classic, "learnt": self.learnt, "counts": self.priors.counts}
        arrays = {
            f"{group}.{k}": v for group, part in groups.items() for k, v in vars(part).items()
        }
        arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
        arrays["edges"] = np.frombuffer(self.edge_network, np.uint8)
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **arrays)
        write_bytes(path, buffer.getvalue())

    @classmethod
    def load(cls, model: StrPath = "default") -> "BoundaryModel":
        path = SHIPPED_MODEL if model == "default" else Path(model)
        if not path.is_file():
            raise SemlineError(f"{model}: not a boundary model; give default or a model file")
        try:
            with path.open("rb") as file, np.load(file) as stored:
                header = json.loads(stored["header"].tobytes())
                check_format(path, header["format"], FORMAT_VERSION)
                return cls(
                    RegionSettings(**header["regions"]),
                    ConceptSettings(**header["concepts"]),
                    Weighting(**header["weighting"]),
                    stored["edges"].tobytes(),
                    Exemplars(**_group(stored, "classic.")),
                    Exemplars(**_group(stored, "learnt.")),
                    Priors(Hierarchy(**header["hierarchy"]), Counts(**_group(stored, "counts."))),
                    Calibration(**header["calibration"]),
                    header["notice"],
                )
        except _DAMAGE as error:
            raise SemlineError(f"{path}: not a boundary model, or a damaged one") from error
