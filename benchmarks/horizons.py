"""Time `horizon` and `level --dry-run` on folders of 1-megapixel photos, by kind of scene.

The photos are enlarged copies of those that the levelling pipeline tunes on, so this needs its
data (see docs/horizons.md). Times include start-up, and are shares of a ResNet-50 trunk pass in the
same run: by the clock, and by CPU time, which other programs disturb less.
"""

import argparse
import os
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import timm
import torch
from inputs import DATA, ROOT
from PIL import Image
from timing import process, trunk_seconds

from semline.horizon.labelled_photos import read_scenes

FOLDERS = {"streets": ("eurasian", "york"), "landscapes": ("water", "land")}


def write_folder(folder, photos, count):
    folder.mkdir()
    for number, labelled in enumerate(islice(cycle(photos), count)):
        with Image.open(labelled.image) as photo:
            scale = (1e6 / photo.width / photo.height) ** 0.5
            size = round(photo.width * scale), round(photo.height * scale)
            enlarged = photo.convert("RGB").resize(size, Image.Resampling.LANCZOS)
        enlarged.save(folder / f"{number}.jpg", quality=90)


@torch.inference_mode()
def trunk_cpu_seconds(passes=5):
    """On one thread, since idle ones spin."""
    torch.set_num_threads(1)
    trunk = timm.create_model("resnet50", features_only=True).eval()
    trunk(image := torch.randn(1, 3, 400, 400))
    start = time.process_time()
    for _ in range(passes):
        trunk(image)
    return (time.process_time() - start) / passes


def command_seconds(*arguments):
    """By the clock, and of CPU time."""
    start = sum(os.times()[2:4])
    wall, _ = process("-m", "semline", *arguments)
    return wall, sum(os.times()[2:4]) - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=200, help="in each folder")
    count = parser.parse_args().photos
    splits, water = ROOT / "runs/default/splits", ROOT / "pipelines/levelling/water.txt"
    scenes = read_scenes(DATA, splits, water, tuning=True)
    trunk, trunk_cpu = trunk_seconds(), trunk_cpu_seconds()
    print("| photos | command | trunk passes by the clock | CPU ms | trunk passes by CPU time |")
    print(f"|---|---|---|---|---|\n| | the trunk | 1 | {1000 * trunk_cpu:.0f} | 1 |")
    with tempfile.TemporaryDirectory() as root:
        for name, kinds in FOLDERS.items():
            folder = Path(root, name)
            write_folder(folder, [photo for kind in kinds for photo in scenes[kind]], count)
            commands = {"horizon": [], "level --dry-run": ["--out", f"{folder}-out"]}
            for command, options in commands.items():
                wall, cpu = (s / count for s in command_seconds(*command.split(), folder, *options))
                figures = f"{wall / trunk:.2f} | {1000 * cpu:.0f} | {cpu / trunk_cpu:.2f}"
                print(f"| {name} | `{command}` | {figures} |", flush=True)


if __name__ == "__main__":
    main()
