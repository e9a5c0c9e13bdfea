"""Where the boundary pipeline's files are. Its variants share one fitted model."""

from pathlib import Path

from semline.datasets.segmentations import Segmented, read_segmented
from semline.datasets.splits import carve
from semline.training.config import load_typed
from semline.training.schema import BoundaryConfig

WORK, RESULTS = Path("runs/boundaries"), Path("results/boundaries")
EDGE_NETWORK, MODEL, TRAINING = WORK / "edges.onnx", WORK / "model.npz", RESULTS / "training.json"
WORDNET = Path("data/wordnet")
SCORED_SPLITS = ("val", "test")


def config_file(variant: str = "") -> Path:
    """With no variant, the config that the model is trained and fitted with."""
    return RESULTS / variant / "config.yaml"


def config_of(variant: str = "") -> BoundaryConfig:
    return load_typed(BoundaryConfig, config_file(variant))


def splits_of(config: BoundaryConfig, name: str) -> dict[str, list[Segmented]]:
    """Validation images are carved from the training ones, since not every copy has its own."""
    splits = read_segmented(Path("data", name))
    train, validation = carve(splits["train"], config.split.validation, config.split.seed)
    return {"train": train, "val": validation, "test": splits["test"]}


def scored_variants() -> list[str]:
    return [path.parent.name for path in sorted(RESULTS.glob("*/metrics.json"))]
