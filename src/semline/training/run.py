"""Where a run's files are."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from semline.core.errors import SemlineError
from semline.core.model_files import EXPORTED_FILE, WEIGHTS_FILE
from semline.datasets.local import local_copy
from semline.training.config.saving import load_config
from semline.training.config.schema import Config, EdgeNetConfig, LineConfig

BOUNDARIES = "boundaries"  # the run that trains the edge network; its variants are inside it


def _work_file(name: str) -> Any:
    return property(lambda run: run.work / name)


def _result_file(name: str) -> Any:
    return property(lambda run: run.results / name)


@dataclass(frozen=True)
class Run:
    """A variant of a DVC pipeline, or a run of `semline train`, whose two folders are one."""

    work: Path  # large files, which DVC caches
    results: Path  # small files, which git keeps

    data_hash = _work_file("splits/sha256.txt")
    line_pools = _work_file("line_pools.npy")
    weights = _work_file("weights.safetensors")  # as trained, with the validation's decoding
    model = _work_file(WEIGHTS_FILE)  # the same with the final decoding
    exported = _work_file(EXPORTED_FILE)
    edge_network = _work_file("edges.onnx")
    boundary_model = _work_file("model.npz")
    config_file = _result_file("config.yaml")
    training = _result_file("training.json")
    validation = _result_file("validation.json")
    predictions = _result_file("predictions.jsonl")
    metrics = _result_file("metrics.json")
    details = _result_file("details.json")
    curves = _result_file("curves.csv")

    @classmethod
    def of_variant(cls, name: str) -> "Run":
        """An absolute path in place of the name gives the run of `semline train` in it."""
        return cls(Path("runs", name), Path("results", name))

    @classmethod
    def scored_variants(cls, within: str = "") -> list["Run"]:
        names = [path.parent.name for path in Path("results", within).glob("*/metrics.json")]
        runs = [cls.of_variant(str(Path(within, name))) for name in sorted(names)]
        return [run for run in runs if run.config_file.is_file()]

    @property
    def name(self) -> str:
        return self.results.name

    @property
    def is_variant(self) -> bool:
        return self.work != self.results

    @property
    def trained(self) -> "Run":
        """The run whose training this one scores."""
        shares_it = self.is_variant and self.results.parent == Path("results", BOUNDARIES)
        return self.of_variant(BOUNDARIES) if shares_it else self

    @property
    def headline(self) -> Path:
        """The few scores that DVC's tables show, as those have a column for every number."""
        return self.results.with_name(f"{self.name}.json")

    def split(self, name: str) -> Path:
        return self.work / "splits" / f"{name}.jsonl"

    @cached_property
    def config(self) -> Config:
        return load_config(self.config_file)

    @property
    def line_config(self) -> LineConfig:
        if not isinstance(self.config, LineConfig):
            raise SemlineError(f"model: {self.config.model.target} belongs in pipelines/boundaries")
        return self.config

    @property
    def edge_config(self) -> EdgeNetConfig:
        if not isinstance(self.config, EdgeNetConfig):
            raise SemlineError(f"model: {self.config.model.target} finds lines, not boundaries")
        return self.config

    @property
    def scored_model(self) -> Path:
        return self.exported if self.line_config.export else self.model

    def data_folder(self, name: str) -> Path:
        """A variant reads the copy that DVC has hashed."""
        if name == self.config.data.name and self.config.data.folder:
            return Path(self.config.data.folder)
        return (not self.is_variant and local_copy(name)) or Path("data", name)

    @property
    def data(self) -> Path:
        return self.data_folder(self.config.data.name)
