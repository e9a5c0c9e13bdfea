"""Measure simplification on a split's photos, as the SLNet paper's Table 3 does."""

from pathlib import Path

import numpy as np

from semline.core.files import write_json
from semline.datasets.records import read_records
from semline.detection.detector import Detector
from semline.simplification.objects import ObjectFinder
from semline.simplification.simplify import simplify


def score_simplify(model: Path, words: Path, data: Path, split: Path, out: Path) -> None:
    detector = Detector(model)
    photos = [data / record.image for record in read_records(split)]
    figures = {}
    for name, finder in (("test", None), ("test_with_objects", ObjectFinder())):
        pictures = [simplify(photo, detector, finder, words=words) for photo in photos]
        figures[name] = {
            "mean_regions": round(float(np.mean([len(p.colours) for p in pictures])), 2),
            "photos_with_objects": sum(bool(p.objects) for p in pictures),
            "mean_bytes": round(float(np.mean([len(p.to_bytes()) for p in pictures])), 1),
            "mean_compression_ratio": round(np.mean([p.compression_ratio for p in pictures])),
        }
    write_json(out, figures)
