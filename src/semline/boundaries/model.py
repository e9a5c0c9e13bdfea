"""A fitted boundary model, and its file: a NumPy archive that holds no pickle."""

import io
import json
import os
import zipfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from semline.boundaries.counts import Counts
from semline.boundaries.exemplars import Exemplars
from semline.boundaries.priors import Priors
from semline.boundaries.settings import ConceptSettings, RegionSettings, Weighting
from semline.boundaries.weights import Calibration
from semline.core.errors import SemlineError
from semline.core.files import write_bytes
from semline.core.model_files import SHIPPED, check_format
from semline.wordnet.hierarchy import Hierarchy

FORMAT_VERSION = 1
SUFFIX = ".npz"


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
        for name, content in (
            ("header", json.dumps(header).encode()),
            ("edges", self.edge_network),
        ):
            arrays[name] = np.frombuffer(content, np.uint8)
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **arrays)
        write_bytes(path, buffer.getvalue())

    @classmethod
    def load(cls, model: str | os.PathLike[str] = "default") -> "BoundaryModel":
        path = SHIPPED / f"boundaries{SUFFIX}" if model == "default" else Path(model)
        if not path.is_file():
            raise SemlineError(f"{model}: not a boundary model; give default or a model file")
        try:
            with path.open("rb") as file, np.load(file) as stored:
                header = json.loads(stored["header"].tobytes())
                check_format(path, header["format"], FORMAT_VERSION)

                def group(name: str) -> dict[str, Any]:
                    return {
                        k.partition(".")[2]: stored[k] for k in stored if k.startswith(f"{name}.")
                    }

                return cls(
                    RegionSettings(**header["regions"]),
                    ConceptSettings(**header["concepts"]),
                    Weighting(**header["weighting"]),
                    stored["edges"].tobytes(),
                    Exemplars(**group("classic")),
                    Exemplars(**group("learnt")),
                    Priors(Hierarchy(**header["hierarchy"]), Counts(**group("counts"))),
                    Calibration(**header["calibration"]),
                    header["notice"],
                )
        except (
            OSError,
            EOFError,
            KeyError,
            TypeError,
            ValueError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise SemlineError(f"{path}: not a boundary model, or a damaged one") from error
