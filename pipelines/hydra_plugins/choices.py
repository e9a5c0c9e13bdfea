"""Lets `dvc exp run -S backbone=resnet18 -S +backbone.pretrained=false` keep both overrides.

On its own, DVC would replace the text `resnet18` by the mapping `{pretrained: false}`. So
`.dvc/config` has it compose `params.yaml` with Hydra instead, from this source: the file as it is,
and groups in which any NAME stands for `{choice: NAME}`. The `configure` stage looks NAME up.
"""

from pathlib import Path

from hydra.core.config_search_path import ConfigSearchPath
from hydra.core.object_type import ObjectType
from hydra.plugins.config_source import ConfigResult, ConfigSource
from hydra.plugins.search_path_plugin import SearchPathPlugin
from omegaconf import DictConfig, OmegaConf

_GROUPS = ("backbone", "pooling", "trainer", "callbacks", "logger")  # each also names a section
_PARAMS = Path(__file__).parents[2] / "params.yaml"


class ChoiceSource(ConfigSource):
    def __init__(self, provider: str, path: str) -> None:
        super().__init__(provider, path)
        self.options: dict[str, DictConfig] = {}

    @staticmethod
    def scheme() -> str:
        return "choices"

    def _params(self) -> DictConfig:
        params = OmegaConf.to_container(OmegaConf.load(_PARAMS))
        assert isinstance(params, dict)
        for group in _GROUPS:
            if not isinstance(params.get(group), dict):
                params[group] = {"choice": params.get(group)}
        return OmegaConf.create(params | {"defaults": ["_self_", *({g: None} for g in _GROUPS)]})

    def _option(self, group: str, name: str) -> DictConfig:
        """Those of `trainer=[short,ddp_cpu]` are one config, or the last would replace the rest."""
        option = self.options.setdefault(group, OmegaConf.create({"choice": name}))
        names = [option.choice] if isinstance(option.choice, str) else list(option.choice)
        if name not in names:
            option.choice = [name, *names]  # Hydra loads them last to first
        return option

    def load_config(self, config_path: str) -> ConfigResult:
        group, _, name = config_path.removesuffix(".yaml").partition("/")
        config = self._option(group, name) if name else self._params()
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
