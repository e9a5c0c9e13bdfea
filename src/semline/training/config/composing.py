"""Compose `conf/` with Hydra, and refuse a mistake before any work starts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf, open_dict
from omegaconf.errors import OmegaConfBaseException

from semline.core.errors import SemlineError
from semline.training.config.saving import checked
from semline.training.config.schema import Config

CONFIG_NAME, HYDRA_VERSION = "semline", "1.3"
GROUPS = (
    *("experiment", "task", "data", "model", "backbone", "pooling", "transforms", "loss"),
    *("optim", "scheduler", "trainer", "callbacks", "logger"),
)
_ADDITIVE = ("trainer", "callbacks", "logger")


def conf_folder() -> Path:
    """A project's own `conf/` if the working folder has one, or else the packaged one."""
    if Path("conf", f"{CONFIG_NAME}.yaml").is_file():
        return Path("conf").resolve()
    return Path(str(resources.files("semline.conf")))


def key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def own_data(overrides: Sequence[str]) -> list[str]:
    """A folder of the user's is the data set `own`, unless the overrides say which one it holds."""
    return [] if "data" in map(key_of, overrides) else ["data=own"]


def offer_timm_models(overrides: Sequence[str]) -> None:
    """Make a choice of `backbone` of each timm name that is asked for and has no file."""
    choices = " ".join(word.partition("=")[2] for word in overrides if key_of(word) == "backbone")
    for name in re.findall(r"[\w.-]+", choices):
        if not (conf_folder() / "backbone" / f"{name}.yaml").is_file():
            import timm

            if timm.is_model(name) and ("." not in name or name in timm.list_pretrained()):
                ConfigStore.instance().store(name, {"name": name}, group="backbone")


def to_config(composed: DictConfig, overrides: Sequence[str]) -> Config:
    """Hydra's config with its types, once every override is known to have an effect."""
    given = Counter(map(key_of, overrides))
    for group in _ADDITIVE:
        if given[group] > 1:
            raise SemlineError(f"{group}: only the last would count; write {group}=[a,b]")
    if tuned := [key for key in given if key.startswith("tuned.")]:
        raise SemlineError(f"{tuned[0]}: is for recipes; set {tuned[0].replace('tuned', 'optim')}")
    try:
        values: Any = OmegaConf.to_container(composed, resolve=True, throw_on_missing=True)
    except OmegaConfBaseException as error:
        raise SemlineError(f"{error.full_key}: {str(error).splitlines()[0]}") from error
    del values["tuned"]  # `optim` now has what it takes of them
    config = checked(values | {"overrides": list(overrides)})
    for key, cause in config.idle_settings():
        # Whoever sets both, as a sweep over the second does, knows that the first may idle.
        if key in given and (cause not in given or cause == "model"):
            raise SemlineError(f"{key}: has no effect with this {cause}")
    return config


def compose_config(overrides: Sequence[str], values: Mapping[str, Any] | None = None) -> Config:
    """`values` are further overrides by dotted key, which need not fit Hydra's grammar."""
    if found := [word for word in overrides if re.match(r"hydra[./]", key_of(word))]:
        raise SemlineError(f"{found[0]}: only the command `semline train` has Hydra's own settings")
    offer_timm_models(overrides)
    try:
        with initialize_config_dir(str(conf_folder()), version_base=HYDRA_VERSION):
            composed = compose(CONFIG_NAME, list(overrides))
        with open_dict(composed):
            for key, value in (values or {}).items():
                OmegaConf.update(composed, key, value, force_add=True)
    except (HydraException, OmegaConfBaseException) as error:
        reason = re.split(r"\n(?:To append|\s*Config search path|See https)", str(error))[0]
        raise SemlineError(" ".join(reason.split())) from error
    shown = [f"{key}={value}" for key, value in (values or {}).items()]
    return to_config(composed, [*overrides, *shown])
