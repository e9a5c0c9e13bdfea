"""The sections that every model's config has. `conf/` has their values and meanings."""

import inspect
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from semline.network.spec import BackboneSpec

Share = Annotated[float, Field(ge=0, le=1)]
Instantiable = dict[str, Any]  # for Hydra's `instantiate`


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, serialize_by_alias=True)


class Data(Section):
    name: str
    urls: list[str] = []
    synthetic: bool = False
    unlabelled: bool = Field(False, exclude=True)  # only photos are checked, in any layout
    folder: str | None


class Split(Section):
    validation: Share
    test: Share
    seed: NonNegativeInt
    fold: NonNegativeInt | None = None
    folds: Annotated[int, Field(ge=2)] = 5

    @model_validator(mode="after")
    def _fold_exists(self) -> Self:
        if self.fold is not None and self.fold >= self.folds:
            raise ValueError(f"fold counts from 0 to {self.folds - 1}")
        return self


class Backbone(Section, extra="allow"):
    """A timm model by `name`, or a class of your own, which is given the other keys."""

    name: str = ""
    target: str | None = Field(None, alias="_target_")
    pretrained: bool
    layers: list[int] | None
    frozen: list[str]
    pruned: list[tuple[PositiveInt, PositiveInt]] | None = None

    @model_validator(mode="after")
    def _takes_its_keys(self) -> Self:
        if self.target is None and self.model_extra:
            raise ValueError(f"has no setting {min(self.model_extra)}")
        return self

    @property
    def spec(self) -> BackboneSpec:
        options = self.model_extra if self.target else None
        name = self.target or self.name
        return BackboneSpec(name, self.pretrained, self.layers, self.frozen, options, self.pruned)


class Part(Section, extra="allow"):
    """Any class or function, with its arguments."""

    target: str = Field(alias="_target_")

    @property
    def arguments(self) -> dict[str, Any]:
        return self.model_extra or {}


class Optim(Part):
    lr: PositiveFloat | None = None  # by default the optimiser's own
    backbone_lr_factor: NonNegativeFloat = 1


class Scheduler(Part):
    # By default each step for one that takes `total_steps`, and otherwise each epoch.
    interval: Literal["step", "epoch"] | None = None


class Trainer(Section, extra="allow"):
    """Any other key goes to Lightning's Trainer as it is."""

    batch_size: PositiveInt
    max_epochs: PositiveInt
    check_val_every_n_epoch: PositiveInt | None = None
    precision: Literal["auto", "32-true", "32", 32, "bf16-mixed", "bf16", "16-mixed", "16", 16]
    log_every_n_steps: PositiveInt
    num_sanity_val_steps: int
    limit_train_batches: PositiveInt | Annotated[float, Field(gt=0, le=1)] | None = None
    limit_val_batches: NonNegativeInt | Share | None = None
    gradient_clip_val: NonNegativeFloat | None = None
    fast_dev_run: bool | NonNegativeInt = False

    @model_validator(mode="before")
    @classmethod
    def _null_is_unset(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in values.items() if value is not None}

    @model_validator(mode="after")
    def _are_lightnings(self) -> Self:
        for key in self.model_extra or ():
            import lightning  # slow, and most configs have no such key

            if key in ("callbacks", "logger"):
                raise ValueError(f"choose {key} with the group {key}=")
            if key not in inspect.signature(lightning.Trainer).parameters:
                raise ValueError(f"Lightning's Trainer has no argument {key}")
        return self


class Hardware(Section):
    accelerator: str
    devices: Literal["auto", -1] | PositiveInt | list[NonNegativeInt]
    nodes: PositiveInt
    strategy: str | Instantiable
    workers: NonNegativeInt | None
    keep_maps: bool = False
