"""Export a run in eight bits, with the threshold that does best on its validation images."""

from dataclasses import replace

import numpy as np

from semline.base.files import write_json
from semline.datasets.records import read_records
from semline.detection.decoding import decode
from semline.detection.onnx_model import OnnxModel
from semline.images.reading import read_picture
from semline.metrics.lines import ROW_LENGTH, count_image, scores
from semline.network.export import save_onnx, to_onnx
from semline.network.weights import load_network
from semline.stages.paths import Run, run_stage

_THRESHOLDS = np.arange(0.15, 0.61, 0.05).round(2).tolist()
_JUDGED_BY = ("auc_f", "hiou", "ea_f")


def export(run: Run) -> None:
    network, header = load_network(run.weights)
    graph = to_onnx(network, int8=True)
    save_onnx(run.exported, graph, header)
    model, totals = OnnxModel(run.exported, threads=1), np.zeros((len(_THRESHOLDS), ROW_LENGTH))
    for record in read_records(run.split("val")):
        pixels = read_picture(run.data / record.image, header.image_size, square=True).pixels
        proposals = model.propose(pixels)
        for total, threshold in zip(totals, _THRESHOLDS, strict=True):
            lines, _ = decode(proposals, pixels, replace(header.decoding, threshold=threshold))
            total += count_image(lines, record.unit_lines, record.primary)
    table = [{name: round(value, 2) for name, value in scores(total).items()} for total in totals]
    merit = np.array([sum(row[name] for name in _JUDGED_BY) for row in table])
    # Validation sets are small, so judge each threshold together with its neighbours.
    best = int(np.convolve(np.pad(merit, 1, "edge"), [1, 2, 1], "valid").argmax())
    decoding = replace(header.decoding, threshold=_THRESHOLDS[best])
    save_onnx(run.exported, graph, replace(header, decoding=decoding))
    sweep = dict(zip(map(str, _THRESHOLDS), table, strict=True))
    write_json(run.validation, {"threshold": decoding.threshold, "scores": sweep})


if __name__ == "__main__":
    run_stage(export)
