"""Make the model that users load: the trained weights with their final decoding, exported if the
recipe says so, and scored on the validation images."""

import logging
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from semline.base.errors import SemlineError
from semline.base.files import write_json
from semline.datasets.records import read_records
from semline.detection.decoding import decode
from semline.detection.detector import Detector
from semline.images.reading import read_picture
from semline.metrics.evaluation import rounded_scores
from semline.metrics.lines import ROW_LENGTH, count_image
from semline.model_files.header import Decoding
from semline.model_files.locating import digest
from semline.network.export import save_onnx, to_onnx
from semline.network.plugins import import_plugins
from semline.network.weights import load_network, save_network
from semline.stages.predict import open_detector
from semline.stages.run import Run, run_stage
from semline.tasks.lines.starting_point import with_ensemble

_THRESHOLDS = np.arange(0.15, 0.61, 0.05).round(2).tolist()
_JUDGED_BY = ("auc_f", "hiou", "ea_f")


def _validate(run: Run, detector: Detector, decodings: list[Decoding]) -> list[dict[str, float]]:
    totals = np.zeros((len(decodings), ROW_LENGTH))
    for record in tqdm(read_records(run.split("val")), "Validating", disable=None):
        pixels = read_picture(run.data / record.image, detector.image_size, square=True).pixels
        proposals = detector.model.propose(pixels)
        for total, decoding in zip(totals, decodings, strict=True):
            lines, _ = decode(proposals, pixels, decoding)
            total += count_image(lines, record.unit_lines, record.primary)
    return [rounded_scores(total) for total in totals]


def _best(table: list[dict[str, float]]) -> int:
    merit = np.array([sum(row[name] for name in _JUDGED_BY) for row in table])
    # Validation sets are small, so judge each threshold together with its neighbours.
    return int(np.convolve(np.pad(merit, 1, "edge"), [1, 2, 1], "valid").argmax())


def package(run: Run) -> None:
    config, graph = run.line_config, None
    import_plugins(config.network.plugins)
    network, header = load_network(run.weights)
    network = with_ensemble(network, config)
    header = replace(header, network=network.spec.to_dict())
    save_network(run.model, network, header.decoding)
    if config.export:
        graph = to_onnx(network, int8=config.export == "int8")
        save_onnx(run.exported, graph, header, run.model)
    elif config.network.plugins:  # the one form in which it runs without their code
        try:
            graph = to_onnx(network, int8=False)
        except SemlineError as error:
            logging.getLogger(__name__).warning(
                f"The run will have no {run.exported.name}: {error}"
            )

    wanted = config.decoding.model_dump()
    thresholds = _THRESHOLDS if wanted["threshold"] is None else [wanted["threshold"]]
    decodings = [Decoding(**wanted | {"threshold": threshold}) for threshold in thresholds]
    detector = open_detector(config, run.scored_model)
    table = _validate(run, detector, decodings)
    decoding = decodings[_best(table)]

    save_network(run.model, network, decoding)
    if graph is not None:
        save_onnx(run.exported, graph, replace(header, decoding=decoding), run.model)
    scores = dict(zip(map(str, thresholds), table, strict=True))
    summary = {"threshold": decoding.threshold, "model_hash": digest(run.scored_model)}
    write_json(run.validation, summary | {"scores": scores})


if __name__ == "__main__":
    run_stage(package)
