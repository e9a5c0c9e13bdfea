"""The one way by which commands put files into a user's folder.

A file is replaced only if it still has the bytes that we wrote for the same photo. Work is done in
a scratch folder, and names are chosen only when it is finished, under a lock that all runs share.
"""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, Self

from semline.core.errors import SemlineError, cause_of
from semline.outputs import earlier
from semline.outputs.ledger import Ledger
from semline.outputs.sources import Known, digest_of
from semline.photos.listing import IMAGE_SUFFIXES, RAW_SUFFIXES, Photo, folded, walk

STATE_FOLDER = ".semline"
_LEDGER = "ledger-1.jsonl"
_LONGEST_NAME = 255  # bytes, on all usual file systems
_ABANDONED_AFTER = 24 * 3600  # seconds for which a killed run's scratch folder is left


def read_ledger(folder: Path) -> Ledger:
    return Ledger(folder / STATE_FOLDER / _LEDGER)


def _numbered(wanted: str, number: int, suffixes: Iterable[str]) -> str:
    """STEM, STEM-2 and so on, shortened where a suffix would make the name too long."""
    parent, slash, name = wanted.rpartition("/")
    ending = f"-{number}" * (number > 1)
    room = _LONGEST_NAME - len(ending) - max(len(os.fsencode(suffix)) for suffix in suffixes)
    while name and len(os.fsencode(name)) > room:
        name = name[:-1]
    return parent + slash + name + ending


def _found_digest(path: Path) -> str | None:
    """None for whatever is not a plain, readable file."""
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return digest_of(path)
    return None


