"""Is an ensemble of a frozen and a fine-tuned network better than either? On SEL's training images.

Both start from DINOv2, as the released detectors have seen nine tenths of these images.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from inputs import DATA, require_data

import semline
from semline.datasets.records import read_records, write_records
from semline.metrics.reliability import fit_calibration, scores_and_marks
from semline.network.ensemble import Ensemble
from semline.network.weights import load_network, save_network
from semline.training.config.composing import compose_config
from semline.training.config.saving import save_config
from semline.training.lines.feature_cache import cached_trunk
from semline.training.lines.prepare import prepare
from semline.training.lines.train import FEATURES, train
from semline.training.run import Run

WORK = Path("runs/cross_validation")
RECIPES = {
    "frozen": ["experiment=frozen", "trainer.max_epochs=12"],
    "tuned": ["model=gridnet", "head.image_size=112", "trainer.max_epochs=10"],
}
THRESHOLD, FAINT = 0.3, 0.02


def trained(name, fold, folds):
    split = [f"split.fold={fold}", f"split.folds={folds}", "split.validation=0"]
    config = compose_config([*RECIPES[name], *split, f"decoding.threshold={THRESHOLD}"])
    config.name = f"{name}-{fold}"
    run = Run(WORK / config.name, WORK / config.name)
    save_config(run.config_file, config)
    prepare(run)
    train(run)
    return run


def predictions(model, labels, has_frozen):
    """Each image's lines at the threshold, and its faint ones too."""
    detector = semline.Detector(model, precision="fp32")
    if has_frozen:  # so that its backbone sees each image once
        network = detector.model.network
        backbone = getattr(network, "members", [network])[0].backbone
        backbone.cache = cached_trunk(backbone.trunk.requires_grad_(False), FEATURES)
    faint = replace(detector.decoding, threshold=FAINT, primary_threshold=FAINT)
    for true in labels:
        results = detector.decode_each(DATA / "sel" / true.image, [detector.decoding, faint])
        yield *(replace(result.to_record(), image=true.image) for result in results), true


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int, default=2)
    folds = parser.parse_args().folds
    require_data()
    found = {"frozen": [], "tuned": [], "ensemble": []}
    for fold in range(folds):
        runs = {name: trained(name, fold, folds) for name in RECIPES}
        models = {name: run.weights for name, run in runs.items()}
        networks, headers = zip(*map(load_network, models.values()), strict=True)
        models["ensemble"] = WORK / f"ensemble-{fold}.safetensors"
        save_network(models["ensemble"], Ensemble(list(networks)), headers[0].decoding)
        labels = read_records(runs["frozen"].split("test"))
        for name, model in models.items():
            found[name] += predictions(model, labels, has_frozen=name != "tuned")
    for name, images in found.items():
        write_records(WORK / f"{name}.jsonl", [usual for usual, _, _ in images])
    faint_pairs = [(faint, true) for _, faint, true in found["ensemble"]]
    print("The ensemble's calibration:", fit_calibration(*scores_and_marks(faint_pairs)))
    for name in RECIPES:
        sides = WORK / "ensemble.jsonl", WORK / f"{name}.jsonl"
        differences = semline.compare(*sides, DATA / "sel", split="train")
        print(f"ensemble - {name}:", json.dumps(differences))


if __name__ == "__main__":
    main()
