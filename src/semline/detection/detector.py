"""The detector: one call from a photo to its lines, in its own pixels."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from semline.core.arrays import Array
from semline.core.errors import SemlineError, attempt, needs_extra
from semline.core.model_files import TORCH_SUFFIXES, locate_model
from semline.core.model_header import Decoding
from semline.core.parallel import ordered_map, thread_count
from semline.detection.decoding import SNAPPING_SIDE, calibrate, decode
from semline.detection.onnx_model import OnnxModel
from semline.detection.portable_file import PortableFile
from semline.detection.results import Line, Result
from semline.geometry.lines import scale
from semline.photos.listing import Photo, list_photos
from semline.photos.reading import Source, read_picture, snapshot
from semline.photos.sources import is_one, rereadable

if TYPE_CHECKING:
    from semline.detection.torch_model import TorchModel


def _taken(image: Source | Photo) -> Source:
    """Images are read on other threads, by when a generator has moved on."""
    if not isinstance(image, Photo):
        return snapshot(image)
    image.check()
    return image.path


class Detector:
    """Finds semantic lines.

    model: "default", "accurate", a trained run's folder, or a model file.
    threshold: keep only lines that score above this, in place of the model's own choice.
    snap: whether to move lines onto the straight edges under them, in place of the model's choice.
    threads: how many cores to use.
    edge_map: for SLNet, a function from RGB pixels to the edge map of its suppression.
    precision: for torch models, "auto", "bf16" or "fp32".
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "default",
        *,
        threshold: float | None = None,
        snap: bool | None = None,
        threads: int | None = None,
        edge_map: Callable[[Array], Array] | None = None,
        precision: str = "auto",
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise SemlineError(f"threshold: {threshold} is not between 0 and 1")
        self._file = PortableFile(locate_model(model).absolute())
        self._threads, self._precision = threads, precision
        self.model = self._open_model()
        self.threshold, self.edge_map = threshold, edge_map
        self.decoding = self.model.header.decoding
        if threshold is not None:
            self.decoding = replace(self.decoding, threshold=threshold, primary_threshold=threshold)
            self.decoding.selection = "threshold"  # a user's threshold is for single lines
        if snap is not None:
            self.decoding = replace(self.decoding, snap=snap)

    def _open_model(self) -> OnnxModel | TorchModel:
        photos_at_once = thread_count(self._threads)
        if self.path.suffix not in TORCH_SUFFIXES:
            return OnnxModel(self.path, photos_at_once)
        with needs_extra("train", f"{self.path} is not exported, so running it"):
            from semline.detection.torch_model import TorchModel
        return TorchModel(self.path, self._threads, self._precision)

    def __getstate__(self) -> dict[str, Any]:
        """A model that is ready to run suits one machine, so a copy opens the file again."""
        return {name: value for name, value in vars(self).items() if name != "model"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.model = self._open_model()

    @property
    def path(self) -> Path:
        """The model's file."""
        return self._file.path

    @property
    def threads(self) -> int:
        """How many photos to work on at once."""
        return self.model.photos_at_once

    @property
    def image_size(self) -> int:
        """The side of the square that the network sees."""
        return self.model.header.image_size

    def detect(self, image: Source) -> Result:
        """The lines of a path, a file's bytes, a file object, a PIL image, an [H, W, 3] array or a
        [3, H, W] tensor. Raises SemlineError on a bad one."""
        return self.decode_each(image, [self.decoding])[0]

    def decode_each(self, image: Source, decodings: list[Decoding]) -> list[Result]:
        """A result for each decoding, from one pass of the network."""
        image = rereadable(image)
        snaps = any(decoding.snap for decoding in decodings)
        photo = read_picture(image, SNAPPING_SIDE) if snaps else None
        # The copy of a panorama is too low for the network.
        source = photo if photo and min(photo.pixels.shape[:2]) >= self.image_size else image
        picture = read_picture(source, self.image_size, square=True)
        proposals = self.model.propose(picture.pixels)
        results, size = [], (picture.width, picture.height)
        for decoding in decodings:
            unit_lines, chosen = decode(
                proposals, picture.pixels, decoding, self.edge_map, photo.pixels if photo else None
            )
            ends = scale(unit_lines, *size).tolist()
            scores = calibrate(proposals["scores"][chosen], decoding).tolist()
            levels = proposals["level"][chosen].tolist() if "level" in proposals else repeat(None)
            lines = [
                Line(x1, y1, x2, y2, score, level)
                for (x1, y1, x2, y2), score, level in zip(ends, scores, levels, strict=False)
            ]
            results.append(Result(image, *size, lines, proposals.get("roll")))
        return results

    @overload
    def detect_many(
        self, images: Iterable[Source] | Source, *, keep_going: Literal[False] = False
    ) -> Iterator[Result]: ...

    @overload
    def detect_many(
        self, images: Iterable[Source] | Source, *, keep_going: bool
    ) -> Iterator[Result | SemlineError]: ...

    def detect_many(
        self, images: Any, *, keep_going: bool = False
    ) -> Iterator[Result | SemlineError]:
        """Results for images, for one image or for the photos in one folder: lazily, in order.

        keep_going: yield a bad image's SemlineError in its place, and do not raise it.
        """
        if isinstance(images, str | os.PathLike):
            images = list_photos(images)
        elif is_one(images):
            images = [images]
        if not keep_going:
            return ordered_map(self.detect, map(_taken, images), self.threads)

        def outcome(image: Source | SemlineError) -> Result | SemlineError:
            return image if isinstance(image, SemlineError) else attempt(self.detect)(image)

        return ordered_map(outcome, map(attempt(_taken), images), self.threads)