class OutputFolder:
    """For use in a `with` block, by one thread. Workers are only `writing` to `scratch` paths.

    purpose: what the files are, so that one command does not replace another's.
    """

    def __init__(self, path: Path, purpose: str, photos: Sequence[Photo]) -> None:
        if os.path.lexists(path) and not path.is_dir():
            raise SemlineError(f"{path}: is a file, not a folder")
        self.path, self.state, self._purpose = path, path / STATE_FOLDER, purpose
        self.ledger = read_ledger(path)
        self._scratch = self.state / f"scratch-{uuid.uuid4().hex[:12]}"
        self._numbers = count()
        # So that a thousand namesakes do not each try a thousand names.
        self._next_number: dict[tuple[str, str], int] = {}
        self._passed: dict[tuple[str, str | None], str] = {}
        self._refuse_originals(photos)

    def _refuse_originals(self, photos: Sequence[Photo]) -> None:
        readable = [photo for photo in photos if not photo.problem]
        homes = {os.path.dirname(photo.path): photo for photo in readable}  # noqa: PTH120
        originals = {os.path.realpath(home): photo.path for home, photo in homes.items()}
        for target in {photo.relative.rpartition("/")[0] for photo in readable}:
            if original := originals.get(os.path.realpath(self.path / target)):
                raise SemlineError(
                    f"{self.path}: holds the original {original}; choose another folder"
                )

    def __enter__(self) -> Self:
        try:
            self._scratch.mkdir(parents=True)
        except OSError as error:
            raise SemlineError(f"{self.path}: cannot write: {cause_of(error)}") from error
        if self.ledger.get("first photo") is None:
            with self.ledger.locked():
                self.ledger.put("first photo", _first_original(self.path))
        for scratch in self.state.glob("scratch-*"):
            with suppress(OSError):
                if scratch.stat().st_mtime < time.time() - _ABANDONED_AFTER:
                    shutil.rmtree(scratch)
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)
        self.ledger.save()

    def scratch(self) -> Path:
        """A path of one's own, where nothing is yet."""
        return self._scratch / str(next(self._numbers))

    @contextmanager
    def writing(self, source: Known, scratch: Path) -> Iterator[None]:
        """Errors in the block name the output, since a scratch path means nothing to the user."""
        try:
            yield
        except SemlineError as error:
            message = str(error).replace(str(scratch), str(self.path / source.photo.stem))
            raise SemlineError(message) from error

    def entry(self, source: Known) -> dict[str, Any] | None:
        """What was published for the photo, if it is all still there. It may have been edited."""
        entry: dict[str, Any] | None = self.ledger.get(self._owner(source))
        if not entry:
            return None
        names = [entry["stem"] + suffix for suffix in entry["suffixes"]]
        is_own = self._record(names[0]).get("owner") == self._owner(source)
        return entry if is_own and all(os.path.lexists(self.path / n) for n in names) else None

    def disown_edited(self, source: Known) -> None:
        """Leave the photo's edited outputs to the user, so that it gets new ones."""
        entry = self.entry(source)
        for name in [entry["stem"] + suffix for suffix in entry["suffixes"]] if entry else []:
            if _found_digest(self.path / name) != self._record(name).get("digest"):
                self.ledger.put(f"file:{folded(name)}", None)

    def publish(
        self, source: Known, files: Mapping[str, Path], *, beside: Sequence[str] = (), **notes: Any
    ) -> Path:
        """Move scratch files, by suffix, to a stem that they share, and return that stem.

        beside: suffixes that the caller will add, so a new stem must have them free.
        notes: kept in the photo's `entry`.
        """
        owner = self._owner(source)
        with self.ledger.locked():
            try:
                digests = {suffix: digest_of(path) for suffix, path in files.items()}
                stem = next(s for s in self._stems(source, digests, beside) if s is not None)
                for suffix, path in files.items():
                    self._place(path, stem + suffix, digests[suffix], owner)
            except OSError as error:
                raise SemlineError(
                    f"{source.photo.path}: cannot write to {self.path}: {cause_of(error)}"
                ) from error
            entry = {"stem": stem, "suffixes": list(files), "wanted": source.photo.stem}
            self.ledger.put(owner, entry | {"source": source.digest} | notes)
        return self.path / stem

    def withdraw(self, source: Known, name: str) -> None:
        """Remove an output that no longer applies, under the rule for replacing one."""
        with self.ledger.locked():
            if self._is_replaceable(name, self._owner(source), _found_digest(self.path / name)):
                (self.path / name).unlink()

    def _owner(self, source: Known) -> str:
        return f"{self._purpose}:{source.key}"

    def _record(self, name: str) -> dict[str, Any]:
        return self.ledger.get(f"file:{folded(name)}") or {}

    def _is_replaceable(self, name: str, owner: str, found: str | None) -> bool:
        return self._record(name) == {"name": name, "owner": owner, "digest": found, "ours": True}

    def _is_free(self, name: str) -> bool:
        """Also when the folder is copied to a disk that ignores case."""
        spellings = {name, self._record(name).get("name", name)}
        return not any(os.path.lexists(self.path / spelling) for spelling in spellings)

    def _can_hold(self, name: str, digest: str, owner: str, *, may_share: bool) -> bool:
        if self._is_free(name):
            return True
        record, found = self._record(name), _found_digest(self.path / name)
        if record and record["owner"] != owner:
            return may_share and found == digest
        # An edit of the very bytes that we would write again is the user's version of them.
        is_done = found == digest or (found is not None and record.get("digest") == digest)
        return is_done or self._is_replaceable(name, owner, found)

    def _stems(
        self, source: Known, digests: Mapping[str, str], beside: Sequence[str]
    ) -> Iterator[str | None]:
        """The stems that the photo could have, best first, with None for each that is taken."""
        owner, wanted, first = self._owner(source), source.photo.stem, next(iter(digests))

        def usable(stem: str | None, is_new: bool) -> str | None:
            if stem is None or not all(
                self._can_hold(stem + suffix, digest, owner, may_share=suffix != first)
                for suffix, digest in digests.items()
            ):
                return None
            is_new = is_new and self._is_free(stem + first)
            return None if is_new and not all(self._is_free(stem + s) for s in beside) else stem

        yield usable((self.ledger.get(owner) or {}).get("stem"), is_new=False)
        yield usable(self._passed.get((wanted, digests[first])), is_new=True)
        for number in count(self._next_number.get((wanted, first), 1)):
            stem = _numbered(wanted, number, [*digests, *beside])
            self._next_number[wanted, first] = number
            yield usable(stem, is_new=True)
            if not self._record(stem + first):  # perhaps a later namesake's, from a lost ledger
                self._passed[wanted, _found_digest(self.path / (stem + first))] = stem

    def _place(self, scratch: Path, name: str, digest: str, owner: str) -> None:
        target, record = self.path / name, self._record(name)
        new = {"name": name, "owner": owner, "digest": digest, "ours": True}
        if not os.path.lexists(target) or (
            record != new and self._is_replaceable(name, owner, _found_digest(target))
        ):
            target.parent.mkdir(parents=True, exist_ok=True)
            os.replace(scratch, target)
            self.ledger.put(f"file:{folded(name)}", new)
            return
        scratch.unlink()
        if not record or (record["owner"] == owner and record["digest"] != digest):
            # It has the right bytes, but we did not put it there.
            self.ledger.put(f"file:{folded(name)}", new | {"ours": False})


def _first_original(folder: Path) -> str:
    """A photo that was in the folder before we first wrote to it, or "" if there was none."""
    name: str | None = read_ledger(folder).get("first photo")
    if name is not None:
        return name if name and os.path.lexists(folder / name) else ""
    ours = earlier.reserved_names(folder / STATE_FOLDER)
    kinds = IMAGE_SUFFIXES | RAW_SUFFIXES
    photos = (p for p in walk(folder) if p.suffix.lower() in kinds and not p.problem)
    return next((p.relative for p in photos if folded(p.relative) not in ours), "")


def skipping(out: Path) -> Callable[[Path], bool]:
    """For a search for photos, which passes over the output folder unless it has originals."""
    real = Path(os.path.realpath(out))

    def is_output(folder: Path) -> bool:
        if folder == real and (name := _first_original(out)):
            raise SemlineError(f"{out}: holds the original {out / name}; choose another folder")
        return folder == real

    return is_output
