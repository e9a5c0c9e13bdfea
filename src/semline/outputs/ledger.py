"""What an output folder remembers: a mapping on disk that several runs can add to at once."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from semline.core.errors import SemlineError, cause_of
from semline.photos.listing import folded


class Ledger:
    """JSON Lines of [key, value], only ever appended to. A key's last row counts.

    A row that a crash tore is passed over, and so forgotten. That is safe, because a file that
    the ledger does not vouch for is never replaced.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._bytes_read = path, 0
        self._values: dict[str, Any] = {}
        self._unsaved: dict[str, Any] = {}
        self._catch_up()

    def get(self, key: str) -> Any:
        return self._unsaved[key] if key in self._unsaved else self._values.get(key)

    def put(self, key: str, value: Any) -> None:
        """Saved at the end of the next `locked` block."""
        if self.get(key) != value:
            self._unsaved[key] = value

    def values(self, prefix: str) -> list[Any]:
        """Those of the saved keys that start with `prefix`, oldest first."""
        return [value for key, value in self._values.items() if value and key.startswith(prefix)]

    def file(self, name: str) -> dict[str, Any]:
        """What is recorded of the output of this name, in whichever case it is spelled."""
        return self.get(f"file:{folded(name)}") or {}

    def put_file(self, name: str, **record: Any) -> None:
        self.put(f"file:{folded(name)}", {"name": name} | record)

    def save(self) -> None:
        if self._unsaved:
            with self.locked():
                pass

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out, and sees all that they have saved."""
        try:
            with self._lock:
                self._catch_up()
                try:
                    yield
                finally:
                    self._append()
        except OSError as error:
            raise SemlineError(f"{self._path}: cannot write: {cause_of(error)}") from error

    @cached_property
    def _lock(self) -> Any:
        from filelock import FileLock  # slow to import, and a rerun may have nothing to save

        return FileLock(self._path.with_name("lock"))

    def _keep(self, key: str, value: Any) -> None:
        self._values.pop(key, None)
        self._values[key] = value

    def _catch_up(self) -> None:
        try:
            with self._path.open("rb") as file:
                file.seek(self._bytes_read)
                rows, newline, _ = file.read().rpartition(b"\n")
        except FileNotFoundError:
            return
        except OSError as error:
            raise SemlineError(f"{self._path}: {cause_of(error)}") from error
        self._bytes_read += len(rows) + len(newline)
        for row in rows.splitlines():
            with suppress(ValueError, TypeError):
                self._keep(*json.loads(row))

    def _append(self) -> None:
        if not self._unsaved:
            return
        rows = "".join(json.dumps(item) + "\n" for item in self._unsaved.items())
        with self._path.open("ab") as file:
            is_torn = file.tell() != self._bytes_read
            file.write(b"\n" * is_torn + rows.encode())
            self._bytes_read = file.tell()
        for key, value in self._unsaved.items():
            self._keep(key, value)
        self._unsaved = {}
