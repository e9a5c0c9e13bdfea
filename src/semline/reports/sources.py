"""Find what a name on the command line stands for: predictions, a model, a run or its seeds."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from semline.core.errors import SemlineError
from semline.core.files import StrPath
from semline.core.model_files import SHIPPED, TORCH_SUFFIXES, locate_model
from semline.reports.saved_runs import PREDICTIONS_FILE, SavedRun, is_run, runs_in
from semline.reports.sweeps import find_arms

System = StrPath | Sequence[StrPath]  # one source, or the seeds of one recipe
_exists = os.path.exists  # Path.exists raises where a list of runs is too long for a file name


@dataclass(frozen=True)
class Source:
    """Where one set of lines comes from. A run may have both predictions and a model."""

    path: Path
    predictions: Path | None = None  # a JSON Lines file, or a folder of Deep Hough's arrays
    model: Path | None = None
    run: SavedRun | None = None

    @property
    def is_deep_hough(self) -> bool:
        return self.predictions is not None and self.predictions.is_dir()


def _model_in(folder: Path) -> Path | None:
    with suppress(SemlineError):
        return locate_model(folder.absolute())  # a relative path would be tried in runs/ too
    return None


def run_source(run: SavedRun) -> Source:
    if run.predictions.is_file():
        return Source(run.folder, run.predictions, _model_in(run.work), run)
    # A variant's weights may be those of its earlier settings, so they do not stand in.
    if run.is_variant:
        raise SemlineError(f"{run.folder}: has no scores for its present settings; run `dvc repro`")
    if model := _model_in(run.work):
        return Source(run.folder, model=model)
    raise SemlineError(f"{run.folder}: has no predictions of lines, and no model that finds them")


def _variant_of(folder: Path) -> Path | None:
    """results/NAME, if this is the runs/NAME in which DVC keeps that variant's large files."""
    results = folder.parent.parent / "results" / folder.name
    is_work = folder.absolute().parent.name == "runs" and (folder / "splits").is_dir()
    return results if is_work and is_run(results) else None


def _place(path: Path) -> Path | None:
    """The path if it holds anything to score, or the variant that it belongs to."""
    if not _exists(path):
        is_arm = _exists(path.parent / "multirun.yaml") and path.name in find_arms(path.parent)
        return path if is_arm else None
    if not path.is_dir():
        return path
    if is_run(path) or runs_in(path):
        return path
    return _variant_of(path) or (path if _model_in(path) or any(path.glob("*.npy")) else None)


def locate(name: StrPath) -> Path | None:
    """The one thing that a name can mean, here, in runs/ or in results/, or as a shipped model."""
    name = os.fspath(name)
    places = [Path(name), Path("runs", name), Path("results", name)]
    if name.startswith("./"):
        places = [Path(name)]
    meanings = [place for place in map(_place, places) if place]
    if name in ("default", "accurate"):  # whose variants are the record of how they were made
        others = [place for place in meanings if place != Path("results", name)]
        meanings = [SHIPPED / f"{name}.onnx", *others]
    meanings = list({place.resolve(): place for place in meanings}.values())
    if len(meanings) > 1:
        spelt = [f"./{name}" if place == Path(name) else str(place) for place in meanings]
        raise SemlineError(f"{name}: could be {' or '.join(spelt)}; give one of those")
    return next(iter(meanings), None)


def _split_list(names: str) -> list[Path]:
    """A,B,C as places. A sweep's runs have commas of their own, so longer names come first."""
    words = names.split(",")
    for count in range(len(words), 0, -1):
        name = ",".join(words[:count])
        if name and (place := locate(name)):
            return [place, *(_split_list(",".join(words[count:])) if words[count:] else [])]
    raise SemlineError(f"{names}: not found as predictions, a model, a run or a sweep")


def _sources_at(path: Path) -> list[Source]:
    if not _exists(path):  # SWEEP/ARM
        return [run_source(run) for run in find_arms(path.parent)[path.name]]
    if not path.is_dir():
        if path.suffix in (".onnx", *TORCH_SUFFIXES):
            return [Source(path, model=path)]
        is_of_run = path.name == PREDICTIONS_FILE and SavedRun(path.parent).config
        return [Source(path, path, run=SavedRun(path.parent) if is_of_run else None)]
    if is_run(path):
        return [run_source(SavedRun(path))]
    if runs_in(path):
        arms = find_arms(path)
        if not arms:
            raise SemlineError(f"{path}: has no scored run")
        if len(arms) > 1:
            raise SemlineError(
                f"{path}: its runs differ in more than their seed, so their mean would say "
                f"nothing. Compare its arms with `semline compare {path}`, or name one, "
                f"as in {path / next(iter(arms))}"
            )
        return [run_source(run) for run in arms.popitem()[1]]
    model = _model_in(path)
    return [Source(path, model=model) if model else Source(path, predictions=path)]


def find_sources(system: System) -> list[Source]:
    """One for each seed."""
    if not isinstance(system, str | os.PathLike):
        return [source for name in system for source in find_sources(name)]
    places = _split_list(os.fspath(system))
    return [source for place in places for source in _sources_at(place)]
