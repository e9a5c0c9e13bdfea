"""`semline horizon`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from semline.base.files import write_bytes
from semline.cli.batch import for_each, given_photos
from semline.detection.detector import Detector
from semline.images.drawing import to_jpeg
from semline.levelling.horizon import find_horizon


def horizon(options: Namespace) -> int:
    detector = Detector(options.model, threshold=options.threshold, threads=options.threads)

    def work(path: str, stem: str) -> dict[str, Any]:
        found = find_horizon(path, detector, kind=options.kind)
        if stem:
            write_bytes(Path(f"{stem}.jpg"), to_jpeg(found.draw()))
        return found.to_row()

    return for_each(
        given_photos(options, options.draw), options.draw, [".jpg"], work, detector.threads, "draw"
    )
