"""Each model's whole config. A key that the model does not read is refused."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from semline.core.model_header import Decoding
from semline.network.spec import HeadSpec, NetworkSpec, PoolingSpec
from semline.training.config import sections
from semline.training.config.sections import Instantiable, Part, Section, Share

_ON_HARDWARE = {
    "accelerator": "accelerator",
    "devices": "devices",
    "num_nodes": "nodes",
    "strategy": "strategy",
}


class Config(Section, coerce_numbers_to_str=True):
    # What names a run or places it, and what applies to a network once it is trained.
    LABELS: ClassVar = {"name", "overrides", "sweep", "hardware", "inputs", "ensemble_inputs"}
    SCORING: ClassVar[set[str]]

    task: str
    model: Part
    name: str | None
    overrides: list[str] = Field(default_factory=list)
    sweep: str | None = None  # the sweep's folder
    inputs: dict[str, str] = Field(default_factory=dict)  # for DVC: digests of the files it names
    seed: NonNegativeInt
    ckpt_path: str | None
    monitor: str
    data: sections.Data
    split: sections.Split
    backbone: sections.Backbone
    transforms: Part
    loss: Part
    optim: sections.Optim
    scheduler: sections.Scheduler
    trainer: sections.Trainer
    hardware: sections.Hardware
    callbacks: dict[str, Instantiable] = Field(default_factory=dict)
    logger: dict[str, Instantiable] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _file_under_hardware(cls, values: dict[str, Any]) -> dict[str, Any]:
        """`trainer.devices` is Lightning's spelling, but no DVC stage may depend on it."""
        for argument, key in _ON_HARDWARE.items():
            if (value := values["trainer"].pop(argument, None)) is not None:
                values["hardware"][key] = value
        return values

    def recipe(self) -> dict[str, Any]:
        """The settings that shape the trained weights."""
        left_out = dict.fromkeys(self.LABELS | self.SCORING, True)
        return self.model_dump(exclude={**left_out, "data": {"urls", "folder"}})

    def idle_settings(self) -> Iterator[tuple[str, str]]:
        """Each key that has no effect, with the key that takes its effect away."""
        if self.backbone.target:
            yield "backbone.layers", "backbone._target_"
            yield "backbone.name", "backbone._target_"
            yield "backbone.pruned", "backbone._target_"
        if self.split.fold is None:
            yield "split.folds", "split.fold"


class Pooling(Part):
    scales: PositiveInt
    points: PositiveInt


class SLNetHead(Section):
    image_size: PositiveInt
    width: PositiveInt
    offset_unit: PositiveFloat


class Sampling(Section):
    lines_per_step: PositiveInt
    positive_share: Share
    near_miss_share: Share
    positive_range: PositiveFloat
    near_miss_range: PositiveFloat
    pull_range: NonNegativeFloat
    pool_size: PositiveInt

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if self.positive_share + self.near_miss_share > 1:
            raise ValueError("positive_share and near_miss_share add up to more than 1")
        return self


class Augment(Section):
    flip: Share
    colour: Share
    blank: Share
    recolour: list[Instantiable]


class GridHead(Section):
    image_size: PositiveInt
    angles: PositiveInt
    offsets: PositiveInt
    width: NonNegativeInt = 0  # GridNet's, like the rest
    mirror_average: bool = False
    symmetry: bool = False
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0


class Symmetric(Section):
    share: Share
    off_centre: Annotated[float, Field(ge=0, lt=0.5)]
    mismatch: Share
    least_structure: NonNegativeFloat
    score: Share
    seam: tuple[PositiveFloat, PositiveFloat]
    level_degrees: Annotated[float, Field(ge=0, lt=90)]


class GridAugment(Augment):
    views: PositiveInt | None
    sideways: Share
    symmetric: Symmetric
    crop: Share
    turn: Share
    turn_degrees: PositiveFloat
    strong_turn: Share
    strong_turn_degrees: PositiveFloat
    recompress: Share
    jpeg_quality: tuple[PositiveInt, PositiveInt]
    shortest_chord: Share

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if self.turn + self.strong_turn > 1:
            raise ValueError("turn and strong_turn add up to more than 1")
        return self

    @property
    def moves_pixels(self) -> bool:
        return any([self.crop, self.turn, self.strong_turn, self.recompress, self.symmetric.share])


class FinalDecoding(Section):
    threshold: Share | None
    primary_threshold: Share
    overlap: Share
    rank_by: Literal["score", "edges"]
    snap: bool = False
    calibration: Literal["fit"] | tuple[PositiveFloat, float] | None = None
    selection: Literal["threshold", "harmony"] = "threshold"

    @model_validator(mode="after")
    def _harmony_has_chances(self) -> Self:
        if self.selection == "harmony" and (self.calibration is None or self.rank_by != "score"):
            raise ValueError("selection=harmony needs a calibration and rank_by=score")
        return self


