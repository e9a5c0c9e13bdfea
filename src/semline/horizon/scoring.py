"""Score any model's primary line as the horizon, as the SLNet paper's Table 2 does."""

from semline.core.files import write_json
from semline.detection.detector import Detector
from semline.horizon.tilted_photos import RESULTS, read_horizons
from semline.metrics.horizon import CENTRE_LINE, horizon_auc, horizon_gap


def score_primary(row: str, model: str) -> None:
    """Eurasian Cities has only tuning photos here, and the other sets use their test photos."""
    detector, scenes = Detector(model), read_horizons(tuning=True) | read_horizons(tuning=False)
    figures = {}
    for name, shots in scenes.items():
        results = detector.detect_many([shot.image for shot in shots])
        lines = [next(iter(result.to_record().unit_lines), None) for result in results]
        gaps = [horizon_gap(line, shot.horizon) for line, shot in zip(lines, shots, strict=True)]
        figures[name] = {
            "photos": len(shots),
            "auc": horizon_auc(gaps),
            "centre_line_auc": horizon_auc([horizon_gap(CENTRE_LINE, s.horizon) for s in shots]),
        }
    write_json(RESULTS / f"{row}-primary.json", figures)
