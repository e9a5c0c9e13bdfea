"""Level many photos into a folder, resumably, with a contact sheet."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from PIL import Image

from semline.base.errors import SemlineError, attempt
from semline.base.files import read_json, write_json, write_text
from semline.base.pages import render
from semline.base.parallel import ordered_map
from semline.datasets.spreadsheet import parse_decimal, read_sheet
from semline.detection.detector import Detector
from semline.images.drawing import data_uri, draw_lines, to_jpeg
from semline.images.listing import Photo, list_photos
from semline.images.outputs import STATE_FOLDER, assign_outputs, identity_of
from semline.levelling.plan import Levelling, plan_level
from semline.levelling.saving import HEIF_SUFFIXES, save_levelled

_THUMBNAIL = (360, 270)
_PHOTOS_A_PAGE = 300


def read_angles(path: Path) -> dict[str, float]:
    """A CSV file with the columns `image` and `angle`. An empty angle is left to semline."""
    angles: dict[str, float] = {}

    def add(row: dict[str, str]) -> None:
        if row["angle"]:
            angle = parse_decimal(row["angle"].rstrip("\N{DEGREE SIGN} "))
            if angles.setdefault(row["image"], angle) != angle:
                raise ValueError(f"{row['image']} already has another angle")

    read_sheet(path, ("image", "angle"), add)
    return angles


def _match_angles(angles: Mapping[str, float], photos: list[Photo]) -> dict[Photo, float]:
    by_name: dict[str, list[Photo]] = {}
    for photo in photos:
        by_name.setdefault(Path(photo.path).name.casefold(), []).append(photo)
    matched = {}
    for text, angle in angles.items():
        name = PurePosixPath(text.replace("\\", "/"))
        namesakes = by_name.get(name.name.casefold(), [])
        exact = [p for p in namesakes if str(name) in (p.relative, Path(p.path).as_posix())]
        if len(found := exact or namesakes) != 1:
            raise SemlineError(
                f"an angle is given for {text}, which names {len(found)} of the photos"
            )
        matched[found[0]] = angle
    return matched


def _stamp(path: str | Path | None) -> list[int] | None:
    if path is None or not Path(path).is_file():
        return None
    status = Path(path).stat()
    return [status.st_size, status.st_mtime_ns]


def _thumbnails(plan: Levelling) -> dict[str, str | None]:
    before = Image.fromarray(plan.picture.pixels)
    before.thumbnail(_THUMBNAIL, Image.Resampling.BILINEAR)
    after = Image.fromarray(plan.apply(np.asarray(before))) if plan.levelled else None
    if plan.tilt.line is not None:
        draw_lines(before, plan.tilt.line[None])
    return {
        "before": data_uri(to_jpeg(before, 70)),
        "after": data_uri(to_jpeg(after, 70)) if after else None,
    }


def _write_sheets(out: Path, entries: list[Path | SemlineError], dry_run: bool) -> None:
    starts = range(0, len(entries), _PHOTOS_A_PAGE)
    names = [
        f"contact-sheet{f'-{page}' if page > 1 else ''}.html" for page in range(1, len(starts) + 1)
    ]
    for name, start in zip(names, starts, strict=True):
        shown = entries[start : start + _PHOTOS_A_PAGE]
        cards = [read_json(e) if isinstance(e, Path) else {"error": str(e)} for e in shown]
        write_text(
            out / name, render("contact_sheet.html", cards=cards, pages=names, dry_run=dry_run)
        )


def _suffixes(photo: Photo) -> list[str]:
    """The output's suffix if the photo is left alone, and last, if it is levelled."""
    own = Path(photo.path).suffix
    return [own, ".jpg"] if own.lower() in HEIF_SUFFIXES else [own]


def level_photos(
    paths: Iterable[str | os.PathLike[str]],
    out: str | os.PathLike[str],
    detector: Detector | None = None,
    *,
    crop: str = "largest",
    rule: str = "careful",
    angles: Mapping[str, float] | float | None = None,
    dry_run: bool = False,
) -> Iterator[dict[str, Any] | SemlineError]:
    """Level files and folders into `out`. Lazily yields each photo's row, or why it failed.

    `angles` is one tilt for all photos, or tilts by file name. See `plan_level` for the rest.
    """
    folder, detector = Path(out), detector or Detector()
    photos = list_photos(paths, skip=folder)
    own_angles = (
        _match_angles(angles, photos)
        if isinstance(angles, Mapping)
        else dict.fromkeys(photos, angles)
    )
    stems = assign_outputs(folder, photos, "level", _suffixes, dry_run=dry_run)

    def level_one(job: tuple[Photo, str]) -> Path:
        """Returns the photo's record, which also marks it as done for a later run."""
        (photo, stem), angle = job, own_angles.get(job[0])
        record = (
            folder / STATE_FOLDER / f"{identity_of(photo, 'plan' if dry_run else 'level')}.json"
        )
        settings = [photo.path, stem, _stamp(photo.path), _stamp(detector.path), crop, rule, angle]
        settings.append(detector.decoding.threshold)
        earlier = read_json(record) if record.exists() else None
        if (
            earlier
            and earlier["settings"] == settings
            and (dry_run or _stamp(earlier["row"]["output"]))
        ):
            return record
        plan = plan_level(photo.path, detector, crop=crop, rule=rule, angle=angle)
        output = None if dry_run else stem + _suffixes(photo)[-1 if plan.levelled else 0]
        if output:
            save_levelled(Path(photo.path), plan, Path(output))
        row = {"image": photo.path, **plan.to_row(), "output": output}
        write_json(record, {"settings": settings, "row": row, **_thumbnails(plan)})
        return record

    entries = []
    for entry in ordered_map(attempt(level_one), zip(photos, stems, strict=True), detector.threads):
        entries.append(entry)
        yield read_json(entry)["row"] if isinstance(entry, Path) else entry
    _write_sheets(folder, entries, dry_run)
