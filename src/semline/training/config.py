"""Compose `conf/` with Hydra overrides, and refuse a mistake before any work starts."""

import hashlib
import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, fields, is_dataclass
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar

from hydra import compose, initialize_config_dir
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from semline.base.errors import SemlineError
from semline.base.files import read_text, write_text
from semline.boundaries.settings import METHODS
from semline.training.schema import Config, TrainingConfig

Schema = TypeVar("Schema", bound=TrainingConfig)

_CHOICES = {
    "pooling.kind": ("line", "box"),
    "pooling.scales": (1, 2),
    "head.kind": ("slnet", "grid"),
    "optim.kind": ("sgd", "adamw"),
    "optim.schedule": ("step", "cosine"),
    "decoding.rank_by": ("score", "edges"),
    "weighting.method": METHODS,
    "hardware.accelerator": ("auto", "cpu", "gpu", "cuda", "mps"),
    "hardware.precision": ("auto", "bf16", "fp32"),
}
_SHARES = re.compile(r"augment\..*|split\.(validation|test)|.*_share|decoding\..*|optim\.momentum")
_MAY_BE_ZERO = re.compile(
    r".*seed|.*workers|loss\..*|.*pull_range|.*semantic_gain|optim\.(weight_decay|backbone_lr_factor)"
)


def conf_folder() -> Path:
    """A project's own `conf/` if the working folder has one, or else the packaged one."""
    local = Path("conf").resolve()
    return (
        local if (local / "semline.yaml").is_file() else Path(str(resources.files("semline.conf")))
    )


def flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _problems(config: TrainingConfig) -> Iterator[str]:
    for key, value in flatten(asdict(config)):
        if key in _CHOICES:
            if value not in _CHOICES[key]:
                yield f"{key}: {value!r} is not one of {', '.join(map(str, _CHOICES[key]))}"
        elif type(value) in (int, float):
            if _SHARES.fullmatch(key):
                if not 0 <= value <= 1:
                    yield f"{key}: {value} is not between 0 and 1"
            elif (
                not math.isfinite(value) or value < 0 or not (value or _MAY_BE_ZERO.fullmatch(key))
            ):
                yield f"{key}: {value} is not a positive number"
    if not re.fullmatch(r"auto|[1-9]\d*", config.hardware.devices):
        yield f"hardware.devices: {config.hardware.devices!r} is neither auto nor a count"
    if isinstance(config, Config):
        yield from _line_problems(config)


def _line_problems(config: Config) -> Iterator[str]:
    if (
        config.pooling.kind == "box"
        and math.isqrt(config.pooling.points) ** 2 != config.pooling.points
    ):
        yield "pooling.points: box pooling needs a square number"
    if config.sampling.positive_share + config.sampling.near_miss_share > 1:
        yield "sampling.positive_share and sampling.near_miss_share add up to more than 1"
    if config.extra_labels and config.head.kind != "grid":
        yield "extra_labels needs head.kind=grid"
    augment = config.augment
    if augment.turn + augment.strong_turn > 1:
        yield "augment.turn and augment.strong_turn add up to more than 1"
    if config.head.kind == "slnet" and (augment.crop or augment.turn or augment.strong_turn):
        yield "augment.crop, turn and strong_turn need head.kind=grid"


def _typed(schema: type[Schema], values: Any) -> Schema:
    try:
        config = OmegaConf.to_object(OmegaConf.merge(OmegaConf.structured(schema), values))
    except OmegaConfBaseException as error:
        raise SemlineError(f"{error.full_key}: {str(error).splitlines()[0]}") from error
    assert isinstance(config, schema)
    if problems := list(_problems(config)):
        raise SemlineError("; ".join(problems))
    return config


def _expand_timm_name(override: str) -> list[str]:
    """`backbone=NAME` for a name with no file of its own in `conf/backbone/`."""
    key, _, name = override.partition("=")
    if key not in ("backbone", "backbone.name") or (conf_folder() / key / f"{name}.yaml").is_file():
        return [override]
    import timm

    try:
        known = timm.is_model(name)
        timm.get_pretrained_cfg(name)
    except RuntimeError:  # a known model with an unknown tag
        known = False
    if not known:
        raise SemlineError(f"{key}: {name!r} is neither in conf/backbone nor a timm model")
    return ["backbone=timm"] * (key == "backbone") + [f"backbone.name={name}"]


def compose_typed(schema: type[Schema], name: str, overrides: list[str]) -> Schema:
    expanded = [part for override in overrides for part in _expand_timm_name(override)]
    try:
        with initialize_config_dir(str(conf_folder()), version_base="1.3"):
            return _typed(schema, compose(name, expanded))
    except HydraException as error:
        # Hydra goes on to suggest adding the key with "+", which the schema would refuse.
        reason = re.split(r"\n(?:To append|\s*Config search path|See https)", str(error))[0]
        raise SemlineError(" ".join(reason.split())) from error


def compose_config(overrides: list[str]) -> Config:
    return compose_typed(Config, "semline", overrides)


def expand_sweep(overrides: list[str]) -> list[list[str]]:
    """Every combination that Hydra's sweep syntax describes."""
    try:
        return BasicSweeper.split_arguments(
            OverridesParser.create().parse_overrides(overrides), None
        )[0]
    except HydraException as error:
        raise SemlineError(f"{' '.join(overrides)}: {str(error).splitlines()[0]}") from error


def save_config(path: Path, config: TrainingConfig) -> None:
    write_text(path, OmegaConf.to_yaml(asdict(config)))


def load_typed(schema: type[Schema], path: Path) -> Schema:
    return _typed(schema, OmegaConf.create(read_text(path)))


def _chosen(settings: Any) -> Any:
    """Without the settings that have their default, so that adding one renames no checkpoint."""
    if not is_dataclass(settings):
        return settings
    chosen = {
        field.name: _chosen(getattr(settings, field.name))
        for field in fields(settings)
        if getattr(settings, field.name) != field.default
    }
    return {name: value for name, value in chosen.items() if value != {}}


def fingerprint(config: TrainingConfig, data_hash: str) -> str:
    """Names a training: the same settings on the same data, on whatever hardware."""
    settings = {key: value for key, value in _chosen(config).items() if key != "hardware"}
    return hashlib.sha256(json.dumps([settings, data_hash], sort_keys=True).encode()).hexdigest()[
        :12
    ]
