"""The one way by which commands put files into a user's folder.

A file is replaced only if it still has the bytes that we wrote for the same photo. Work is done in
a scratch folder, and names are chosen only when it is finished, under a lock that all runs share.
"""

import os
import shutil
import stat
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, Self

from semline.core.errors import SemlineError, cause_of
from semline.core.files import overriding_read_only, restrict
from semline.outputs.ledger import Ledger
from semline.outputs.migration import migrate
from semline.outputs.names import Draft, Names
from semline.outputs.sources import (
    SourcePhoto,
    digest_of,
    remember_digest,
)
from semline.photos.listing import IMAGE_SUFFIXES, RAW_SUFFIXES, Photo, walk

_STATE_FOLDER, _LEDGER = ".semline", "ledger-1.jsonl"
_ABANDONED_AFTER = 24 * 3600  # seconds for which a killed run's scratch folder is left


def read_ledger(folder: Path) -> Ledger:
    ledger = Ledger(folder / _STATE_FOLDER / _LEDGER)
    migrate(ledger, folder / _STATE_FOLDER)
    return ledger


def _remove_scratch(folder: Path) -> None:
    with suppress(OSError):
        for path in folder.iterdir():
            overriding_read_only(path.unlink, path)
    shutil.rmtree(folder, ignore_errors=True)


