"""A model's file, in a form that can be pickled on one machine and opened on another."""

import tempfile
from pathlib import Path
from typing import Any

from semline.core.errors import SemlineError, cause_of
from semline.core.files import write_bytes
from semline.core.model_files import SHIPPED


class PortableFile:
    """A shipped model travels as its name, and any other with its content."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __getstate__(self) -> dict[str, Any]:
        if self.path.parent == SHIPPED:
            return {"name": self.path.name}
        try:
            content = self.path.read_bytes()
        except OSError as error:
            raise SemlineError(f"{self.path}: {cause_of(error)}") from error
        return {"name": self.path.name, "content": content}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "content" not in state:
            self.path = SHIPPED / state["name"]
            return
        self._folder = tempfile.TemporaryDirectory(prefix="semline-")  # deleted with this object
        self.path = Path(self._folder.name, state["name"])
        write_bytes(self.path, state["content"])
