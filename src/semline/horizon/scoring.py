"""Score any model's primary line as the horizon, as the SLNet paper's Table 2 does."""

from pathlib import Path

from semline.core.files import write_json
from semline.detection.detector import Detector
from semline.horizon.labelled_photos import read_horizons
from semline.metrics.horizon import CENTRE_LINE, horizon_auc, horizon_gap


def score_primary(model: Path, horizons: Path, out: Path) -> None:
    """Eurasian Cities has only tuning photos here, and the other sets use their test photos."""
    detector = Detector(model)
    scenes = read_horizons(horizons, tuning=True) | read_horizons(horizons, tuning=False)
    figures = {}
    for name, photos in scenes.items():
        gaps = []
        results = detector.detect_many(photo.image for photo in photos)
        for photo, result in zip(photos, results, strict=True):
            primary = next(iter(result.to_record().unit_lines), None)
            gaps.append(horizon_gap(primary, photo.horizon))
        centre_gaps = [horizon_gap(CENTRE_LINE, photo.horizon) for photo in photos]
        figures[name] = {
            "photos": len(photos),
            "auc": horizon_auc(gaps),
            "centre_line_auc": horizon_auc(centre_gaps),
        }
    write_json(out, figures)
