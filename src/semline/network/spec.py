"""Plain descriptions of a network. They are the Hydra schema and the model file's header."""

from dataclasses import dataclass
from typing import Any


@dataclass
class BackboneSpec:
    name: str
    pretrained: bool
    layers: list[int] | None
    frozen: list[str]


@dataclass
class PoolingSpec:
    kind: str
    scales: int
    points: int


@dataclass
class HeadSpec:
    kind: str
    image_size: int
    width: int
    offset_unit: float
    angles: int
    offsets: int
    mirror_average: bool


@dataclass
class NetworkSpec:
    backbone: BackboneSpec
    pooling: PoolingSpec
    head: HeadSpec
    regression: bool

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "NetworkSpec":
        return cls(
            BackboneSpec(**values["backbone"]),
            PoolingSpec(**values["pooling"]),
            HeadSpec(**values["head"]),
            values["regression"],
        )
