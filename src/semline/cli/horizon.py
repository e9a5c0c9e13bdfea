"""`semline horizon`."""

from argparse import Namespace
from typing import Any

from semline.cli.batch import for_each, given_photos
from semline.cli.photos import open_detector, save_drawing
from semline.horizon.finder import find_horizon


def horizon(options: Namespace) -> int:
    detector = open_detector(options)

    def work(path: str, stem: str) -> dict[str, Any]:
        found = find_horizon(path, detector, kind=options.kind)
        save_drawing(found.draw, stem)
        return found.to_row()

    photos = given_photos(options, options.draw)
    return for_each(photos, options.draw, [".jpg"], work, detector.threads, "horizon")
