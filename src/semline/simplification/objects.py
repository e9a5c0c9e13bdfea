"""The objects that a simplified picture keeps, found by a pretrained DETR."""

from typing import Any, cast

import numpy as np
from PIL import Image

from semline.core.errors import SemlineError, needs_extra
from semline.geometry.lines import scale
from semline.photos.drawing import to_jpeg
from semline.photos.reading import Source, read_picture
from semline.simplification.simplified import KeptObject, quantise

MODEL = "facebook/detr-resnet-50"
_SIDE = 800  # for finding objects, and for the pixels that are kept of them
_CONFIDENCE = 0.9
_QUALITY = 60


class ObjectFinder:
    """Downloads its weights from the Hugging Face hub on first use."""

    def __init__(self) -> None:
        with needs_extra("objects", "keeping objects"):
            import torch  # noqa: F401  (transformers imports without it, and fails later)
            import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.detect = cast(Any, transformers.pipeline("object-detection", MODEL))
        except (OSError, ValueError) as error:
            raise SemlineError(f"{MODEL}: cannot load it: {str(error).splitlines()[0]}") from error
        self.detect.image_processor.do_resize = False

    def find(self, image: Source) -> list[KeptObject]:
        picture = Image.fromarray(read_picture(image, _SIDE).pixels)
        width, height = picture.size
        objects = []
        for found in self.detect(picture, threshold=_CONFIDENCE):
            corners = np.array([found["box"][key] for key in ("xmin", "ymin", "xmax", "ymax")])
            left, top, right, bottom = corners = corners.clip(0, [width, height] * 2)
            if right > left and bottom > top:
                patch = to_jpeg(picture.crop((left, top, right, bottom)), _QUALITY)
                objects.append(KeptObject(quantise(scale(corners, 1 / width, 1 / height)), patch))
        return objects
