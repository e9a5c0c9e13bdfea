"""The angles that a user gives for single photos, and that an output folder remembers."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from semline.core.errors import SemlineError
from semline.levelling.options import checked_angle
from semline.outputs import earlier
from semline.outputs.folder import OutputFolder
from semline.outputs.sources import Known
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
    """forget: start again from semline's own decisions, apart from the `angles` given now."""

    def __init__(self, angles: Angles, photos: Sequence[Photo], forget: bool) -> None:
        self._given: dict[Photo, float | None] = dict.fromkeys(photos if forget else ())
        if isinstance(angles, Mapping):
            self._given |= _match({k: checked_angle(angle) for k, angle in angles.items()}, photos)
        elif angles is not None:
            self._given = dict.fromkeys(photos, checked_angle(angles))
        self._earlier: dict[tuple[str, int, int], float] | None = None

    def _from_earlier_release(self, folder: OutputFolder, photo: Photo) -> float | None:
        if self._earlier is None:
            self._earlier = earlier.own_angles(folder.state)
        if not self._earlier:
            return None
        status = Path(photo.path).stat()
        return self._earlier.get((Path(photo.path).name, status.st_size, status.st_mtime_ns))

    def of(self, source: Known, folder: OutputFolder, *, remember: bool) -> float | None:
        key = f"angle:{source.key}"
        if source.photo in self._given:
            angle = self._given[source.photo]
        elif remembered := folder.ledger.get(key):
            angle = remembered["angle"]
        elif (angle := self._from_earlier_release(folder, source.photo)) is None:
            return None
        if remember:
            folder.ledger.put(key, {"angle": angle})
        return angle
