"""The stages of pipelines/levelling, alone and through its dvc.yaml, on a few generated photos."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from buildings import building, true_heights
from conftest import ROOT, seascape
from PIL import Image
from projects import copy_project, sh

from semline.core.files import read_json, write_json
from semline.core.model_files import SHIPPED
from semline.core.model_header import Decoding
from semline.datasets.records import Record, write_records
from semline.geometry.lines import as_lines
from semline.horizon import labelled_photos
from semline.horizon.cues import WORKING_SIDE, gather_evidence
from semline.horizon.fitting import fit_gravity
from semline.horizon.gravity import estimate_gravity
from semline.horizon.scoring import score_primary
from semline.levelling.scoring import score_levelling
from semline.network.spec import BackboneSpec, HeadSpec, NetworkSpec, PoolingSpec
from semline.network.weights import build_network, save_network
from semline.photos.colour import to_lab
from semline.photos.reading import read_picture
from semline.simplification import objects
from semline.simplification.colour_words import WORDS, fit_colour_words
from semline.simplification.scoring import score_simplify

MODEL = SHIPPED / "default.onnx"
SPLITS, WATER = Path("runs/default/splits"), Path("pipelines/levelling/water.txt")
OUT = Path("out.json")
PIPELINE = "pipelines/levelling/dvc.yaml"


def sea(level, angle=0):
    """A photo, and the heights of its horizon at the two borders."""
    rise = 150 * np.tan(np.radians(angle))
    return seascape(angle, 300, 200, level), (200 * level + rise, 200 * level - rise)


def street(pitch):
    return building(0, pitch).reduce(2), true_heights(0, pitch) / 2


def save_photos(folder, photos):
    folder.mkdir(parents=True, exist_ok=True)
    records = []
    for name, (photo, (left, right)) in photos.items():
        photo.save(folder / f"{name}.jpg", quality=95)
        records.append(Record(f"{name}.jpg", *photo.size, as_lines([0, left, photo.width, right])))
    return records


def write_photos(york):
    """Every set that the stages read, with so many photos of York."""
    streets = [street(pitch) for pitch in (10, -8)]
    horizons = {
        "york": {f"{number:02d}": streets[number % 2] for number in range(york)},
        "eurasian": {"0": streets[1]},
        "uav": {"a0": sea(0.5, 5), "b0": sea(0.4)},
    }
    for name, photos in horizons.items():
        folder = Path("data/horizons", name)
        write_records(folder / "labels.jsonl", save_photos(folder, photos))
    save_photos(Path("data/ordinary/rooms"), {"1_hall": streets[0], "2_hall": streets[1]})
    save_photos(Path("data/ordinary/everyday"), {"1": sea(0.6), "2": sea(0.55)})
    save_photos(Path("data/bsds500/images/test"), {"level": sea(0.3), "tilted": sea(0.5, 6)})
    for split in ("val", "test"):
        photos = {
            f"{split}_sea": sea(0.45),
            f"{split}_land": sea(0.6),
            f"{split}_hill": sea(0.5, 9),
        }
        write_records(SPLITS / f"{split}.jsonl", save_photos(Path("data/sel"), photos))
    WATER.parent.mkdir(parents=True, exist_ok=True)
    WATER.write_text("# Those with water.\nval_sea\ntest_sea\n")


def write_object_finder():
    """A tiny untrained DETR that is sure of one box. A folder of the hub's name stands for it."""
    from transformers import DetrConfig, DetrForObjectDetection, DetrImageProcessor, ResNetConfig

    backbone = ResNetConfig(embedding_size=8, hidden_sizes=[8], depths=[1], out_features=["stage1"])
    sizes = {"d_model": 8, "encoder_layers": 0, "decoder_layers": 1, "decoder_ffn_dim": 8}
    config = DetrConfig(backbone_config=backbone, num_queries=1, num_labels=1, **sizes)
    network = DetrForObjectDetection(config)
    network.class_labels_classifier.bias.data[0] = 20
    network.save_pretrained(objects.MODEL)
    DetrImageProcessor().save_pretrained(objects.MODEL)


@pytest.fixture
def photos(monkeypatch):
    monkeypatch.setattr(labelled_photos, "_YORK_TUNING", 1)
    write_photos(york=2)
    return Path("data"), SPLITS, WATER


def test_fitted_weights_find_the_roll_of_other_photos(photos, detector):
    fit_gravity(MODEL, *photos, OUT)
    weights = read_json(OUT)
    assert weights != read_json(SHIPPED / "gravity.json")
    for photo, roll, kind in ((seascape(-7), -7, "visible"), (building(5, 6), 5, "geometric")):
        evidence = gather_evidence(read_picture(photo, WORKING_SIDE), detector)
        gravity = estimate_gravity(evidence, weights)
        assert gravity.posterior.roll == pytest.approx(roll, abs=0.3)
        assert gravity.horizon().kind == kind


