"""Plain descriptions of a network, as a model file's header has them."""

from dataclasses import asdict, dataclass, field
from typing import Any

OWN_NETWORKS = {
    "slnet": "semline.network.slnet.SLNet",
    "grid": "semline.network.gridnet.GridNet",
    "dht": "semline.network.dht.DeepHough",
}
OWN_POOLINGS = {
    "line": "semline.network.pooling.LinePooling",
    "box": "semline.network.pooling.BoxPooling",
}


@dataclass
class BackboneSpec:
    name: str  # of a timm model, or of a plug-in's class
    pretrained: bool
    layers: list[int] | None
    frozen: list[str]
    options: dict[str, Any] | None = None  # only a plug-in has them
    pruned: list[tuple[int, int]] | None = None  # the heads and MLP units of each ViT block

    def __post_init__(self) -> None:
        self.pruned = self.pruned and [(heads, units) for heads, units in self.pruned]


@dataclass
class PoolingSpec:
    kind: str  # line, box, or a plug-in's class
    scales: int
    points: int
    options: dict[str, Any] | None = None

    @classmethod
    def of_class(
        cls, target: str, scales: int, points: int, options: dict[str, Any]
    ) -> "PoolingSpec":
        kinds = {name: kind for kind, name in OWN_POOLINGS.items()}
        return cls(kinds.get(target, target), scales, points, options or None)


@dataclass
class HeadSpec:
    kind: str  # one of OWN_NETWORKS, or a plug-in's class
    image_size: int
    width: int
    offset_unit: float = 0  # slnet
    angles: int = 0  # grid, like the rest
    offsets: int = 0
    mirror_average: bool = False
    symmetry: bool = False
    dropout: float = 0
    options: dict[str, Any] | None = None  # further arguments of its class

    @classmethod
    def of_class(cls, target: str, options: dict[str, Any], **head: Any) -> "HeadSpec":
        kinds = {name: kind for kind, name in OWN_NETWORKS.items()}
        return cls(kinds.get(target, target), options=options or None, **head)


@dataclass
class NetworkSpec:
    backbone: BackboneSpec
    head: HeadSpec
    pooling: PoolingSpec | None = None  # slnet, like the rest
    regression: bool = False
    others: list["NetworkSpec"] = field(default_factory=list)  # an ensemble's, after its first

    @property
    def plugins(self) -> list[str]:
        """The classes of the user's own that the network is built from."""
        names = [self.backbone.name] if self.backbone.options is not None else []
        if self.head.kind not in OWN_NETWORKS:
            names.append(self.head.kind)
        if self.pooling and self.pooling.kind not in OWN_POOLINGS:
            names.append(self.pooling.kind)
        return names + [name for other in self.others for name in other.plugins]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "NetworkSpec":
        return cls(
            BackboneSpec(**values["backbone"]),
            HeadSpec(**values["head"]),
            values["pooling"] and PoolingSpec(**values["pooling"]),
            values["regression"],
            [cls.from_dict(other) for other in values.get("others", ())],
        )
