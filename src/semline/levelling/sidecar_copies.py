"""The XMP sidecars that a photo came with: what they say of it, and their turned copies."""

from pathlib import Path

from semline.core.errors import SemlineError, cause_of
from semline.levelling.library import Family
from semline.outputs.rewrite.metadata.edits import has_pending_crop
from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.metadata.xmp import patch_sidecar
from semline.photos.listing import RAW_SUFFIXES

_XMP = ".xmp"


def _read_sidecars(family: Family) -> dict[str, bytes]:
    """a.xmp and a.jpg.xmp, by suffix. a.CR2.xmp is not the photo's."""
    suffixes = _XMP, family.photo.suffix.lower() + _XMP
    try:
        return {
            suffix: Path(path).read_bytes()
            for suffix, path in family.companions.items()
            if suffix.lower() in suffixes
        }
    except OSError as error:
        raise SemlineError(f"{error.filename}: {cause_of(error)}") from error


def sidecar_has_crop(family: Family) -> bool:
    sidecars = _read_sidecars(family).values()
    return any(has_pending_crop(content, is_sidecar=True) for content in sidecars)


def turned_sidecars(family: Family, turn: Turn, turned_suffix: str) -> dict[str, tuple[str, bytes]]:
    """The source and content of each copy that differs from its source, by its new suffix."""
    has_raw = any(Path(path).suffix.lower() in RAW_SUFFIXES for path in family.companions.values())
    copies = {}
    for suffix, content in _read_sidecars(family).items():
        is_named_by_stem = suffix.lower() == _XMP
        if is_named_by_stem and has_raw:  # it describes the RAW, which is not turned
            continue
        new_suffix = suffix if is_named_by_stem else turned_suffix + suffix[-len(_XMP) :]
        patched = patch_sidecar(content, turn)
        if (new_suffix, patched) != (suffix, content):
            copies[new_suffix] = family.companions[suffix], patched
    return copies
