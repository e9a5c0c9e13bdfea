"""Make the model that users load: the trained weights with their final decoding, exported if the
recipe says so, and scored on the validation images."""

import logging
from dataclasses import asdict, replace

import numpy as np
from tqdm import tqdm

from semline.core.errors import SemlineError
from semline.core.files import digest, write_json
from semline.core.model_header import Decoding
from semline.datasets.records import Record, read_records
from semline.detection.detector import Detector
from semline.metrics.evaluation import rounded_scores
from semline.metrics.lines import ROW_LENGTH, count_image
from semline.metrics.reliability import fit_calibration, scores_and_marks
from semline.network.export import save_onnx, to_onnx
from semline.network.plugins import import_plugins
from semline.network.weights import load_network, save_network
from semline.training.lines.predict import open_detector
from semline.training.lines.starting_point import with_ensemble
from semline.training.run import Run

_THRESHOLDS = np.arange(0.15, 0.61, 0.05).round(2).tolist()
_FAINT = 0.02
_JUDGED_BY = ("auc_f", "hiou", "ea_f")


def _validate(
    run: Run, records: list[Record], detector: Detector, decodings: list[Decoding]
) -> list[dict[str, float]]:
    totals = np.zeros((len(decodings), ROW_LENGTH))
    for record in tqdm(records, "Validating", disable=None):
        results = detector.decode_each(run.data / record.image, decodings)
        for total, result in zip(totals, results, strict=True):
            total += count_image(result.to_record().unit_lines, record.unit_lines, record.primary)
    return [rounded_scores(total) for total in totals]


def _calibration(run: Run, records: list[Record], detector: Detector) -> tuple[float, float]:
    faint = replace(detector.decoding, threshold=_FAINT, primary_threshold=_FAINT, calibration=None)
    pairs = [
        (detector.decode_each(run.data / true.image, [faint])[0].to_record(), true)
        for true in tqdm(records, "Calibrating", disable=None)
    ]
    return fit_calibration(*scores_and_marks(pairs))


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

    detector, records = open_detector(config, run.scored_model), read_records(run.split("val"))
    wanted = config.decoding.model_dump()
    if wanted["calibration"] == "fit":
        wanted["calibration"] = _calibration(run, records, detector)
    thresholds = _THRESHOLDS if wanted["threshold"] is None else [wanted["threshold"]]
    decodings = [Decoding(**wanted | {"threshold": threshold}) for threshold in thresholds]
    table = _validate(run, records, detector, decodings) if records else []
    decoding = decodings[_best(table) if table else 0]

    save_network(run.model, network, decoding)
    if graph is not None:
        save_onnx(run.exported, graph, replace(header, decoding=decoding), run.model)
    scores = dict(zip(map(str, thresholds), table, strict=False))
    summary = asdict(decoding) | {"model_hash": digest(run.scored_model)}
    write_json(run.validation, summary | {"scores": scores})