class OutputFolder:
    """For use in a `with` block, by one thread. Workers are only `writing` to `scratch` paths.

    purpose: what the files are, so that one command does not replace another's.
    """

    def __init__(self, path: Path, purpose: str, photos: Sequence[Photo]) -> None:
        if os.path.lexists(path) and not path.is_dir():
            raise SemlineError(f"{path}: is a file, not a folder")
        self.path, self.state, self._purpose = path, path / _STATE_FOLDER, purpose
        self.ledger = read_ledger(path)
        self._names = Names(path, self.ledger)
        self._photos = [photo for photo in photos if not photo.problem]
        self._scratch = self.state / f"scratch-{uuid.uuid4().hex[:12]}"
        self._numbers = count()
        self._routes: dict[str, str] = {}
        self._refuse_originals()

    def _refuse_originals(self) -> None:
        homes = {os.path.dirname(photo.path): photo for photo in self._photos}  # noqa: PTH120
        originals = {os.path.realpath(home): photo.path for home, photo in homes.items()}
        for target in {photo.relative.rpartition("/")[0] for photo in self._photos}:
            if original := originals.get(os.path.realpath(self.path / target)):
                raise SemlineError(
                    f"{self.path}: holds the original {original}; choose another folder"
                )

    def __enter__(self) -> Self:
        try:
            self._scratch.mkdir(parents=True)
        except OSError as error:
            raise SemlineError(f"{self.path}: cannot write: {cause_of(error)}") from error
        # On Windows, a mode given to mkdir would stay with the files that are moved out.
        with suppress(OSError):
            self._scratch.chmod(self._scratch.stat().st_mode & ~(stat.S_IRWXG | stat.S_IRWXO))
        if self.ledger.get("first photo") is None:
            with self.ledger.locked():
                self.ledger.put("first photo", _first_original(self.path))
        for scratch in self.state.glob("scratch-*"):
            with suppress(OSError):
                if scratch.stat().st_mtime < time.time() - _ABANDONED_AFTER:
                    _remove_scratch(scratch)
        return self

    def __exit__(self, *_: object) -> None:
        _remove_scratch(self._scratch)
        self.ledger.save()

    def route_to(self, path: str) -> str:
        """The path from this folder, which stays true when the whole project is moved."""
        home, name = os.path.split(path)
        if home not in self._routes:
            route = os.path.realpath(home)
            with suppress(ValueError):  # there is none to another drive
                route = os.path.relpath(route, os.path.realpath(self.path))
            self._routes[home] = route
        return f"{self._routes[home]}/{name}"

    def scratch(self) -> Path:
        """A path of one's own, where nothing is yet, and which no other user can read."""
        return self._scratch / str(next(self._numbers))

    @contextmanager
    def writing(self, source: SourcePhoto, scratch: Path) -> Iterator[None]:
        """Errors in the block name the output, since a scratch path means nothing to the user."""
        try:
            yield
        except SemlineError as error:
            message = str(error).replace(str(scratch), str(self.path / source.photo.stem))
            raise SemlineError(message) from error

    def last_entry(self, source: SourcePhoto) -> dict[str, Any] | None:
        """What was last published for the photo, if its main file is still there in any state."""
        entry: dict[str, Any] | None = self.ledger.get(self._owner(source))
        if not entry:
            return None
        name = entry["stem"] + entry["suffixes"][0]
        is_own = self.ledger.file(name).get("owner") in (None, self._owner(source))
        return entry if is_own and os.path.lexists(self.path / name) else None

    def entry(self, source: SourcePhoto) -> dict[str, Any] | None:
        """The last entry, if its files are all there and edited in their tags at most."""
        entry = self.last_entry(source)
        files = entry.get("files") if entry else None
        return entry if files and all(self._names.shows(*file) for file in files.items()) else None

    def publish(
        self,
        source: SourcePhoto,
        files: Mapping[str, Path],
        *,
        own_names: Mapping[str, str] | None = None,
        beside: Sequence[str] = (),
        outdated: Sequence[str] = (),
        keep_modes: bool = False,
        **notes: Any,
    ) -> Path:
        """Move scratch files, by suffix, to a stem that they share, and return that stem.

        own_names: by suffix, for files whose names do not start with the stem.
        beside: suffixes that the caller will add, so a new stem must have them free.
        outdated: the names of earlier outputs, which are withdrawn unless they are replaced.
        keep_modes: otherwise the files are no more readable than their photo. A source with no
        digest, such as a page, stands for all the photos.
        notes: kept in the photo's entry.
        """
        owner, wanted = self._owner(source), source.photo.stem
        shown = [source.photo] if source.digest else self._photos
        with self.ledger.locked(), self._publishing(source):
            drafts = []
            for suffix, path in files.items():
                restrict(path, [] if keep_modes else [photo.path for photo in shown])
                drafts.append(Draft(path, digest_of(path), suffix, (own_names or {}).get(suffix)))
            stem = self._names.choose_stem(owner, wanted, drafts, beside)
            named = {draft.name(stem, wanted): draft for draft in drafts}
            self.withdraw(source, [name for name in outdated if name not in named])
            to_move = {name for name in named if self._names.claim(name, named[name], owner)}
            entry = {"stem": stem, "suffixes": list(files), "wanted": wanted}
            digests = {name: draft.digest for name, draft in named.items()}
            self.ledger.put(owner, entry | {"source": source.digest, "files": digests} | notes)
            self.ledger.save()  # first, so that no kill can leave a file that is not recorded
            for name, draft in named.items():
                if name in to_move:
                    self._move(draft, self.path / name)
                else:
                    overriding_read_only(draft.path.unlink, draft.path)
        return self.path / stem

    def withdraw(self, source: SourcePhoto, names: Iterable[str]) -> None:
        """Remove outputs that no longer apply, under the rule for replacing one."""
        for name in (name for name in names if os.path.lexists(self.path / name)):
            with self.ledger.locked(), self._publishing(source):
                if self._names.is_replaceable(name, self._owner(source)):
                    overriding_read_only((self.path / name).unlink, self.path / name)

    @contextmanager
    def _publishing(self, source: SourcePhoto) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SemlineError(
                f"{source.photo.path}: cannot write to {self.path}: {cause_of(error)}"
            ) from error

    def _owner(self, source: SourcePhoto) -> str:
        return f"{self._purpose}:{source.key}"

    def _move(self, draft: Draft, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        overriding_read_only(lambda: os.replace(draft.path, target), target)
        remember_digest(self.ledger, target, draft.digest)


def _first_original(folder: Path) -> str:
    """A photo that was in the folder before we first wrote to it, or "" if there was none."""
    ledger = read_ledger(folder)
    name: str | None = ledger.get("first photo")
    if name is not None:
        return name if name and os.path.lexists(folder / name) else ""
    kinds = IMAGE_SUFFIXES | RAW_SUFFIXES
    photos = (p for p in walk(folder) if p.suffix.lower() in kinds and not p.problem)
    return next((p.relative for p in photos if not ledger.file(p.relative)), "")


def skipping(out: Path) -> Callable[[Path], bool]:
    """For a search for photos, which passes over the output folder unless it has originals."""
    real = Path(os.path.realpath(out))

    def is_output(folder: Path) -> bool:
        if folder == real and (name := _first_original(out)):
            raise SemlineError(f"{out}: holds the original {out / name}; choose another folder")
        return folder == real

    return is_output
