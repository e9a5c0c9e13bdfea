"""Measure simplification with the default model, on SEL's validation and test photos."""

import numpy as np

from semline.applications.simplify import simplify
from semline.base.errors import exit_on_error
from semline.base.files import write_json
from semline.detection.detector import Detector
from semline.stages.tilted_photos import RESULTS, SEL, sel_records


def score_simplify() -> None:
    detector, figures = Detector(), {}
    for split in ("val", "test"):
        pictures = [simplify(SEL / r.image, detector) for r in sel_records(tuning=split == "val")]
        figures[split] = {
            "mean_regions": round(float(np.mean([len(p.colours) for p in pictures])), 2),
            "mean_bytes": round(float(np.mean([len(p.to_bytes()) for p in pictures])), 1),
            "mean_compression_ratio": round(np.mean([p.compression_ratio for p in pictures])),
        }
    write_json(RESULTS / "simplify.json", figures)


if __name__ == "__main__":
    with exit_on_error():
        score_simplify()
