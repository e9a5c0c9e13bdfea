"""A run's saved results, read without the training extra and whichever release wrote them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from semline.core.errors import SemlineError
from semline.core.files import read_json, read_text
from semline.datasets.local import local_copy

CONFIG_FILE, PREDICTIONS_FILE = "config.yaml", "predictions.jsonl"
# The keys in which the seeds of one recipe may differ.
_NOT_RECIPE = ("seed", "name", "overrides", "sweep", "hardware")


def is_run(folder: Path) -> bool:
    return (folder / CONFIG_FILE).is_file() or (folder / PREDICTIONS_FILE).is_file()


@dataclass(frozen=True)
class SavedRun:
    folder: Path  # a run of `semline train`, or a variant's folder in results/

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def is_variant(self) -> bool:
        return self.folder.absolute().parent.name == "results"

    @property
    def work(self) -> Path:
        """The folder of its weights and splits."""
        return self.folder.parent.parent / "runs" / self.name if self.is_variant else self.folder

    @property
    def predictions(self) -> Path:
        return self.folder / PREDICTIONS_FILE

    @property
    def test_labels(self) -> Path:
        return self.work / "splits" / "test.jsonl"

    def read(self, name: str) -> dict[str, Any]:
        """One of its JSON files, such as "metrics", or nothing if the run has not got that far."""
        file = self.folder / f"{name}.json"
        return dict(read_json(file)) if file.is_file() else {}

    @cached_property
    def config(self) -> dict[str, Any]:
        file = self.folder / CONFIG_FILE
        try:
            return dict(yaml.safe_load(read_text(file))) if file.is_file() else {}
        except (yaml.YAMLError, TypeError, ValueError) as error:
            raise SemlineError(f"{file}: not a run's config: {error}") from error

    @property
    def recipe(self) -> dict[str, Any]:
        return {key: value for key, value in self.config.items() if key not in _NOT_RECIPE}

    @property
    def overrides(self) -> list[str]:
        """Those that shape its recipe."""
        words = [str(word).lstrip("+") for word in self.config.get("overrides", [])]
        return [word for word in words if word.split("=")[0].split(".")[0] not in _NOT_RECIPE]

    @property
    def is_synthetic(self) -> bool:
        return bool(self.config["data"]["synthetic"])

    @property
    def data_folder(self) -> Path | None:
        """Its data set, if that is at hand."""
        if not (data := self.config.get("data")):
            return None
        places = [data.get("folder"), Path("data", data["name"]), local_copy(data["name"])]
        return next((Path(place) for place in places if place and Path(place).is_dir()), None)


def runs_in(folder: Path) -> list[SavedRun]:
    """Hydra's own hidden folders are passed over."""
    return [SavedRun(inner) for inner in sorted(folder.glob("[!.]*")) if is_run(inner)]


def group_by_recipe(runs: Iterable[SavedRun]) -> list[list[SavedRun]]:
    groups: list[list[SavedRun]] = []
    for run in runs:
        if group := next((group for group in groups if group[0].recipe == run.recipe), None):
            group.append(run)
        else:
            groups.append([run])
    return groups