class _LineConfig(Config):
    SCORING: ClassVar = {"ensemble", "decoding", "export"}

    init: str | None
    ensemble_inputs: dict[str, str] = Field(default_factory=dict)
    augment: Augment
    validation: Decoding
    decoding: FinalDecoding
    export: Literal["fp32", "int8"] | None

    @model_validator(mode="after")
    def _can_choose_threshold(self) -> Self:
        is_open = self.decoding.threshold is None or self.decoding.calibration == "fit"
        if is_open and not self.split.validation:
            raise ValueError("split.validation=0 needs a fixed decoding.threshold and calibration")
        return self

    def idle_settings(self) -> Iterator[tuple[str, str]]:
        yield from super().idle_settings()
        if self.transforms.arguments.get("transforms") != self.augment.recolour:
            yield "augment.recolour", "transforms"
            yield "augment.colour", "transforms"
        if not self.augment.colour:
            yield "augment.recolour", "augment.colour"


# Each of the two has the other's sections as null, since DVC wants every key that a stage lists.
class SLNetConfig(_LineConfig):
    task: Literal["candidates"]
    regression: bool
    pooling: Pooling
    head: SLNetHead
    sampling: Sampling
    teacher: None = None
    extra_labels: None = None
    ensemble: None = None

    @property
    def network(self) -> NetworkSpec:
        target, options = self.pooling.target, self.pooling.arguments
        pooling = PoolingSpec.of_class(target, self.pooling.scales, self.pooling.points, options)
        head = HeadSpec.of_class(self.model.target, self.model.arguments, **dict(self.head))
        return NetworkSpec(self.backbone.spec, head, pooling, self.regression)

    def idle_settings(self) -> Iterator[tuple[str, str]]:
        yield from super().idle_settings()
        if not self.regression:
            for key in ("loss.regression", "head.offset_unit", "sampling.pull_range"):
                yield key, "regression"


class GridNetConfig(_LineConfig):
    task: Literal["grid"]
    teacher: str | None
    extra_labels: str | None
    ensemble: list[str]
    head: GridHead
    augment: GridAugment
    regression: None = None
    pooling: None = None
    sampling: None = None

    @property
    def network(self) -> NetworkSpec:
        head = HeadSpec.of_class(self.model.target, self.model.arguments, **dict(self.head))
        return NetworkSpec(self.backbone.spec, head)

    def idle_settings(self) -> Iterator[tuple[str, str]]:
        yield from super().idle_settings()
        if self.network.head.kind != "grid":
            for key in ("head.mirror_average", "head.symmetry", "head.dropout", "head.width"):
                yield key, "model"
        if not self.teacher:
            yield "loss.teacher_share", "teacher"
            yield "loss.teacher_floor", "teacher"
            yield "loss.teacher_sees_all", "teacher"
        if not self.augment.recompress:
            yield "augment.jpeg_quality", "augment.recompress"


class Edges(Section):
    width: PositiveInt
    crop: Annotated[PositiveInt, Field(multiple_of=16)]
    views: PositiveInt
    spread: PositiveFloat
    zoom: tuple[PositiveFloat, PositiveFloat]
    upright_share: Share
    upright_degrees: NonNegativeFloat
    recolour: list[Instantiable]


class Regions(Section):
    side: PositiveInt
    spatial_radius: PositiveInt
    colour_radius: PositiveFloat
    smallest: PositiveInt
    faintest: PositiveFloat
    weakest: PositiveFloat


class Concepts(Section):
    top_k: PositiveInt
    exemplars: PositiveInt
    dimensions: PositiveInt


class Weighting(Section):
    method: Literal["learnt", "contrast", "eq1", "eq2"]
    semantic_gain: float
    wordnet: bool


class EdgeNetConfig(Config):
    SCORING: ClassVar = {"named_data", "concepts", "weighting", "thresholds"}

    task: Literal["edges"]
    named_data: str
    edges: Edges
    regions: Regions
    concepts: Concepts
    weighting: Weighting
    thresholds: Annotated[int, Field(ge=1, le=255)]

    @field_validator("split")
    @classmethod
    def _has_validation(cls, split: sections.Split) -> sections.Split:
        if not split.validation:
            raise ValueError(
                "boundaries are calibrated on validation images, so there must be some"
            )
        return split

    def idle_settings(self) -> Iterator[tuple[str, str]]:
        yield from super().idle_settings()
        yield "split.test", "model"  # its data sets bring their own
        yield "split.fold", "model"
        yield "backbone.pruned", "model"
        if self.transforms.arguments.get("transforms") != self.edges.recolour:
            yield "edges.recolour", "transforms"
        if self.weighting.method != "learnt":
            yield "weighting.semantic_gain", "weighting.method"
            yield "weighting.wordnet", "weighting.method"


LineConfig = SLNetConfig | GridNetConfig
TASKS: dict[str, type[Config]] = {
    "candidates": SLNetConfig,
    "grid": GridNetConfig,
    "edges": EdgeNetConfig,
}
