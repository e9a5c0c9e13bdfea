"""Delete the results of variants whose settings have changed, so that they never stand beside
the new ones, whether a later stage fails or is never run."""

import logging
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from semline.core.errors import SemlineError
from semline.training.config.saving import read_yaml
from semline.training.config.schema import Config
from semline.training.run import Run


def _discard(run: Run) -> None:
    """Weights and training.json stay: DVC knows whether the change is one that retrains."""
    if run.metrics.exists():
        logging.getLogger(__name__).warning(
            f"{run.results}: new settings, so its scores are deleted"
        )
    report_input = Path("reports/scored", f"{run.name}.json")
    for file in (run.metrics, run.headline, run.details, run.curves, run.predictions, report_input):
        file.unlink(missing_ok=True)


def _settings(config: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in config.items() if key not in Config.LABELS}


def _overrides(config: Mapping[str, Any]) -> set[str]:
    return {word for word in config.get("overrides", []) if not word.startswith("hardware.")}


def discard_if_changed(run: Run, config: Config) -> None:
    """For the variant whose config.yaml is about to become `config`."""
    saved = read_yaml(run.config_file) if run.config_file.is_file() else {}
    if _settings(saved) != _settings(config.model_dump(mode="json")):
        _discard(run)


def _has_new_params(run: Run, config_of: Callable[[str], Config]) -> bool:
    saved = read_yaml(run.config_file)
    try:
        present = config_of(run.name).model_dump(mode="json")
    except SemlineError:  # params that give no config did not give its scores
        return True
    # Other settings from the same overrides are a change of conf/ or of the file's format.
    return _overrides(saved) != _overrides(present) and _settings(saved) != _settings(present)


def discard_if_params_changed(runs: Iterable[Run], config_of: Callable[[str], Config]) -> None:
    """For the other variants of a params file, which a top-level key changes too.

    DVC may never configure them, and would show their old scores beside the new params.
    """
    for run in runs:
        has_results = run.metrics.exists() or run.predictions.exists()
        if has_results and run.config_file.is_file() and _has_new_params(run, config_of):
            _discard(run)
