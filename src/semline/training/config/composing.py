"""Compose `conf/` with Hydra, and refuse a mistake before any work starts."""

import re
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
GROUPS = ("model", "experiment", "data", "backbone", "pooling", "trainer", "callbacks", "logger")
_ADDITIVE = ("trainer", "callbacks", "logger")


def conf_folder() -> Path:
    """A project's own `conf/` if the working folder has one, or else the packaged one."""
    local = Path("conf").resolve()
    packaged = Path(str(resources.files("semline.conf")))
    return local if (local / f"{CONFIG_NAME}.yaml").is_file() else packaged


def key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def own_data(overrides: Sequence[str]) -> list[str]:
    """A folder of the user's is the data set `own`, unless the overrides say which one it holds."""
    return [] if "data" in map(key_of, overrides) else ["data=own"]


def _offer_timm_models(choices: str) -> None:
    """Make a choice of `backbone` of each timm name that has no file of its own."""
    for name in re.findall(r"[\w.-]+", choices):
        if not (conf_folder() / "backbone" / f"{name}.yaml").is_file():
            import timm

            if timm.is_model(name) and ("." not in name or name in timm.list_pretrained()):
                ConfigStore.instance().store(name, {"name": name}, group="backbone")


def for_hydra(words: Sequence[str]) -> list[str]:
    """The same overrides, spelt so that Hydra acts on each."""
    spelt = []
    for word in words:
        key, value = key_of(word), word.partition("=")[2]
        if key == "backbone":
            _offer_timm_models(value)
        if key.startswith("trainer.") and not word.startswith("~"):
            word = f"++{key}={value}"  # whether or not conf/ lists this argument of Lightning's
        elif key in _ADDITIVE and not word.startswith("~"):
            word = f"{key}={value}"
        spelt.append(word)
    # Hydra would keep only the last of `trainer=short trainer=ddp_cpu`.
    for group in _ADDITIVE:
        repeats = [word for word in spelt if word.startswith(f"{group}=")]
        if len(repeats) > 1:
            names = [word.partition("=")[2] for word in repeats]
            if not all(re.fullmatch(r"[\w-]+", name) for name in names):
                raise SemlineError(f"{' '.join(repeats)}: write each choice as {group}=[a,b]")
            spelt = [word for word in spelt if word not in repeats[1:]]
            spelt[spelt.index(repeats[0])] = f"{group}=[{','.join(names)}]"
    return spelt


def to_config(composed: DictConfig, overrides: Sequence[str]) -> Config:
    """Hydra's config with its types, once every override is known to have an effect."""
    try:
        values: Any = OmegaConf.to_container(composed, resolve=True, throw_on_missing=True)
    except OmegaConfBaseException as error:
        raise SemlineError(f"{error.full_key}: {str(error).splitlines()[0]}") from error
    config = checked(values | {"overrides": list(overrides)})
    given = set(map(key_of, overrides))
    for key, cause in config.idle_settings():
        # Whoever sets both, as a sweep over the second does, knows that the first may idle.
        if key in given and (cause not in given or cause == "model"):
            raise SemlineError(f"{key}: has no effect with this {cause}")
    return config


def compose_config(overrides: Sequence[str], values: Mapping[str, Any] | None = None) -> Config:
    """`values` are further overrides by dotted key, which need not fit Hydra's grammar."""
    if found := [word for word in overrides if re.match(r"hydra[./]", key_of(word))]:
        raise SemlineError(f"{found[0]}: only the command `semline train` has Hydra's own settings")
    try:
        with initialize_config_dir(str(conf_folder()), version_base=HYDRA_VERSION):
            composed = compose(CONFIG_NAME, for_hydra(overrides))
        with open_dict(composed):
            for key, value in (values or {}).items():
                OmegaConf.update(composed, key, value, force_add=True)
    except (HydraException, OmegaConfBaseException) as error:
        reason = re.split(r"\n(?:To append|\s*Config search path|See https)", str(error))[0]
        raise SemlineError(" ".join(reason.split())) from error
    shown = [f"{key}={value}" for key, value in (values or {}).items()]
    return to_config(composed, [*overrides, *shown])
