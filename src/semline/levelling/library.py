"""Sort a library's files into photos, their companions, and the rest."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from pathlib import Path

from semline.levelling import takeout
from semline.photos.listing import (
    IMAGE_SUFFIXES,
    RAW_SUFFIXES,
    Photo,
    Skip,
    folded,
    is_folder,
    is_wanted,
    walk,
)

# Pictures of other kinds that we do not turn, but that belong in the output.
OTHER_SUFFIXES = frozenset(
    {".afphoto", ".exr", ".hdr", ".heics", ".insp", ".j2k", ".jp2", ".jps", ".jxl", ".jxr"}
    | {".mpo", ".psb", ".psd", ".xcf"}
)
COPIED_SUFFIXES = RAW_SUFFIXES | OTHER_SUFFIXES


@dataclass
class Family:
    photo: Photo
    companions: dict[str, str] = field(default_factory=dict)  # paths, by what follows the stem
    own_names: dict[str, str] = field(default_factory=dict)  # of those not named stem + suffix
    has_jpeg_twin: bool = False

    @cached_property
    def name(self) -> str:
        return Path(self.photo.path).name

    def add(self, suffix: str, path: Path) -> str:
        """Returns the suffix, numbered if a disk that ignores case would confuse it."""
        taken = set(map(folded, [self.photo.suffix, *self.companions]))
        spellings = chain([suffix], (f".{number}{suffix}" for number in count(2)))
        suffix = next(spelling for spelling in spellings if folded(spelling) not in taken)
        self.companions[suffix] = str(path)
        return suffix


def _is_image(name: str) -> bool:
    return Path(name).suffix.lower() in IMAGE_SUFFIXES


class _Owners:
    """The families of one folder, by their photos' names and stems. names: all its files."""

    def __init__(self, names: list[str]) -> None:
        self._names = set(names)
        self._image_stems = {Path(name).stem for name in names if _is_image(name)}
        self._exact: dict[str, Family] = {}
        self._folded: dict[str, Family] = {}

    def add(self, family: Family) -> None:
        stem = family.name.removesuffix(family.photo.suffix)
        self._exact[family.name] = self._folded[folded(family.name)] = family
        self._exact.setdefault(stem, family)
        self._folded.setdefault(folded(stem), family)

    def _owner(self, base: str, rest: str) -> Family | None:
        """Case is ignored only where it does not tell two photos apart."""
        if base in self._exact or base in self._image_stems or base in self._names:
            return self._exact.get(base)
        family = self._folded.get(folded(base))
        is_other_raw = rest.lower() in COPIED_SUFFIXES
        if family and is_other_raw and Path(family.name).stem + rest in self._names:
            return None
        return family

    def claim(self, name: str) -> tuple[Family, str] | None:
        """A file's family and its suffix there: a.xmp and a.jpg.xmp go with a.jpg."""
        base = name
        while base := base.rpartition(".")[0]:
            if family := self._owner(base, rest := name.removeprefix(base)):
                return family, family.photo.suffix * (folded(base) == folded(family.name)) + rest
        return None


def _names_in(folder: str) -> list[str]:
    with suppress(OSError):
        return sorted(e.name for e in os.scandir(folder) if e.name[0] != "." and e.is_file())
    return []


def _rank(photo: Photo) -> tuple[bool, bool]:
    """Photos first, as a RAW file heads a family only when it has no twin."""
    return not is_wanted(photo, IMAGE_SUFFIXES), not is_wanted(photo, COPIED_SUFFIXES)


def _add_takeout_files(family: Family, folder: str, json_names: dict[str, list[str]]) -> None:
    companions = {Path(path).name: suffix for suffix, path in family.companions.items()}
    for member, suffix in ({family.name: family.photo.suffix} | companions).items():
        for name in json_names.get(member, []):
            if name.startswith(f"{member}."):
                family.add(suffix + name.removeprefix(member), Path(folder, name))
            else:
                family.own_names[family.add(f"{suffix}.json", Path(folder, name))] = name


def _families_of(folder: str, files: list[tuple[Photo, bool]]) -> tuple[list[Family], list[Photo]]:
    """`files` are those given from one folder, each with whether it was named by itself."""
    names = _names_in(folder)
    owners, json_names = _Owners(names), takeout.json_names(names)
    of_takeout = set(chain.from_iterable(json_names.values()))
    families, others = [], []
    for photo, is_named in sorted(files, key=lambda file: _rank(file[0])):
        name = photo.relative.rpartition("/")[2]
        if not is_wanted(photo, IMAGE_SUFFIXES) and not photo.problem and owners.claim(name):
            continue
        if is_wanted(photo, IMAGE_SUFFIXES | COPIED_SUFFIXES) or (
            is_named and name not in of_takeout
        ):
            families.append(family := Family(photo))
            if not photo.problem:
                owners.add(family)
        else:
            others.append(photo)
    heads = {family.name for family in families}
    for name in names:
        is_companion = not (_is_image(name) or name in heads or name in of_takeout)
        if is_companion and (claim := owners.claim(name)):
            claim[0].add(claim[1], Path(folder, name))
    folded_heads = set(map(folded, heads))
    for family in families:
        _add_takeout_files(family, folder, json_names)
        family.has_jpeg_twin = folded(f"{Path(family.name).stem}.jpg") in folded_heads
    taken = {Path(path).name for family in families for path in family.companions.values()}
    return families, [photo for photo in others if Path(photo.path).name not in taken]


def list_library(paths: list[Path], skip: Skip) -> tuple[list[Family], list[Photo]]:
    """The photos with their companions, in input order, and the files that are neither."""
    folders: dict[str, list[tuple[Photo, bool]]] = defaultdict(list)
    order: dict[Photo, int] = {}
    for path in paths:
        is_named = not is_folder(path)
        for photo in [Photo(str(path), path.name)] if is_named else walk(path, skip):
            if photo not in order:
                order[photo] = len(order)
                folders[str(Path(photo.path).parent)].append((photo, is_named))
    sorted_out = [_families_of(folder, files) for folder, files in folders.items()]
    families = [family for found, _ in sorted_out for family in found]
    others = [photo for _, found in sorted_out for photo in found]
    return sorted(families, key=lambda family: order[family.photo]), others
