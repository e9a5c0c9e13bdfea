"""Makes `-S backbone=resnet18` a choice from a Hydra group, as it is for `semline train`.

To plain DVC it is a text, which `-S +backbone.pretrained=false` would replace without a word. So
`.dvc/config` has DVC compose `params.yaml` from this source: the file as it is, and groups in which
any NAME is `{choice: NAME}`. Hydra then merges the two, and the `configure` stage looks NAME up.
"""

import re
import sys
from pathlib import Path

import yaml
from dvc.exceptions import InvalidArgumentError
from hydra.core.config_search_path import ConfigSearchPath
from hydra.core.object_type import ObjectType
from hydra.plugins.config_source import ConfigResult, ConfigSource
from hydra.plugins.search_path_plugin import SearchPathPlugin
from omegaconf import DictConfig, OmegaConf

_GROUPS = (
    *("task", "model", "backbone", "pooling", "transforms", "loss", "optim", "scheduler"),
    *("trainer", "callbacks", "logger"),
)
_PARAMS = Path(__file__).parents[2] / "params.yaml"


def _params() -> DictConfig:
    params = yaml.safe_load(_PARAMS.read_bytes())
    for group in _GROUPS:
        if isinstance(params.get(group), str | list):
            params[group] = {"choice": params[group]}
        if len(re.findall(rf"(?:-S ?|--set-param[ =]){group}=", " ".join(sys.argv))) > 1:
            raise InvalidArgumentError(f"only the last would count; write -S {group}=[a,b]")
    return OmegaConf.create(params | {"defaults": ["_self_", *({g: None} for g in _GROUPS)]})


class ChoiceSource(ConfigSource):
    def __init__(self, provider: str, path: str) -> None:
        super().__init__(provider, path)
        self.options: dict[str, DictConfig] = {}

    @staticmethod
    def scheme() -> str:
        return "choices"

    def _option(self, group: str, name: str) -> DictConfig:
        """Those of `trainer=[short,ddp_cpu]` are one config, or the last would replace the rest."""
        option = self.options.setdefault(group, OmegaConf.create({"choice": name}))
        names = [option.choice] if isinstance(option.choice, str) else list(option.choice)
        if name not in names:
            option.choice = [name, *names]  # Hydra loads them last to first
        return option

    def load_config(self, config_path: str) -> ConfigResult:
        group, _, name = config_path.removesuffix(".yaml").partition("/")
        config = self._option(group, name) if name else _params()
        return ConfigResult(self.provider, self.full_path(), config, {"package": None})

    def is_group(self, config_path: str) -> bool:
        return config_path in ("", *_GROUPS)

    def is_config(self, config_path: str) -> bool:
        group, _, name = config_path.removesuffix(".yaml").partition("/")
        return group in _GROUPS if name else group == "params"

    def available(self) -> bool:
        return True

    def list(self, config_path: str, results_filter: ObjectType | None) -> list[str]:
        return []


class ChoicePath(SearchPathPlugin):
    def manipulate_search_path(self, search_path: ConfigSearchPath) -> None:
        search_path.append("semline", "choices://")
