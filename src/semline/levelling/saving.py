"""The work on one photo: decide, and write it turned or as it is, with its companions."""

import shutil
from pathlib import Path

import cv2
import numpy as np

from semline.core.errors import SemlineError, cause_of
from semline.core.files import copy_attributes
from semline.detection.detector import Detector
from semline.levelling.decisions import decide, left_alone
from semline.levelling.jobs import Decision, Job, Settings
from semline.levelling.library import COPIED_SUFFIXES
from semline.levelling.options import check_crop_and_rule
from semline.levelling.plan import WORKING_SIDE
from semline.levelling.previews import write_preview
from semline.outputs.rewrite.heif import Heic
from semline.outputs.rewrite.jpeg import Jpeg
from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.opening import (
    CannotTurn,
    Container,
    encode_checked,
    open_container,
    parsing,
)
from semline.photos.listing import IMAGE_SUFFIXES, RAW_SUFFIXES
from semline.photos.reading import Picture, decoding, read_decoded, read_picture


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
                self._level(job)
        except SemlineError as error:
            job.error = SemlineError(str(error))
        is_unwanted = settings.dry_run or settings.only_changed or job.is_written
        if not is_unwanted and (suffix in IMAGE_SUFFIXES or not job.error):
            self._copy_the_rest(job)

    def _level(self, job: Job) -> None:
        path = Path(job.family.photo.path)
        with decoding(path):
            try:
                container = open_container(path)
                job.decision = job.decision or decide(
                    self._read(job, container), self._detector, self._settings, job.angle
                )
                if job.decision["row"]["levelled"]:
                    self._turn(job, job.decision, container)
            except CannotTurn as obstacle:
                self._read(job, None)
                job.decision = left_alone(str(obstacle))
            except cv2.error as error:  # which is also how OpenCV runs out of memory
                raise SemlineError(f"{path}: cannot turn it: {error.err}") from error

    def _read(self, job: Job, container: Container | None) -> Picture:
        """The working copy, which also becomes the photo's preview."""
        path, decoded = Path(job.family.photo.path), None
        # Even at an eighth of its scale, a JPEG takes most of the time of a whole decoding.
        if isinstance(container, Jpeg) and job.angle:
            decoded = container.pixels.reduced(WORKING_SIDE)
        elif isinstance(container, Jpeg) and self._threads > 1 and not self._settings.dry_run:
            container.pixels.decode_ahead()
        elif isinstance(container, Heic):
            decoded = container.decoded()
        if decoded:
            picture = read_decoded(path, decoded, WORKING_SIDE)
        else:
            picture = read_picture(path, WORKING_SIDE)
        write_preview(job, picture)
        return picture

    def _turn(self, job: Job, decision: Decision, container: Container) -> None:
        (matrix, columns, rows), photo = decision["warp"], job.family.photo
        turn = Turn(
            np.array(matrix),
            (columns, rows),
            tuple(decision["size"]),
            decision["orientation"],
            job.preview.read_bytes(),
            self._threads,
        )
        with parsing():
            container.patch(turn)
        if not self._settings.dry_run and not job.is_written:
            suffix = photo.suffix
            if isinstance(container, Heic) and suffix.lower() not in (".jpg", ".jpeg"):
                suffix = suffix * job.family.has_jpeg_twin + ".jpg"
            job.scratch.write_bytes(encode_checked(container, turn))
            copy_attributes(photo.path, job.scratch)
            job.files[suffix] = job.scratch
        job.decision = decision | {"row": decision["row"] | {"dropped": turn.dropped}}

    def _copy_the_rest(self, job: Job) -> None:
        photo, sources = job.family.photo, dict(job.family.companions)
        if not job.files or (job.decision and job.decision["row"]["dropped"]):
            is_taken = photo.suffix in job.files
            sources = {".original" * is_taken + photo.suffix: photo.path} | sources
        for number, (suffix, source) in enumerate(sources.items()):
            copy = Path(f"{job.scratch}-{number}")
            try:
                shutil.copyfile(source, copy)
                copy_attributes(source, copy)
            except OSError as error:
                raise SemlineError(f"{source}: cannot copy it: {cause_of(error)}") from error
            job.files[suffix] = copy
