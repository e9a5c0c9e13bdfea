"""Detection as a function from columns to columns, for Ray Data and its like to spread."""

import os
from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semline.core.errors import SemlineError
from semline.core.model_files import locate_model
from semline.photos.sources import FileInMemory

if TYPE_CHECKING:
    from semline.detection.detector import Detector


@lru_cache(maxsize=2)
def _shared_detector(path: Path, _modified: int) -> "Detector":
    """Some engines unpickle a new `BatchDetector` for every batch."""
    from semline.detection.detector import Detector

    return Detector(path, threads=1)  # the engine has a worker for each core


def _named(content: Any, name: str) -> Any:
    is_file = isinstance(content, bytes | bytearray | memoryview)
    return FileInMemory(bytes(content), name) if is_file else content


class BatchDetector:
    """Finds the lines of a batch of photos. It loads its model at the first batch in a process.

    model: as `Detector` takes it, where the batch is run. Or a `Detector`, which brings its
        settings and its model's file with it.
    """

    def __init__(self, model: "str | os.PathLike[str] | Detector" = "default") -> None:
        self.model = model

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model,)

    @cached_property
    def _detector(self) -> "Detector":
        if not isinstance(self.model, str | os.PathLike):
            return self.model
        path = locate_model(self.model).absolute()
        return _shared_detector(path, path.stat().st_mtime_ns)

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, list[Any]]:
        """From the columns `path` and `bytes`, or either, to those of `semline detect`'s rows.

        A bad file's row has its `error`, no lines and a size of 0. Other rows' `error` is None.
        """
        if "path" not in batch and "bytes" not in batch:
            raise SemlineError(f"a batch needs the column path or bytes, and has {list(batch)}")
        names = list(map(str, batch["path"])) if "path" in batch else [""] * len(batch["bytes"])
        images = names
        if "bytes" in batch:
            if len(batch["bytes"]) != len(names):
                raise SemlineError("a batch's columns path and bytes differ in length")
            images = list(map(_named, batch["bytes"], names))
        rows = [
            {"width": 0, "height": 0, "lines": [], "error": str(outcome)}
            if isinstance(outcome, SemlineError)
            else outcome.to_row() | {"error": None}
            for outcome in self._detector.detect_many(images, keep_going=True)
        ]
        columns = {key: [row[key] for row in rows] for key in ("width", "height", "lines", "error")}
        return {"image": names, **columns}
