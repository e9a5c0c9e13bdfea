"""`semline train`, as a Hydra application."""

import argparse
import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import CompactHydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from semline.base.errors import SemlineError
from semline.config.composing import (
    CONFIG_NAME,
    HYDRA_VERSION,
    conf_folder,
    for_hydra,
    key_of,
    own_data,
    to_config,
)
from semline.stages.run_folders import folder_name


def _run_job(composed: DictConfig) -> float:
    job = HydraConfig.get()
    if job.job.chdir:
        raise SemlineError("hydra.job.chdir: a run finds its data and MLflow from where it starts")
    is_sweep = job.mode == RunMode.MULTIRUN
    overrides = [word.replace("++trainer.", "trainer.") for word in job.overrides.task]
    overrides = [word for word in overrides if key_of(word) not in ("name", "data.folder")]
    sweep = str(Path(job.sweep.dir).resolve()) if is_sweep else None
    config = to_config(composed, overrides, sweep=sweep)
    from semline.stages.single_run import run_config  # torch, which `--help` can do without

    is_exact = bool(str(job.sweep.subdir)) if is_sweep else job.run.dir != "runs"
    folder = Path(job.sweep.dir, str(job.sweep.subdir)) if is_sweep else Path(job.run.dir)
    with redirect_stdout(sys.stderr):  # Lightning's progress bar
        row = run_config(config, folder, is_exact)
    if row is None:
        return 0
    print(json.dumps(row), flush=True)
    # A sweeper sees the validation score, never the test's, and must find its best either way.
    score = float(row.get(config.monitor) or 0)
    minimises = "minimize" in str(job.sweeper.get("direction"))
    return -score if minimises and "loss" not in config.monitor else score


def run_job(composed: DictConfig) -> float:
    try:
        return _run_job(composed)
    except SemlineError as error:  # Hydra prints this kind without a traceback
        raise CompactHydraException(f"semline: {error}") from None


def _as_override(key: str, text: str) -> str:
    """Quoted, so that any path or name stays text."""
    return f"{key}={QuotedString(text.replace('${', chr(92) + '${'), Quote.single).with_quotes()}"


def main(arguments: Sequence[str]) -> None:
    ours = argparse.ArgumentParser("semline train", add_help=False, allow_abbrev=False)
    ours.add_argument("--data")
    ours.add_argument("--name")
    options, words = ours.parse_known_args(arguments)
    # argparse would stop collecting Hydra's overrides at the first of its options.
    flags = [word for word in words if word.startswith("-") or not ("=" in word or word[:1] == "~")]
    overrides = for_hydra([word for word in words if word not in flags])
    if options.data is not None:
        overrides = [*own_data(overrides), *overrides, _as_override("data.folder", options.data)]
    if options.name:
        overrides.append(_as_override("name", options.name))
    names = [word.partition("=")[2] for word in overrides if key_of(word) == "name"]
    sweep_name = folder_name(names[-1] if names else None, ["sweep", *overrides])
    OmegaConf.register_new_resolver("sweep_name", lambda: sweep_name, replace=True)
    application = hydra.main(str(conf_folder()), CONFIG_NAME, HYDRA_VERSION)(run_job)
    with (
        mock.patch.object(sys, "argv", ["semline train", *overrides, *flags]),
        # Python 3.14 checks help texts, and one of Hydra's is not a string.
        mock.patch.object(argparse.ArgumentParser, "_check_help", create=True),
    ):
        application()
