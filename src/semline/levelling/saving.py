"""The work on one photo: decide, and write it turned or as it is, with its companions."""

import shutil
from pathlib import Path

import cv2
import numpy as np

from semline.core.errors import SemlineError, cause_of, memory_for
from semline.core.files import copy_attributes
from semline.detection.detector import Detector
from semline.levelling.decisions import decide, left_alone
from semline.levelling.jobs import Decision, Job, Settings
from semline.levelling.library import COPIED_SUFFIXES
from semline.levelling.options import check_crop_and_rule
from semline.levelling.plan import WORKING_SIDE
from semline.levelling.previews import write_preview
from semline.levelling.sidecar_copies import sidecar_has_crop, turned_sidecars
from semline.outputs.rewrite.heif import Heic
from semline.outputs.rewrite.jpeg import Jpeg
from semline.outputs.rewrite.metadata.edits import has_pending_crop
from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.opening import (
    CannotTurn,
    Container,
    encode_checked,
    open_container,
    parsing,
)
from semline.photos.listing import IMAGE_SUFFIXES, RAW_SUFFIXES
from semline.photos.opening import decoding
from semline.photos.reading import Picture, read_decoded, read_picture


def _write(job: Job, suffix: str, source: str, content: bytes | None = None) -> None:
    """One of the job's files: a copy of `source`, or new content with its dates and mode."""
    scratch = Path(f"{job.scratch}-{len(job.files)}")
    try:
        if content is None:
            shutil.copyfile(source, scratch)
        else:
            scratch.write_bytes(content)
        copy_attributes(source, scratch)
    except OSError as error:
        raise SemlineError(f"{source}: cannot copy it: {cause_of(error)}") from error
    job.files[suffix] = scratch


def _copy_the_rest(job: Job) -> None:
    """What has a turned copy is kept too only if that copy lacks something."""
    photo, sources = job.family.photo, dict(job.family.companions)
    keeps_originals = not job.files or bool(job.decision and job.decision["row"]["dropped"])
    if keeps_originals:
        sources = {photo.suffix: photo.path} | sources
    for suffix, source in sources.items():
        if suffix not in job.files:
            _write(job, suffix, source)
        elif keeps_originals:
            _write(job, f".original{suffix}", source)


def _turned_suffix(job: Job, container: Container) -> str:
    suffix = job.family.photo.suffix
    if isinstance(container, Heic) and suffix.lower() not in (".jpg", ".jpeg"):
        return suffix * job.family.has_jpeg_twin + ".jpg"
    return suffix


def _encode(path: str, container: Container, turn: Turn) -> bytes:
    try:
        with decoding(path):  # only now are the pixels decoded at full size
            return encode_checked(container, turn)
    except cv2.error as error:
        raise SemlineError(f"{path}: cannot turn it: {error.err}") from error


class Leveller:
    """threads: how many each photo may use."""

    def __init__(self, detector: Detector, settings: Settings, threads: int) -> None:
        check_crop_and_rule(settings.crop, settings.rule)
        self._detector, self._settings, self._threads = detector, settings, threads

    def finish(self, job: Job) -> None:
        photo, settings = job.family.photo, self._settings
        suffix = photo.suffix.lower()
        try:
            if suffix in COPIED_SUFFIXES:
                kind = "RAW" if suffix in RAW_SUFFIXES else suffix
                job.decision = left_alone(f"is a {kind} file, which is never turned")
            elif job.decision is None or job.decision["row"]["levelled"]:
                with memory_for(photo.path):
                    self._level(job)
        except SemlineError as error:
            job.error = SemlineError(str(error))
            job.files.clear()
        is_unwanted = settings.dry_run or settings.only_changed or job.is_written
        if not is_unwanted and (suffix in IMAGE_SUFFIXES or not job.error):
            _copy_the_rest(job)

    def _level(self, job: Job) -> None:
        try:
            container = open_container(Path(job.family.photo.path))
            job.decision = job.decision or self._decide(job, container)
            if job.decision["row"]["levelled"]:
                self._turn(job, job.decision, container)
        except CannotTurn as obstacle:
            self._read(job, None)
            job.decision = left_alone(str(obstacle))

    def _decide(self, job: Job, container: Container) -> Decision:
        if job.angle is None and (
            any(map(has_pending_crop, container.packets)) or sidecar_has_crop(job.family)
        ):
            raise CannotTurn("has its owner's crop, which an editor applies on display")
        return decide(self._read(job, container), self._detector, self._settings, job.angle)

    def _read(self, job: Job, container: Container | None) -> Picture:
        """The working copy, which also becomes the photo's preview."""
        path, decoded = Path(job.family.photo.path), None
        is_writing = not self._settings.dry_run
        with decoding(path):
            # Even at an eighth of its scale, a JPEG takes most of the time of a whole decoding.
            if isinstance(container, Jpeg) and job.angle:
                decoded = container.pixels.reduced(WORKING_SIDE)
            elif isinstance(container, Jpeg) and self._threads > 1 and is_writing:
                container.pixels.decode_ahead()
            elif isinstance(container, Heic):
                decoded = container.decoded()
        if decoded:
            picture = read_decoded(path, decoded, WORKING_SIDE)
        else:
            picture = read_picture(path, WORKING_SIDE, strict=True)
        write_preview(job, picture)
        return picture

    def _turn(self, job: Job, decision: Decision, container: Container) -> None:
        (matrix, columns, rows), family = decision["warp"], job.family
        turn = Turn(
            np.array(matrix),
            (columns, rows),
            tuple(decision["size"]),
            decision["orientation"],
            job.preview.read_bytes(),
            self._threads,
        )
        suffix, path = _turned_suffix(job, container), family.photo.path
        with decoding(path), parsing():
            container.patch(turn)
        sidecars = {} if self._settings.only_changed else turned_sidecars(family, turn, suffix)
        if not self._settings.dry_run and not job.is_written:
            _write(job, suffix, path, _encode(path, container, turn))
            for ending, (source, content) in sidecars.items():
                _write(job, ending, source, content)
        job.decision = decision | {"row": decision["row"] | {"dropped": turn.dropped}}
