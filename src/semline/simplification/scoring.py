"""Measure simplification with the default model, on SEL's test photos, as Table 3 does."""

import numpy as np

from semline.core.files import write_json
from semline.detection.detector import Detector
from semline.horizon.tilted_photos import RESULTS, SEL, sel_records
from semline.simplification.objects import ObjectFinder
from semline.simplification.simplify import simplify


def score_simplify() -> None:
    detector, figures = Detector(), {}
    for split, finder in (("test", None), ("test_with_objects", ObjectFinder())):
        pictures = [simplify(SEL / r.image, detector, finder) for r in sel_records(tuning=False)]
        figures[split] = {
            "mean_regions": round(float(np.mean([len(p.colours) for p in pictures])), 2),
            "photos_with_objects": sum(bool(p.objects) for p in pictures),
            "mean_bytes": round(float(np.mean([len(p.to_bytes()) for p in pictures])), 1),
            "mean_compression_ratio": round(np.mean([p.compression_ratio for p in pictures])),
        }
    write_json(RESULTS / "simplify.json", figures)
