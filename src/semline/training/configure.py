"""Compose a variant's config from `conf/` and a params file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from semline.core.errors import SemlineError
from semline.core.model_files import locate_model
from semline.training.config.composing import GROUPS, compose_config
from semline.training.config.saving import flatten, own_modules, read_yaml, save_config
from semline.training.config.schema import Config, LineConfig
from semline.training.run import BOUNDARIES, Run

_FOR_DVC = ("variants", "needs", "joins")
_VARIED_IN_BOUNDARIES = ("weighting", "thresholds")


def _settings(params: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    """By dotted key. A group's choice is its value, or beside other keys of the group, `choice`."""
    for group in GROUPS:
        if isinstance(params.get(group), Mapping) and "choice" not in params[group]:
            # DVC has replaced the choice, if there was one, by this mapping.
            raise SemlineError(
                f"{prefix}{group}: has settings but no choice; "
                f"add -S +{prefix}{group}.choice=NAME, or null for the experiment's own"
            )
    overrides = {key: value for key, value in params.items() if key not in _FOR_DVC}
    choices = {f"{group}.choice": group for group in GROUPS}
    return {choices.get(key, key): value for key, value in flatten(overrides)}


def variant_config(params: Mapping[str, Any], name: str | None) -> Config:
    """Top-level keys apply to every variant, whose own keys win. A top-level null is no override,
    unless it is a setting inside a section."""
    if name and name not in params["variants"]:
        raise SemlineError(f"variants: has no {name}")
    shared = {k: v for k, v in _settings(params, "").items() if v is not None or "." in k}
    variant = _settings((name and params["variants"][name]) or {}, f"variants.{name}.")
    if "data" in variant:
        raise SemlineError(f"variants.{name}.data: a pipeline has one data set; set the top key")
    settings = shared | {k: v for k, v in variant.items() if v is not None or k not in GROUPS}
    choices = []
    for group in GROUPS:
        if (choice := settings.pop(group, None)) is not None:
            listed = f"[{','.join(choice)}]" if isinstance(choice, list) else choice
            choices.append(f"{group}={listed}")
    config = compose_config(choices, settings)
    # The name tells this experiment from others of the same variant.
    telling = (set(shared) - set(variant)) - {"model", "experiment", "data", "named_data"}
    telling = {key for key in telling if not key.startswith("hardware.")}
    words = [word for word in config.overrides if word.partition("=")[0] in telling]
    config.name = config.name or " ".join([name or "edges", *words])
    return config


def _outside_files(config: Config) -> dict[str, Path]:
    files = {"ckpt_path": config.ckpt_path}
    if isinstance(config, LineConfig):
        files["extra_labels"] = config.extra_labels
        joined = {f"ensemble.{i}": model for i, model in enumerate(config.ensemble or ())}
        for key, model in ({"init": config.init, "teacher": config.teacher} | joined).items():
            try:
                files[key] = model and str(locate_model(model, trainable=True))
            except SemlineError:  # an earlier stage may yet make it
                files[key] = model
    return {
        key: Path(file).resolve() for key, file in (files | own_modules(config)).items() if file
    }


def _check_dvc_sees_all(config: Config, params: Mapping[str, Any], name: str | None) -> None:
    """Refuse what would let DVC take old weights for the result of new settings or inputs."""
    if config.trainer.fast_dev_run:
        raise SemlineError("trainer.fast_dev_run: makes no model; use it with `semline train`")
    if config.data.folder:
        raise SemlineError("data.folder: a pipeline reads data/NAME; set SEMLINE_DATA instead")
    variant = (name and params["variants"][name]) or {}
    key, needs = ("needs", params.get("needs"))
    if "needs" not in params:
        key, needs = f"variants.{name}.needs", variant.get("needs")
    seen = [Path(path).resolve() for path in (needs, *variant.get("joins", ())) if path]
    if any(path.is_relative_to(Path("runs").resolve()) for path in seen):  # a chain of variants
        for other, row in params["variants"].items() if variant else ():
            files = [Run.of_variant(other).work, *(row or {}).get("joins", ())]
            seen += [Path(path).resolve() for path in files]
    for setting, file in _outside_files(config).items():
        if not any(file.is_relative_to(folder) for folder in seen):
            shown = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
            raise SemlineError(
                f"{setting}: DVC would not notice a change of {shown}; add -S {key}={shown}, "
                "or name a folder that holds all such files"
            )


def _without_labels(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key not in Config.LABELS}


def configure(params_file: Path, variant: str) -> None:
    """`variant` is a row's name, or for the boundary pipeline, boundaries or boundaries/ROW."""
    params, run = read_yaml(params_file), Run.of_variant(variant)
    name = None if variant == BOUNDARIES else run.name
    if run.trained != run:
        for key in params["variants"][name] or ():
            if key.partition(".")[0] not in _VARIED_IN_BOUNDARIES:
                raise SemlineError(f"variants.{name}.{key}: they share one model; set the top key")
    config = variant_config(params, name)
    _check_dvc_sees_all(config, params, name)
    earlier = read_yaml(run.config_file) if run.config_file.is_file() else {}
    if _without_labels(earlier) != _without_labels(config.model_dump(mode="json")):
        # If a later stage fails, the old scores must not stand beside the new settings.
        run.metrics.unlink(missing_ok=True)
        run.headline.unlink(missing_ok=True)
    save_config(run.config_file, config)
