"""The commands for boundaries between regions."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import semline
from semline.boundaries.model import BoundaryModel
from semline.cli.batch import for_each, given_photos
from semline.cli.output import print_row
from semline.core.files import write_bytes, write_text
from semline.core.parallel import thread_count


def find(options: Namespace) -> int:
    photos, threads = given_photos(options, options.out), thread_count(options.threads)
    detector = semline.BoundaryDetector(options.model, method=options.method)

    def work(path: str, stem: str) -> dict[str, Any]:
        found = detector.detect(path)
        write_bytes(Path(f"{stem}.png"), found.to_png())
        row = {
            "image": path,
            "width": found.picture.width,
            "height": found.picture.height,
            "output": f"{stem}.png",
        }
        if not options.explain:
            return row
        write_text(Path(f"{stem}.html"), found.to_html(Path(path).name))
        return row | {"explanation": f"{stem}.html", "boundaries": found.explain()}

    suffixes = [".png", ".html"] if options.explain else [".png"]
    return for_each(photos, options.out, suffixes, work, threads, "boundaries")


def priors(options: Namespace) -> int:
    priors = BoundaryModel.load(options.model).priors
    first, second = options.first, options.second
    print_row(priors.pair(first, second) if second else priors.concept(first))
    return 0


def fit(options: Namespace) -> int:
    priors = semline.fit_boundaries(options.data, options.out, wordnet=options.wordnet).priors
    images, concepts = len(priors.counts.present), priors.hierarchy.names
    print_row({"model": str(options.out), "images": images, "concepts": concepts})
    return 0


def evaluate(options: Namespace) -> int:
    print_row(
        semline.evaluate_boundaries(options.maps, options.data, options.split, options.thresholds)
    )
    return 0