def test_levelling_is_scored_with_the_weights_that_are_given(photos):
    score_levelling(MODEL, SHIPPED / "gravity.json", *photos, "test", OUT)
    scores = read_json(OUT)
    assert set(scores["horizon"]) == {"york", "uav"} and scores["horizon"]["uav"]["auc"] > 95
    assert sum(row["photos"] for row in scores["calibration"]) == 2
    copies = {name: trial["tilted"] for name, trial in scores["levelling"].items()}
    assert (copies["water"], copies["landscapes"]) == (4, 6)
    assert scores["levelling"]["landscapes"]["left_level_percent"] == 100
    assert scores["ordinary"]["bsds500_test"]["turned_far"] == ["tilted.jpg"]

    deaf = read_json(SHIPPED / "gravity.json")
    for cue in deaf["cues"].values():
        cue["power"] = 0
    write_json(Path("deaf.json"), deaf | {"network": dict.fromkeys(deaf["network"], 0)})
    score_levelling(MODEL, Path("deaf.json"), *photos, "test", OUT)
    assert read_json(OUT)["levelling"]["landscapes"]["left_level_percent"] == 0


def test_the_primary_line_is_scored_as_the_horizon(photos):
    score_primary(MODEL, Path("data/horizons"), OUT)
    scores = read_json(OUT)
    assert set(scores) == {"york", "eurasian", "uav"} and scores["uav"]["auc"] > 90
    assert scores["uav"]["centre_line_auc"] == 60  # it is 0.1 off, and 0.25 scores nothing


def test_simplification_is_scored_with_and_without_objects(photos):
    write_object_finder()
    score_simplify(
        MODEL, SHIPPED / "colour_words.json", Path("data/sel"), SPLITS / "test.jsonl", OUT
    )
    plain, with_objects = read_json(OUT).values()
    # The header, one line, its segment's bit and two colours.
    assert (plain["mean_regions"], plain["mean_bytes"]) == (2, 14 + 8 + 1 + 6)
    assert (plain["photos_with_objects"], with_objects["photos_with_objects"]) == (0, 3)
    assert with_objects["mean_compression_ratio"] < plain["mean_compression_ratio"] / 5


def test_colour_words_lie_among_the_training_colours():
    rng = np.random.default_rng(0)
    reds = rng.integers([150, 0, 0], [256, 60, 60], (12, 64, 64, 3), np.uint8)
    photos = {str(number): (Image.fromarray(red), (1, 9)) for number, red in enumerate(reds)}
    write_records(Path("train.jsonl"), save_photos(Path("reds"), photos))
    fit_colour_words(Path("reds"), Path("train.jsonl"), OUT)
    words = np.array(read_json(OUT))
    assert len(np.unique(words, axis=0)) == WORDS
    assert words.mean(0) == pytest.approx(to_lab(reds.reshape(-1, 3)).mean(0), abs=3)


@pytest.mark.slow
def test_the_pipeline_reads_the_runs_and_reruns_only_what_a_change_touches(tmp_path):
    copy_project(tmp_path, PIPELINE)
    shutil.rmtree("src/semline/models")  # so that no stage can fall back on a shipped file
    pipeline = yaml.safe_load(Path(PIPELINE).read_text())
    del pipeline["stages"]["fetch"]
    Path(PIPELINE).write_text(yaml.safe_dump(pipeline))
    write_photos(york=26)
    write_object_finder()
    shutil.copy(MODEL, "runs/default/model.onnx")
    shutil.copy(SHIPPED / "colour_words.json", "runs/default")
    backbone = BackboneSpec("resnet18", pretrained=False, layers=[0], frozen=[])
    spec = NetworkSpec(backbone, HeadSpec("slnet", 48, 8), PoolingSpec("line", 1, 4))
    untrained = build_network(spec, load_pretrained=False)
    save_network(Path("runs/slnet/model.safetensors"), untrained, Decoding(1, 0, 0.85, "score"))

    sh(f"git init -q && dvc repro {PIPELINE}", tmp_path)
    results = {path.stem: read_json(path) for path in Path("results/levelling").iterdir()}
    assert set(results) == {path.stem for path in (ROOT / "results/levelling").glob("*.json")}
    assert results["default-tuning"]["horizon"]["york"]["photos"] == 25
    assert results["default-test"]["levelling"]["landscapes"]["left_level_percent"] >= 50
    assert results["default-primary"]["uav"]["auc"] > 90

    def stale():
        status = json.loads(sh(f"dvc status --json {PIPELINE}", tmp_path))
        return {name.rpartition(":")[2] for name in status}

    assert stale() == set()
    with Path("src/semline/levelling/tilt.py").open("a") as source:
        source.write("# changed\n")
    assert stale() == {"score@tuning", "score@test"}
    Path("data/ordinary/rooms/1_hall.jpg").unlink()
    assert stale() == {"fit", "score@tuning", "score@test"}
