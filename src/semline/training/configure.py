"""Compose a variant's config from `conf/` and a params file."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from semline.core.errors import SemlineError
from semline.core.files import digest
from semline.core.model_files import SHIPPED, locate_model
from semline.training.config.composing import GROUPS, compose_config
from semline.training.config.saving import flatten, own_modules, read_yaml, save_config
from semline.training.config.schema import Config, LineConfig
from semline.training.run import BOUNDARIES, Run
from semline.training.stale_results import discard_if_changed, discard_if_params_changed

_FOR_DVC = ("variants", "chain")
_VARIED_IN_BOUNDARIES = ("weighting", "thresholds")


def _settings(params: Mapping[str, Any]) -> dict[str, Any]:
    """By dotted key. A group's choice is its value, or beside other keys of the group, `choice`."""
    return {key.removesuffix(".choice"): value for key, value in flatten(params)}


def variant_config(params: Mapping[str, Any], name: str | None) -> Config:
    """Top-level keys apply to every variant, whose own keys win. A top-level null is no override,
    unless it is a setting inside a section."""
    if name and name not in params["variants"]:
        raise SemlineError(f"variants: has no {name}")
    row = (name and params["variants"][name]) or {}
    if "data" in row:
        raise SemlineError(f"variants.{name}.data: a pipeline has one data set; set the top key")
    for group in GROUPS:
        if isinstance(row.get(group), Mapping) and "choice" not in row[group]:
            # DVC has replaced the variant's choice, if it had one, by this mapping.
            raise SemlineError(
                f"variants.{name}.{group}: has settings but no choice; "
                f"add -S +variants.{name}.{group}.choice=NAME, or null for the experiment's own"
            )
    shared = _settings({key: value for key, value in params.items() if key not in _FOR_DVC})
    shared = {key: value for key, value in shared.items() if value is not None or "." in key}
    own = {k: v for k, v in _settings(row).items() if v is not None or k not in GROUPS}
    settings = shared | own
    choices = []
    for group in GROUPS:
        if (choice := settings.pop(group, None)) is not None:
            listed = f"[{','.join(choice)}]" if isinstance(choice, list) else choice
            choices.append(f"{group}={listed}")
    config = compose_config(choices, settings)
    # The name tells this experiment from others of the same variant.
    telling = set(shared) - set(own) - {"model", "experiment", "data", "named_data"}
    telling = {key for key in telling if not key.startswith("hardware.")}
    words = [word for word in config.overrides if word.partition("=")[0] in telling]
    config.name = config.name or " ".join([name or "edges", *words])
    return config


def _model_file(model: str) -> Path:
    with suppress(SemlineError):  # an earlier stage may yet make it
        return locate_model(model, trainable=True)
    return Path(model)


def _training_files(config: Config) -> dict[str, Path]:
    """What a training reads besides its data and our code, by the key that names it."""
    files = own_modules(config)
    if config.ckpt_path:
        files["ckpt_path"] = Path(config.ckpt_path)
    if isinstance(config, LineConfig):
        named = {key: getattr(config, key) for key in ("init", "teacher", "extra_labels")}
        files |= {key: _model_file(name) for key, name in named.items() if name}
    return files


def _digests(files: Mapping[str, Path], is_chain: bool) -> dict[str, str]:
    """DVC has no optional dependency, so a file that only some settings name reaches its stage
    as a digest in config.yaml. That takes a file on which `configure` itself depends."""
    digests = {}
    for key, file in files.items():
        path = Path(os.path.abspath(file))  # noqa: PTH100, as a link counts where it lies
        if any(path.is_relative_to(folder) for folder in (Path("conf").absolute(), SHIPPED)):
            if not path.is_file():
                raise SemlineError(f"{key}: there is no {file}")
            digests[key] = digest(path)
        elif not (is_chain and file.is_relative_to("runs")):  # dvc.yaml lists a chain's files
            raise SemlineError(
                f"{key}: DVC would not notice a change of {file}; put it, or a link to it, in conf/"
            )
    return digests


def configure(params_file: Path, variant: str) -> None:
    """`variant` is a row's name, or for the boundary pipeline, boundaries or boundaries/ROW."""
    params, run = read_yaml(params_file), Run.of_variant(variant)
    name = None if variant == BOUNDARIES else run.name
    if run.trained != run:
        for key in params["variants"][name] or ():
            if key.partition(".")[0] not in _VARIED_IN_BOUNDARIES:
                raise SemlineError(f"variants.{name}.{key}: they share one model; set the top key")
    config = variant_config(params, name)
    if config.trainer.fast_dev_run:
        raise SemlineError("trainer.fast_dev_run: makes no model; use it with `semline train`")
    if config.data.folder:
        raise SemlineError("data.folder: a pipeline reads data/NAME; set SEMLINE_DATA instead")
    config.inputs = _digests(_training_files(config), "chain" in params)
    if isinstance(config, LineConfig):
        members = {f"ensemble.{i}": _model_file(m) for i, m in enumerate(config.ensemble or ())}
        config.ensemble_inputs = _digests(members, "chain" in params)
    discard_if_changed(run, config)
    within = BOUNDARIES if Path(variant).is_relative_to(BOUNDARIES) else ""
    rows = [Run.of_variant(str(Path(within, row))) for row in params["variants"]]
    discard_if_params_changed(rows, partial(variant_config, params))
    save_config(run.config_file, config)
