"""The detector: one call from a photo to its lines, in its own pixels."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from semline.core.arrays import Array
from semline.core.errors import SemlineError, needs_extra
from semline.core.model_files import TORCH_SUFFIXES, locate_model
from semline.core.model_header import Decoding
from semline.core.parallel import ordered_map, thread_count
from semline.detection.decoding import calibrate, decode
from semline.detection.onnx_model import OnnxModel
from semline.detection.results import Line, Result
from semline.geometry.lines import scale
from semline.photos.listing import list_photos
from semline.photos.reading import Source, read_picture, snapshot

if TYPE_CHECKING:
    from semline.detection.torch_model import TorchModel

_SNAPPING_SIDE = 560  # pixels; a tenth of a degree is a pixel from end to end


def _is_one(array: Array) -> bool:
    """Whether it is an image, and not a stack of images or an array of paths."""
    is_image = array.ndim < 3 or (array.ndim == 3 and array.shape[2] <= 4)
    return is_image and array.dtype.kind not in "OU"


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
        photos_at_once = thread_count(threads)
        self.path = locate_model(model).absolute()
        self._open_model: Callable[[], OnnxModel | TorchModel]
        if self.path.suffix in TORCH_SUFFIXES:
            with needs_extra("train", f"{self.path} is not exported, so running it"):
                from semline.detection import torch_model
            self._open_model = partial(torch_model.TorchModel, self.path, threads, precision)
        else:
            self._open_model = partial(OnnxModel, self.path, photos_at_once)
        self.model = self._open_model()
        self.threshold, self.edge_map = threshold, edge_map
        self.decoding = self.model.header.decoding
        if threshold is not None:
            self.decoding = replace(self.decoding, threshold=threshold, primary_threshold=threshold)
            self.decoding.selection = "threshold"  # a user's threshold is for single lines
        if snap is not None:
            self.decoding = replace(self.decoding, snap=snap)

    def __getstate__(self) -> dict[str, Any]:
        """A torch model that is ready to run cannot be pickled, so a copy opens the file again."""
        return {name: value for name, value in vars(self).items() if name != "model"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, model=state["_open_model"]())

    @property
    def threads(self) -> int:
        """How many photos to work on at once."""
        return self.model.photos_at_once

    @property
    def image_size(self) -> int:
        """The side of the square that the network sees."""
        return self.model.header.image_size

    def detect(self, image: Source) -> Result:
        """The lines of a path, a PIL image or an RGB array. Raises SemlineError on a bad one."""
        return self.decode_each(image, [self.decoding])[0]

    def decode_each(self, image: Source, decodings: list[Decoding]) -> list[Result]:
        """A result for each decoding, from one pass of the network."""
        snaps = any(decoding.snap for decoding in decodings)
        photo = read_picture(image, _SNAPPING_SIDE) if snaps else None
        # The copy of a panorama is too low for the network.
        is_enough = photo and min(photo.pixels.shape[:2]) >= self.image_size
        picture = read_picture(
            photo if photo and is_enough else image, self.image_size, square=True
        )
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

    def detect_many(self, images: Iterable[Source] | Source) -> Iterator[Result]:
        """Results for images, for one image or for the photos in one folder: lazily, in order."""
        if isinstance(images, str | os.PathLike):
            images = [photo.path for photo in list_photos(images)]
        elif not isinstance(images, Iterable) or (
            isinstance(images, np.ndarray) and _is_one(images)
        ):
            images = [images]
        # Images are read on other threads, by when a generator has moved on.
        return ordered_map(self.detect, map(snapshot, images), self.threads)
