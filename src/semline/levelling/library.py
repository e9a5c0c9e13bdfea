"""Sort a library's files into photos, their companions, and the rest."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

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
    has_jpeg_twin: bool = False


def _claim(name: str, owners: dict[str, Family]) -> tuple[Family, str] | None:
    """The family of the photo that a file is named after: a.xmp and a.jpg.xmp go with a.jpg."""
    base = name
    while base := base.rpartition(".")[0]:
        if family := owners.get(folded(base)):
            is_whole_name = folded(base) == folded(Path(family.photo.path).name)
            return family, family.photo.suffix * is_whole_name + name.removeprefix(base)
    return None


def _names_in(folder: str) -> list[str]:
    with suppress(OSError):
        return sorted(e.name for e in os.scandir(folder) if e.name[0] != "." and e.is_file())
    return []


def _rank(photo: Photo) -> tuple[bool, bool]:
    """Photos first, as a RAW file heads a family only when it has no twin."""
    return not is_wanted(photo, IMAGE_SUFFIXES), not is_wanted(photo, COPIED_SUFFIXES)


def _families_of(folder: str, files: list[tuple[Photo, bool]]) -> tuple[list[Family], list[Photo]]:
    """`files` are those given from one folder, each with whether it was named by itself."""
    families, others, owners = [], [], dict[str, Family]()
    for photo, is_named in sorted(files, key=lambda file: _rank(file[0])):
        name = photo.relative.rpartition("/")[2]
        if not is_wanted(photo, IMAGE_SUFFIXES) and not photo.problem and _claim(name, owners):
            continue
        if is_named or is_wanted(photo, IMAGE_SUFFIXES | COPIED_SUFFIXES):
            families.append(family := Family(photo))
            if not photo.problem:
                owners[folded(name)] = family
                owners.setdefault(folded(name.removesuffix(photo.suffix)), family)
        else:
            others.append(photo)
    for name in _names_in(folder):
        is_photo = Path(name).suffix.lower() in IMAGE_SUFFIXES or folded(name) in owners
        if not is_photo and (claim := _claim(name, owners)):
            claim[0].companions[claim[1]] = str(Path(folder, name))
    for family in families:
        family.has_jpeg_twin = folded(f"{Path(family.photo.path).stem}.jpg") in owners
    return families, others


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
