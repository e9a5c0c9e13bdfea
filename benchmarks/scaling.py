"""Time every feature through every interface, at a usual size and at ten times that."""

import argparse
import contextlib
import shlex
import shutil
import tempfile
from pathlib import Path

import yaml
from inputs import DATA, ROOT, line_set, link, region_set, require_data
from timing import process, trunk_seconds

SCALES = (1, 10)
PHOTOS, MAPS, NAMED = 50, 2, 10  # at the usual size
TRAINING = ["experiment=quickstart", "trainer.max_epochs=1"]

# A feature, its usual number of images, its command, and the same work in Python. Later rows read
# what earlier commands wrote.
FEATURES = [
    ("detect", PHOTOS, "detect lines", "list(s.Detector().detect_many('lines'))"),
    (
        "horizon",
        PHOTOS,
        "horizon lines",
        "d = s.Detector(); [s.find_horizon(p, d) for p in each('lines', 'jpg')]",
    ),
    ("level", PHOTOS, "level lines --out a", "list(s.level_photos(['lines'], 'b'))"),
    (
        "simplify",
        PHOTOS,
        "simplify lines --out c",
        "d = s.Detector(); [len(s.simplify(p, d).to_png()) for p in each('lines', 'jpg')]",
    ),
    (
        "decode",
        PHOTOS,
        "decode c --out d",
        "[len(s.Simplified.load(p).to_png()) for p in each('c', 'sls')]",
    ),
    ("check", PHOTOS, "check lines", "s.check_data('lines')"),
    (
        "evaluate lines",
        PHOTOS,
        "evaluate lines detect.jsonl --data lines",
        "s.evaluate_lines('detect.jsonl', 'lines')",
    ),
    (
        "evaluate horizon",
        PHOTOS,
        "evaluate horizon horizon.jsonl --data lines",
        "s.evaluate_horizon('horizon.jsonl', 'lines')",
    ),
    (
        "compare",
        PHOTOS,
        "compare detect.jsonl horizon.jsonl --data lines --out l",
        "s.compare('detect.jsonl', 'horizon.jsonl', 'lines', out='m')",
    ),
    (
        "to-labelme",
        PHOTOS,
        "to-labelme detect.jsonl --out e",
        "list(s.export_labelme('detect.jsonl', 'f'))",
    ),
    (
        "boundaries",
        MAPS,
        "boundaries data/bsds500/images/test --out g",
        "d = s.BoundaryDetector()\n"
        "[d.detect(p).to_png() for p in each('data/bsds500/images/test', 'jpg')]",
    ),
    (
        "regions",
        MAPS,
        "regions data/bsds500/images/test --out n",
        "f = s.RegionFinder()\n"
        "[f.find(p).to_png() for p in each('data/bsds500/images/test', 'jpg')]",
    ),
    (
        "evaluate boundaries",
        MAPS,
        "evaluate boundaries g --data data/bsds500 --thresholds 19",
        "s.evaluate_boundaries('g', 'data/bsds500', thresholds=19)",
    ),
    (
        "fit-boundaries",
        NAMED,
        "fit-boundaries data/siftflow --out h.npz --wordnet data/wordnet",
        "s.fit_boundaries('data/siftflow', 'i.npz', wordnet='data/wordnet')",
    ),
    (
        "train",
        PHOTOS,
        f"train --data lines --name j {' '.join(TRAINING)}",
        f"s.train({TRAINING}, data='lines')",
    ),
    ("export", None, "export runs/j --out j.onnx", "s.export('runs/j', 'k.onnx')"),
    ("priors", None, "priors sky tree", "s.BoundaryDetector().priors.pair('sky', 'tree')"),
]
PRELUDE = "import semline as s, pathlib; each = lambda d, e: pathlib.Path(d).glob(f'*.{e}')\n"

# What DVC runs for each stage, in `semline.stages`.
STAGES = [
    (PHOTOS, "fetch own"),
    (None, "configure params.yaml one"),
    *(
        (PHOTOS, f"{stage} one")
        for stage in ("prepare", "augment", "train", "package", "predict", "evaluate")
    ),
    (None, "report"),
    (
        PHOTOS,
        "simplification.colour_words:fit_colour_words own runs/one/splits/train.jsonl w.json",
    ),
    (NAMED, "training.lines.model_labels:model_labels one"),
    (None, "wordnet.fetching:fetch_wordnet"),
    (None, "configure boundaries.yaml boundaries"),
    (None, "configure boundaries.yaml boundaries/learnt"),
    (2 * MAPS, "segmentation.training.train:train boundaries"),
    (NAMED, "boundaries.experiments.fit:fit boundaries"),
    (2 * MAPS, "boundaries.experiments.predict:predict boundaries/learnt"),
    (2 * MAPS, "boundaries.experiments.evaluate:evaluate boundaries/learnt"),
]
PARAMS = {
    "params.yaml": {
        "model": "gridnet",
        "data": "own",
        "export": "int8",
        "trainer.max_epochs": 1,
        "head.image_size": 84,
        "variants": {"one": {}},
    },
    "boundaries.yaml": {
        "model": "edgenet",
        "trainer.max_epochs": 1,
        "thresholds": 9,
        "variants": {"learnt": {}},
    },
}


def lay_out(folder, scale):
    line_set(folder / "lines", PHOTOS * scale)
    link(folder / "own", folder / "lines")
    region_set(folder / "data/bsds500", "bsds500", 2 * MAPS * scale, MAPS * scale)
    region_set(folder / "data/siftflow", "siftflow", NAMED * scale, MAPS * scale)
    for copy in ("wordnet", "data/wordnet"):
        shutil.copytree(DATA / "wordnet", folder / copy)
    shutil.copytree(ROOT / "conf", folder / "conf")
    for name, params in PARAMS.items():
        (folder / name).write_text(yaml.safe_dump(params))


def jobs():
    for name, size, command, python in FEATURES:
        yield name, "command", size, ["-m", "semline", *shlex.split(command)]
        yield name, "Python", size, ["-c", PRELUDE + python]
    for size, command in STAGES:
        words = command.split()
        yield words[0].rpartition(":")[2], "DVC stage", size, ["-m", "semline.stages", *words]


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    require_data()
    trunk = trunk_seconds()
    print(f"A pass of the trunk takes {1000 * trunk:.0f} ms.\n")
    print("| feature | through | images | s | s, 10x | passes an image | MB | MB, 10x |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(scale)) for scale in SCALES]
        for folder, scale in zip(folders, SCALES, strict=True):
            lay_out(folder, scale)
        for name, interface, size, arguments in jobs():
            measured = []
            for folder in folders:
                with contextlib.chdir(folder):
                    rows = f"{name}.jsonl" if interface == "command" else None
                    measured.append(
                        process(*arguments, rows=rows, environment={"SEMLINE_DATA": "."})
                    )
            (small, small_peak), (large, large_peak) = measured
            further = f"{(large - small) / (9 * size) / trunk:.2f}" if size else ""
            cells = (
                name,
                interface,
                size or "",
                f"{small:.1f}",
                f"{large:.1f}",
                further,
                f"{small_peak:.0f}",
                f"{large_peak:.0f}",
            )
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
