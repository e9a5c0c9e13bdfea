"""Whose the files in an output folder are, and so which names a photo's new files can have."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from semline.core.errors import SemlineError
from semline.outputs.ledger import Ledger
from semline.outputs.sources import cached_digest, cached_identity, digest_of

_LONGEST_NAME = 255  # bytes, on all usual file systems
_SIDECARS = (".xmp", ".pp3", ".dop", ".aae")  # which hold nothing but tags


@dataclass(frozen=True)
class Draft:
    """A finished file in the scratch folder."""

    path: Path
    digest: str
    suffix: str
    own_name: str | None  # which it has instead, as long as its photo's name is not numbered

    def name(self, stem: str, wanted: str) -> str:
        if self.own_name and stem == wanted:
            parent, slash, _ = stem.rpartition("/")
            return parent + slash + self.own_name
        return stem + self.suffix


def _numbered(wanted: str, number: int, suffixes: Iterable[str]) -> str:
    """STEM, STEM-2 and so on, shortened where a suffix would make the name too long."""
    parent, slash, name = wanted.rpartition("/")
    ending = f"-{number}" * (number > 1)
    room = _LONGEST_NAME - len(ending) - max(len(os.fsencode(suffix)) for suffix in suffixes)
    while name and len(os.fsencode(name)) > room:
        name = name[:-1]
    return parent + slash + name + ending


class Names:
    """A name is a path below the folder. An owner is a purpose and a photo's key."""

    def __init__(self, folder: Path, ledger: Ledger) -> None:
        self._folder, self._ledger = folder, ledger
        # So that a thousand namesakes do not each try a thousand names.
        self._next_number: dict[tuple[str, str], int] = {}
        self._passed: dict[tuple[str, str | None], str] = {}

    def _found(self, name: str, *, afresh: bool = False) -> str | None:
        """A file's digest, or None for whatever is not a plain, readable file."""
        path = self._folder / name
        with suppress(OSError, SemlineError):
            if path.is_file() and not path.is_symlink():
                return digest_of(path) if afresh else cached_digest(self._ledger, path)
        return None

    def shows(self, name: str, digest: str) -> bool:
        """Whether the file has these bytes, or had them until its tags were edited."""
        path, found = self._folder / name, self._found(name)
        if found is None or found == digest:
            return found == digest
        if name.lower().endswith(_SIDECARS):
            return path.stat().st_size > 0
        return bool(
            self._ledger.get(f"picture:{digest}") == cached_identity(self._ledger, path, found)
        )

    def is_replaceable(self, name: str, owner: str) -> bool:
        record = self._ledger.file(name)
        if (record.get("name"), record.get("owner"), record.get("ours")) != (name, owner, True):
            return False
        # A run may have been killed before it replaced the previous file.
        return self._found(name, afresh=True) in (record["digest"], record.get("previous", ""))

    def _is_free(self, name: str) -> bool:
        """Also when the folder is copied to a disk that ignores case."""
        spellings = {name, self._ledger.file(name).get("name", name)}
        return not any(os.path.lexists(self._folder / spelling) for spelling in spellings)

    def _can_hold(self, name: str, draft: Draft, owner: str, *, may_share: bool) -> bool:
        if self._is_free(name) or self.is_replaceable(name, owner):
            return True
        record = self._ledger.file(name)
        is_right = self._found(name, afresh=True) == draft.digest
        if record.get("owner") not in (None, owner):
            return may_share and is_right
        if not is_right and record.get("digest") == draft.digest:
            cached_identity(self._ledger, draft.path, draft.digest)
            return self.shows(name, draft.digest)
        return is_right

    def choose_stem(
        self, owner: str, wanted: str, drafts: Sequence[Draft], beside: Sequence[str]
    ) -> str:
        """The best stem under which all the drafts can go. beside: suffixes to be left free."""
        first = drafts[0]

        def is_usable(stem: str, *, is_new: bool) -> bool:
            if not all(
                self._can_hold(draft.name(stem, wanted), draft, owner, may_share=draft != first)
                for draft in drafts
            ):
                return False
            is_new = is_new and self._is_free(stem + first.suffix)
            return not is_new or all(self._is_free(stem + suffix) for suffix in beside)

        if (entry := self._ledger.get(owner)) and is_usable(entry["stem"], is_new=False):
            return str(entry["stem"])
        if (stem := self._passed.get((wanted, first.digest))) and is_usable(stem, is_new=True):
            return stem
        suffixes = [*(draft.suffix for draft in drafts), *beside]
        while True:
            number = self._next_number.setdefault((wanted, first.suffix), 1)
            if is_usable(stem := _numbered(wanted, number, suffixes), is_new=True):
                return stem
            self._next_number[wanted, first.suffix] += 1
            if not self._ledger.file(stem + first.suffix).get("owner"):
                # Perhaps a later namesake's, from a lost ledger.
                self._passed[wanted, self._found(stem + first.suffix)] = stem

    def claim(self, name: str, draft: Draft, owner: str) -> bool:
        """Record whose the name is, and say whether the draft has to be moved there."""
        target, record = self._folder / name, self._ledger.file(name)
        new = {"owner": owner, "digest": draft.digest}
        if not os.path.lexists(target):
            self._ledger.put_file(name, **new, ours=True)
            return True
        if self.is_replaceable(name, owner):
            found = self._found(name, afresh=True)
            self._ledger.put_file(name, **new, ours=True, previous=found)
            return (found, target.stat().st_mode) != (draft.digest, draft.path.stat().st_mode)
        if record.get("owner") in (None, owner) and record.get("digest") != draft.digest:
            self._ledger.put_file(name, **new, ours=False)  # the right bytes, but not put by us
        return False
