"""`semline train`, as a Hydra application."""

import argparse
import json
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import CompactHydraException, HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from semline.core.errors import SemlineError
from semline.training.config.composing import (
    CONFIG_NAME,
    HYDRA_VERSION,
    conf_folder,
    for_hydra,
    key_of,
    own_data,
    to_config,
)
from semline.training.run_folders import folder_name


def _run_job(composed: DictConfig, fixed: set[str]) -> float:
    """`fixed` are the keys whose overrides every job of a sweep has."""
    job = HydraConfig.get()
    if job.job.chdir:
        raise SemlineError("hydra.job.chdir: a run finds its data and MLflow from where it starts")
    overrides = [word.replace("++trainer.", "trainer.") for word in job.overrides.task]
    overrides = [word for word in overrides if key_of(word) not in ("name", "data.folder")]
    config = to_config(composed, overrides)
    folder, is_exact = Path(job.run.dir), job.run.dir != "runs"
    if job.mode == RunMode.MULTIRUN:
        config.sweep = str(Path(job.sweep.dir).resolve())
        config.name = ",".join(word for word in overrides if key_of(word) not in fixed)
        folder, is_exact = Path(job.sweep.dir, str(job.sweep.subdir)), job.sweep.subdir != ""
    from semline.stages.single_run import run_config  # torch, which `--help` can do without

    with redirect_stdout(sys.stderr):  # Lightning's progress bar
        row = run_config(config, folder, is_exact)
    if row is None:
        return 0
    print(json.dumps(row), flush=True)
    # A sweeper sees the validation score, never the test's, and must find its best either way.
    score = float(row.get(config.monitor) or 0)
    minimises = "minimize" in str(job.sweeper.get("direction"))
    return -score if minimises and "loss" not in config.monitor else score


def _as_override(key: str, text: str) -> str:
    """Quoted, so that any path or name stays text."""
    escaped = text.replace("${", r"\${")
    return f"{key}={QuotedString(escaped, Quote.single).with_quotes()}"


def _is_fixed(override: str) -> bool:
    try:
        return not OverridesParser.create().parse_overrides([override])[0].is_sweep_override()
    except HydraException:  # Hydra will say what is wrong
        return True


def _split(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Overrides, our two options among them, and Hydra's own options."""
    ours = argparse.ArgumentParser("semline train", add_help=False, allow_abbrev=False)
    ours.add_argument("--data")
    ours.add_argument("--name")
    options, words = ours.parse_known_args(arguments)
    # They go first and together, or argparse would stop collecting them at an option.
    overrides = [word for word in words if re.match(r"~|[\w+][^=]*=", word)]
    flags = [word for word in words if word not in overrides]
    if options.data is not None:
        overrides = [*own_data(overrides), *overrides, _as_override("data.folder", options.data)]
    if options.name:
        overrides.append(_as_override("name", options.name))
    return for_hydra(overrides), flags


def main(arguments: Sequence[str]) -> None:
    overrides, flags = _split(arguments)
    fixed = {key_of(word) for word in overrides if _is_fixed(word)}
    names = [word.partition("=")[2] for word in overrides if key_of(word) == "name"]
    swept_first = sorted(overrides, key=_is_fixed)
    sweep_name = folder_name(names[-1] if names else None, ["sweep", *swept_first])
    OmegaConf.register_new_resolver("sweep_name", lambda: sweep_name, replace=True)

    @hydra.main(str(conf_folder()), CONFIG_NAME, HYDRA_VERSION)
    def application(composed: DictConfig) -> float:
        try:
            return _run_job(composed, fixed)
        except SemlineError as error:  # Hydra prints this kind without a traceback
            raise CompactHydraException(f"semline: {error}") from None

    with (
        mock.patch.object(sys, "argv", ["semline train", *overrides, *flags]),
        # Python 3.14 checks help texts, and one of Hydra's is not a string.
        mock.patch.object(argparse.ArgumentParser, "_check_help", create=True),
    ):
        application()
