"""Where a run's files are."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from semline.base.errors import exit_on_error
from semline.model_files.locating import EXPORTED_FILE, WEIGHTS_FILE
from semline.training.config import load_typed
from semline.training.schema import Config


@dataclass(frozen=True)
class Run:
    work: Path  # large files, which DVC caches
    results: Path  # small files, which git keeps
    data_folder: Path | None = None

    @classmethod
    def of_variant(cls, name: str) -> "Run":
        return cls(Path("runs", name), Path("results", name))

    @classmethod
    def all_scored(cls) -> list["Run"]:
        return [cls.of_variant(p.parent.name) for p in sorted(Path("results").glob("*/curves.csv"))]

    @property
    def name(self) -> str:
        return self.results.name

    @cached_property
    def config(self) -> Config:
        return load_typed(Config, self.results / "config.yaml")

    @property
    def data(self) -> Path:
        return self.data_folder or Path("data", self.config.data.name)

    def split(self, name: str) -> Path:
        return self.work / "splits" / f"{name}.jsonl"

    @property
    def data_hash(self) -> Path:
        return self.work / "splits" / "sha256.txt"

    @property
    def line_pools(self) -> Path:
        return self.work / "line_pools.npy"

    @property
    def weights(self) -> Path:
        return self.work / WEIGHTS_FILE

    @property
    def exported(self) -> Path:
        return self.work / EXPORTED_FILE

    @property
    def validation(self) -> Path:
        return self.results / "validation.json"

    @property
    def training(self) -> Path:
        return self.results / "training.json"

    @property
    def predictions(self) -> Path:
        return self.results / "predictions.jsonl"

    @property
    def metrics(self) -> Path:
        return self.results / "metrics.json"

    @property
    def details(self) -> Path:
        return self.results / "details.json"

    @property
    def curves(self) -> Path:
        return self.results / "curves.csv"


def run_stage(stage: Callable[[Run], None]) -> None:
    """Run a stage on `VARIANT`, or on `WORK RESULTS DATA`, from the command line."""
    with exit_on_error():
        arguments = sys.argv[1:]
        stage(Run.of_variant(arguments[0]) if len(arguments) == 1 else Run(*map(Path, arguments)))
