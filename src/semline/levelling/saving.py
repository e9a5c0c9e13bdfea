"""Write a levelled photo."""

import shutil
from dataclasses import replace
from pathlib import Path

import cv2

from semline.base.errors import SemlineError
from semline.base.files import replacing, write_bytes
from semline.images.originals import encode, read_original
from semline.levelling.plan import Levelling

HEIF_SUFFIXES = (".heic", ".heif", ".hif")


def save_levelled(source: Path, plan: Levelling, output: Path) -> None:
    """Write the photo at full resolution in its own format, or copy it if it is left alone."""
    if output.exists() and output.samefile(source):
        raise SemlineError(f"{output}: is the original, which is never overwritten")
    if plan.levelled:
        try:
            original = read_original(source)
            original = replace(original, pixels=plan.apply(original.pixels))  # frees the old ones
            write_bytes(output, encode(original, source))
        except (MemoryError, cv2.error) as error:  # OpenCV's is how it runs out of memory
            raise SemlineError(f"{source}: too large to level with the memory at hand") from error
    else:
        with replacing(output) as scratch:
            shutil.copyfile(source, scratch)
