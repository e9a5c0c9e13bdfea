"""The small copies of photos that the review page shows. Each is as private as its photo."""

import os
from collections.abc import Set
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from semline.core.errors import SemlineError
from semline.core.files import restrict
from semline.levelling.jobs import Job
from semline.outputs.folder import OutputFolder
from semline.outputs.sources import SourcePhoto, cached_digest

if TYPE_CHECKING:
    from semline.photos.reading import Picture

_FOLDER, _QUALITY = "previews", 75


def reserve_preview(folder: OutputFolder, source: SourcePhoto) -> Path:
    """Where the photo's preview is, or is to be written."""
    preview = folder.state / _FOLDER / f"{source.digest}.preview"
    record = {"digest": source.digest, "photo": folder.route_to(source.photo.path)}
    folder.ledger.put(f"preview:{source.key}", record)
    if preview.exists():
        restrict(preview, [source.photo.path])
    else:
        folder.ledger.save()  # or another run would take the new preview for a stray one
    return preview


def write_preview(job: Job, picture: "Picture") -> None:
    from PIL import Image  # a rerun loads no image library

    from semline.photos.drawing import to_jpeg

    if not job.preview.exists():
        scratch = Path(f"{job.scratch}.preview")
        scratch.write_bytes(to_jpeg(Image.fromarray(picture.pixels), _QUALITY))
        restrict(scratch, [job.source.photo.path])
        job.preview.parent.mkdir(exist_ok=True)
        os.replace(scratch, job.preview)


def remove_stray_previews(folder: OutputFolder, in_use: Set[str]) -> bool:
    """Those whose photo is gone or has changed. Returns whether there were any.

    in_use: the digests of this run's photos.
    """
    previews = {path: path.name.partition(".")[0] for path in folder.state.glob(f"{_FOLDER}/*")}
    stray = set(previews.values()) - in_use
    if not stray:
        return False
    with folder.ledger.locked():
        records = folder.ledger.values("preview:")
    for record in (record for record in records if record["digest"] in stray):
        with suppress(SemlineError):
            stray.discard(cached_digest(folder.ledger, folder.path / record["photo"]))
    for path in (path for path, digest in previews.items() if digest in stray):
        with suppress(OSError):
            path.unlink()
    return bool(stray)
