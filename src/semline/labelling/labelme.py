"""Hand predictions to LabelMe for correcting."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image

from semline.core.errors import SemlineError, attempt
from semline.datasets import labelme
from semline.datasets.layouts import check_record
from semline.datasets.records import Record, read_records
from semline.outputs.batch import Row
from semline.outputs.folder import OutputFolder
from semline.outputs.sources import SourcePhoto, identify
from semline.photos.drawing import to_jpeg
from semline.photos.listing import Photo
from semline.photos.opening import opened
from semline.photos.reading import read_picture


def _copy_for_labelme(photo: Path, copy: Path) -> str:
    """Returns the copy's suffix. LabelMe opens neither HEIC nor AVIF, so those become JPEGs."""
    with opened(photo) as image:
        is_openable, side = image.format not in ("HEIF", "AVIF"), max(image.size)
    if is_openable:
        shutil.copyfile(photo, copy)
        return photo.suffix
    copy.write_bytes(to_jpeg(Image.fromarray(read_picture(photo, side).pixels), quality=95))
    return ".jpg"


def export_labelme(
    predictions: str | os.PathLike[str], out: str | os.PathLike[str]
) -> Iterator[dict[str, Any] | SemlineError]:
    """Copy each predicted photo to `out` with a LabelMe file, which makes `out` a data set.

    A label file that is already there may hold corrections, and stays as it is.
    """
    records, beside = read_records(Path(predictions)), Path(predictions).parent
    paths = [Path(r.image) if os.path.lexists(r.image) else beside / r.image for r in records]
    photos = [Photo(str(path), path.name) for path in paths]

    def export(job: tuple[Record, SourcePhoto | SemlineError]) -> Row:
        record, source = job
        if isinstance(source, SemlineError):
            raise source
        # Labels belong to the copy that they were drawn on, even if it has been edited since.
        entry = folder.last_entry(source)
        is_copied = entry and entry["source"] == source.digest
        if entry and is_copied:
            stem, suffix = folder.path / entry["stem"], entry["suffixes"][0]
        else:
            check_record(Path(), replace(record, image=source.photo.path))
            suffix = _copy_for_labelme(Path(source.photo.path), scratch := folder.scratch())
        with folder.ledger.locked():  # no other run may take the labels' name meanwhile
            if not is_copied:
                stem = folder.publish(source, {suffix: scratch}, beside=[".json"])
            labels = Path(f"{stem}.json")
            if is_new := not os.path.lexists(labels):
                labelme.write(labels, record, Path(f"{stem}{suffix}"))
        return {"image": record.image, "output": str(labels), "written": is_new}

    def export_all() -> Iterator[Row | SemlineError]:
        with folder:
            jobs = zip(records, identify(folder.ledger, photos), strict=True)
            yield from map(attempt(export), jobs)

    folder = OutputFolder(Path(out), "labelme", photos)
    return export_all()
