"""`semline train`, as a Hydra application."""

import argparse
import json
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import CompactHydraException, HydraException
from hydra.experimental.callback import Callback
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from semline.core.errors import SemlineError
from semline.training.config.composing import (
    CONFIG_NAME,
    HYDRA_VERSION,
    conf_folder,
    key_of,
    offer_timm_models,
    own_data,
    to_config,
)
from semline.training.run_folders import folder_name


def _run_job(composed: DictConfig, options: argparse.Namespace, swept: set[str]) -> float:
    job = HydraConfig.get()
    if job.job.chdir:
        raise SemlineError("hydra.job.chdir: a run finds its data and MLflow from where it starts")
    config = to_config(composed, job.overrides.task)
    config.name, config.data.folder = (
        options.name or config.name,
        options.data or config.data.folder,
    )
    folder, is_exact = Path(job.run.dir), job.run.dir != "runs"
    if job.mode == RunMode.MULTIRUN:
        config.sweep = str(Path(job.sweep.dir).resolve())
        shared = set(map(key_of, options.overrides)) - swept
        config.name = ",".join(word for word in config.overrides if key_of(word) not in shared)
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


class SweepTable(Callback):
    """`conf/semline.yaml` has Hydra call it, whichever launcher ran the jobs."""

    def on_multirun_end(self, config: DictConfig, **_: Any) -> None:
        from semline.reports.sweeps import sweep_table

        print(sweep_table(Path(config.hydra.sweep.dir)), file=sys.stderr)


def _is_swept(override: str) -> bool:
    try:
        return OverridesParser.create().parse_overrides([override])[0].is_sweep_override()
    except HydraException:  # Hydra will say what is wrong
        return False


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    """Our `data` and `name`, which may be any text, and Hydra's `overrides` and `flags`."""
    ours = argparse.ArgumentParser("semline train", add_help=False, allow_abbrev=False)
    ours.add_argument("--data")
    ours.add_argument("--name")
    options, words = ours.parse_known_args(arguments)
    overrides = [word for word in words if re.match(r"~|[\w+][^=]*=", word)]
    options.flags = [word for word in words if word not in overrides]
    options.overrides = (own_data(overrides) if options.data else []) + overrides
    return options


def main(arguments: Sequence[str]) -> None:
    options = _parse(arguments)
    offer_timm_models(options.overrides)
    swept = [word for word in options.overrides if _is_swept(word)]
    words = ["sweep", *swept, *(word for word in options.overrides if word not in swept)]
    OmegaConf.register_new_resolver(
        "sweep_name", lambda name: folder_name(options.name or name, words), replace=True
    )

    @hydra.main(str(conf_folder()), CONFIG_NAME, HYDRA_VERSION)
    def application(composed: DictConfig) -> float:
        try:
            return _run_job(composed, options, set(map(key_of, swept)))
        except SemlineError as error:  # Hydra prints this kind without a traceback
            raise CompactHydraException(f"semline: {error}") from None

    if sys.version_info >= (3, 14):  # which checks help texts, and one of Hydra's is no string
        argparse.ArgumentParser._check_help = lambda *_: None
    # Hydra reads the command line itself, and stops collecting overrides at the first flag.
    sys.argv = ["semline train", *options.overrides, *options.flags]
    application()
