"""Score an SLNet run on its test images with each edge map for Eq. 8, and with none."""

import argparse
from dataclasses import replace
from pathlib import Path

import semline
from semline.datasets.records import read_records
from semline.detection.decoding import decode
from semline.detection.edges import canny_edges
from semline.metrics.lines import count_image, scores
from semline.photos.reading import read_picture

COLUMNS = ("auc_p", "auc_r", "hiou", "ea_f", "ea_f95")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--run", type=Path, default=Path("runs/slnet"))
    parser.add_argument("--data", type=Path, default=Path("data/sel"))
    options = parser.parse_args()
    detector = semline.Detector(options.run)
    ways = {
        "Canny": (detector.decoding, canny_edges),
        "boundaries": (detector.decoding, semline.BoundaryDetector().edge_map),
        "none: by score": (replace(detector.decoding, rank_by="score"), None),
    }
    totals = dict.fromkeys(ways, 0)
    for record in read_records(options.run / "splits/test.jsonl"):
        pixels = read_picture(options.data / record.image, detector.image_size, square=True).pixels
        proposals = detector.model.propose(pixels)
        for name, way in ways.items():
            lines, _ = decode(proposals, pixels, *way)
            totals[name] += count_image(lines, record.unit_lines, record.primary)
    print("| edge map |", " | ".join(COLUMNS), "|\n" + "|---" * (len(COLUMNS) + 1) + "|")
    for name, total in totals.items():
        print(f"| {name} |", " | ".join(f"{scores(total)[key]:.2f}" for key in COLUMNS), "|")
