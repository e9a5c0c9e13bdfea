"""Generated pictures with named regions, and a tiny lexicon in WordNet's format."""

import json

import numpy as np
from PIL import Image, ImageDraw
from scipy.io import savemat

# Each noun's words, parents and gloss. A hedge has two parents, and "plant" two senses.
NOUNS = {
    "entity": (["entity"], [], "anything"),
    "sky": (["sky"], ["entity"], "what is overhead"),
    "artifact": (["artifact"], ["entity"], "a made thing"),
    "works": (["plant", "works"], ["artifact"], "a factory"),
    "flora": (["plant", "flora"], ["entity"], "a thing that grows"),
    "road": (["road"], ["artifact"], "a way for cars"),
    "hedge": (["hedge"], ["flora", "artifact"], "a row of bushes"),
    "grass": (["grass"], ["flora"], "what lawns are made of"),
}
COLOURS = {
    "sky": (130, 180, 240),
    "grass": (90, 170, 60),
    "hedge": (20, 70, 30),
    "road": (90, 90, 95),
}
SIZE = (128, 96)


def write_wordnet(folder):
    folder.mkdir(parents=True)
    keys = {name: f"{number:08}" for number, name in enumerate(NOUNS, 1)}
    data, index = ["  1 A made-up licence."], {}
    for name, (words, parents, gloss) in NOUNS.items():
        listed = " ".join(f"{word} 0" for word in words)
        pointers = "".join(f" @ {keys[parent]} n 0000" for parent in parents)
        data.append(
            f"{keys[name]} 03 n {len(words):02x} {listed} {len(parents):03}{pointers} | {gloss}"
        )
        for word in words:
            index.setdefault(word, []).append(keys[name])
    rows = [f"{word} n {len(own)} 1 @ {len(own)} 0 {' '.join(own)}" for word, own in index.items()]
    for name, content in (
        ("data.noun", data),
        ("index.noun", rows),
        ("noun.exc", ["florae flora"]),
    ):
        (folder / name).write_text("\n".join(content) + "\n")
    return folder


def street(seed):
    """Sky above grass above a road. Every second picture has a hedge within the grass."""
    rng = np.random.default_rng(seed)
    (width, height), top, kerb = SIZE, int(rng.integers(20, 30)), int(rng.integers(70, 80))
    boxes = {
        "sky": (0, 0, width, top),
        "grass": (0, top, width, kerb),
        "road": (0, kerb, width, height),
    }
    if seed % 2:
        boxes["hedge"] = (30, 38, 90, 62)
    picture, classes = Image.new("RGB", SIZE), Image.new("L", SIZE)
    for name, box in boxes.items():
        ImageDraw.Draw(picture).rectangle(box, COLOURS[name])
        ImageDraw.Draw(classes).rectangle(box, list(COLOURS).index(name) + 1)
    pixels = np.asarray(picture) + rng.normal(0, 2, (height, width, 3))
    return Image.fromarray(pixels.astype(np.uint8)), boxes, np.array(classes)


def write_labelme(folder, count, rename=None):
    folder.mkdir()
    for seed in range(count):
        picture, boxes, _ = street(seed)
        picture.save(folder / f"{seed}.png")
        shapes = [
            {
                "label": (rename or {}).get(name, name),
                "shape_type": "rectangle",
                "points": [box[:2], box[2:]],
            }
            for name, box in boxes.items()
        ]
        (folder / f"{seed}.json").write_text(
            json.dumps({"imagePath": f"{seed}.png", "shapes": shapes})
        )
    return folder


def _save(folder, images, labels, name, picture, content):
    for part in (images, labels):
        (folder / part).mkdir(parents=True, exist_ok=True)
    picture.save(folder / images / f"{name}.jpg", quality=95)
    savemat(folder / labels / f"{name}.mat", content)


def _labeller(classes):
    below, right = (
        np.diff(classes, axis=0, append=classes[-1:]),
        np.diff(classes, append=classes[:, -1:]),
    )
    return {"Boundaries": (below | right) > 0, "Segmentation": classes}


def write_berkeley(folder, train, test, disagree=False):
    """With `disagree`, a third labeller takes the hedge for grass."""
    for seed in range(train + test):
        (picture, _, classes), split = street(seed), "train" if seed < train else "test"
        labellers = [_labeller(classes)] * 2
        if disagree:
            labellers.append(_labeller(np.where(classes == 3, 2, classes)))
        content = {"groundTruth": np.array(labellers)}
        _save(folder, f"images/{split}", f"groundTruth/{split}", seed, picture, content)


def write_siftflow(folder, count):
    for seed in range(count):
        picture, _, classes = street(seed)
        content = {"S": classes, "names": np.array(list(COLOURS), object)}
        _save(folder, "Images/all", "SemanticLabels/all", seed, picture, content)
    (folder / "TestSet1.txt").write_text("all\\0.jpg\nall\\1.jpg")
    (folder / "senses.csv").write_text("name,sense\n")
