"""The commands for named regions."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from semline.cli.batch import for_each, given_photos
from semline.cli.output import print_row
from semline.core.files import write_bytes
from semline.core.parallel import thread_count
from semline.photos.drawing import to_jpeg
from semline.regions.evaluation import evaluate_regions
from semline.regions.finder import RegionFinder

_IDS, _DRAWING = ".png", ".names.jpg"


def find(options: Namespace) -> int:
    photos, threads = given_photos(options, options.out), thread_count(options.threads)
    finder = RegionFinder()

    def work(path: str, stem: str) -> dict[str, Any]:
        found = finder.find(path)
        write_bytes(Path(stem + _IDS), found.to_png())
        row = {
            "image": path,
            "width": found.picture.width,
            "height": found.picture.height,
            "output": stem + _IDS,
            "regions": [asdict(region) for region in found.regions],
        }
        if not options.draw:
            return row
        write_bytes(Path(stem + _DRAWING), to_jpeg(found.draw()))
        return row | {"drawing": stem + _DRAWING}

    suffixes = [_IDS, _DRAWING] if options.draw else [_IDS]
    return for_each(photos, options.out, suffixes, work, threads, "regions")


def evaluate(options: Namespace) -> int:
    print_row(evaluate_regions(options.predictions, options.data, options.split))
    return 0
