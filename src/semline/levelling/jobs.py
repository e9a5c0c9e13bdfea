"""What a run and its workers hand to each other."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semline.core.errors import SemlineError
from semline.levelling.library import Family
from semline.outputs.sources import SourcePhoto

if TYPE_CHECKING:
    from semline.detection.detector import Detector

# As the ledger keeps it: the `row`, `unsure`, and for a photo that could be read its upright
# `size`, `orientation`, deciding `line` and the `warp` as a matrix, columns and rows, and
# the `crops` at other angles.
Decision = dict[str, Any]


@dataclass(frozen=True)
class Model:
    """A detector that is loaded only if some photo needs it."""

    path: Path
    threshold: float | None
    threads: int
    load: Callable[[], "Detector"]
    variation: tuple[object, ...] = ()  # whatever else makes it differ from the model's own choices


@dataclass(frozen=True)
class Settings:
    crop: str
    rule: str
    upright: bool
    only_changed: bool
    dry_run: bool


@dataclass
class Job:
    """One photo. A worker fills in what is missing, and writes only to `scratch` and `preview`."""

    family: Family
    source: SourcePhoto
    angle: float | None
    preview: Path
    scratch: Path
    decision_hash: str  # of all that the decision depends on
    files_hash: str  # of all that the files depend on
    decision: Decision | None
    is_written: bool
    files: dict[str, Path] = field(default_factory=dict)  # by suffix, the photo's own first
    error: SemlineError | None = None
