"""The types of every setting. The values, with what they mean, are in `conf/`."""

from dataclasses import dataclass, field

from semline.boundaries.settings import ConceptSettings, RegionSettings, Weighting
from semline.model_files.header import Decoding
from semline.network.spec import BackboneSpec, HeadSpec, NetworkSpec, PoolingSpec


@dataclass
class DataConfig:
    name: str
    urls: list[str]
    synthetic: bool


@dataclass
class SplitConfig:
    validation: float
    test: float
    seed: int


@dataclass
class SamplingConfig:
    lines_per_step: int
    positive_share: float
    near_miss_share: float
    positive_range: float
    near_miss_range: float
    pool_size: int
    pull_range: float = 0


@dataclass
class LossConfig:
    softness: float = 0
    regression: float = 1
    ranking: float = 0
    teacher_share: float = 0.75


@dataclass
class AugmentConfig:
    flip: float
    colour: float
    crop: float
    turn: float
    strong_turn: float
    recompress: float
    blank: float


@dataclass
class OptimConfig:
    kind: str
    lr: float
    backbone_lr_factor: float
    momentum: float
    weight_decay: float
    schedule: str
    decay_every: int
    decay_factor: float
    clip_norm: float | None


@dataclass
class TrainerConfig:
    max_epochs: int
    batch_size: int
    limit_train_batches: int | None
    limit_val_batches: int | None
    validate_every: int


@dataclass
class HardwareConfig:
    accelerator: str
    devices: str
    nodes: int
    workers: int | None
    precision: str


@dataclass
class TrainingConfig:
    seed: int
    data: DataConfig
    split: SplitConfig
    backbone: BackboneSpec
    optim: OptimConfig
    trainer: TrainerConfig
    hardware: HardwareConfig


@dataclass
class Config(TrainingConfig):
    init: str | None
    extra_labels: str | None
    pooling: PoolingSpec
    head: HeadSpec
    regression: bool
    sampling: SamplingConfig
    augment: AugmentConfig
    decoding: Decoding
    teacher: str | None = None
    loss: LossConfig = field(default_factory=LossConfig)

    @property
    def network(self) -> NetworkSpec:
        return NetworkSpec(self.backbone, self.pooling, self.head, self.regression)


@dataclass
class EdgeConfig:
    width: int
    crop: int
    views: int


@dataclass
class BoundaryConfig(TrainingConfig):
    named_data: str
    edges: EdgeConfig
    regions: RegionSettings
    concepts: ConceptSettings
    weighting: Weighting
    thresholds: int
