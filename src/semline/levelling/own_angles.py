"""The angles that a user gives for single photos, and that an output folder remembers."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from semline.core.errors import SemlineError
from semline.levelling.options import checked_angle
from semline.outputs.folder import OutputFolder
from semline.outputs.migration import earlier_angle
from semline.outputs.sources import SourcePhoto, key_of
from semline.photos.listing import Photo, folded

Angles = Mapping[str, float | None] | float | None


def printable(text: str) -> str:
    """A file name whose bytes are not UTF-8, as a page or a CSV file can hold it."""
    return text.encode(errors="backslashreplace").decode()


def _parts(path: object) -> tuple[str, ...]:
    return PurePosixPath(printable(str(path)).strip().replace("\\", "/")).parts


def _match(
    angles: Mapping[str, float | None], photos: Sequence[Photo]
) -> dict[Photo, float | None]:
    """A row names a photo by the end of its path, with as many folders as it takes."""
    exact: dict[tuple[str, ...], set[Photo]] = {}
    by_ending: dict[tuple[str, ...], set[Photo]] = {}
    for photo in photos if angles else ():
        for spelling in (photo.relative, photo.path):
            exact.setdefault(_parts(spelling), set()).add(photo)
        for whole in {_parts(Path(photo.path).absolute()), _parts(os.path.realpath(photo.path))}:
            for start in range(len(whole)):
                by_ending.setdefault(tuple(map(folded, whole[start:])), set()).add(photo)
    matched: dict[Photo, float | None] = {}
    for text, angle in angles.items():
        parts = _parts(os.path.abspath(text) if ".." in _parts(text) else text)  # noqa: PTH100
        found = exact.get(_parts(text)) or by_ending.get(tuple(map(folded, parts)), set())
        if len(found) == 1:
            (photo,) = found
            if None not in (angle, matched.get(photo)) and matched[photo] != angle:
                raise SemlineError(f"{text} is given two angles")
            matched[photo] = matched.get(photo) if angle is None else angle
        elif angle is not None:
            raise SemlineError(
                f"an angle is given for {text}, which names {len(found)} of the photos"
            )
    return matched


class OwnAngles:
    """An angle belongs to a picture, wherever that is moved. Copies of it may each have their own.

    forget: start again from semline's own decisions, apart from the `angles` given now.
    dry_run: what is asked for all photos at once is a trial, and is not remembered.
    """

    def __init__(
        self,
        angles: Angles,
        photos: Sequence[Photo],
        folder: OutputFolder,
        forget: bool,
        dry_run: bool,
    ) -> None:
        self._folder = folder
        self._given: dict[Photo, float | None] = dict.fromkeys(photos if forget else ())
        singly = {}
        if isinstance(angles, Mapping):
            singly = _match({k: checked_angle(angle) for k, angle in angles.items()}, photos)
        elif angles is not None:
            self._given = dict.fromkeys(photos, checked_angle(angles))
        self._given |= singly
        self._on_trial = self._given.keys() - singly.keys() if dry_run else set()
        self._places = {photo: key_of(folder.route_to(photo.path)) for photo in photos}
        self._occupied = set(self._places.values())

    def _remembered(self, source: SourcePhoto, records: dict[str, Any]) -> float | None:
        """The angle given at the photo's place or else, as it has moved, at one that it left."""
        if record := records.get(self._places[source.photo]):
            return checked_angle(record["angle"])
        left = [record for place, record in records.items() if place not in self._occupied]
        alike = [record for record in left if record["name"] == source.photo.relative]
        if left:
            return checked_angle((alike or left)[-1]["angle"])
        return earlier_angle(self._folder.ledger, self._folder.state, source)

    def of(self, source: SourcePhoto) -> float | None:
        photo, row = source.photo, f"angles:{source.identity}"
        records = dict(self._folder.ledger.get(row) or {})  # by place, the newest last
        remembered = self._remembered(source, records)
        angle = self._given.get(photo, remembered)
        if photo not in self._on_trial and (records or (angle, remembered) != (None, None)):
            records.pop(self._places[photo], None)
            records[self._places[photo]] = {"name": photo.relative, "angle": angle}
            self._folder.ledger.put(row, records)
        return angle
