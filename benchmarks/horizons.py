"""Time `horizon` and `level --dry-run` on folders of 1-megapixel photos, by kind of scene.

The photos are enlarged copies of those that the levelling pipeline tunes on, so this needs its
data. Each figure is a share of a ResNet-50 trunk pass in the same run.
"""

import argparse
import os
import tempfile
from itertools import cycle, islice
from pathlib import Path

from PIL import Image
from timing import process, trunk_seconds

from semline.stages.tilted_photos import read_scenes

FOLDERS = {
    "streets": ("eurasian", "york"),
    "rooms": ("rooms",),
    "everyday": ("everyday",),
    "landscapes": ("water", "land"),
}


def write_folder(folder, shots, count):
    folder.mkdir()
    for number, shot in enumerate(islice(cycle(shots), count)):
        with Image.open(shot.image) as photo:
            scale = (1e6 / photo.width / photo.height) ** 0.5
            size = round(photo.width * scale), round(photo.height * scale)
            enlarged = photo.convert("RGB").resize(size, Image.Resampling.LANCZOS)
        enlarged.save(folder / f"{number}.jpg", quality=90)


def cpu_seconds(work):
    """Of this process and its children. Other programs disturb it less than they do the clock."""
    start = sum(os.times()[:4])
    result = work()
    return sum(os.times()[:4]) - start, result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=200, help="in each folder")
    count, scenes = parser.parse_args().photos, read_scenes(tuning=True)
    print("| photos | command | ms a photo | trunk passes | CPU ms a photo | peak MB |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as root:
        for name, kinds in FOLDERS.items():
            folder = Path(root, name)
            write_folder(folder, [shot for kind in kinds for shot in scenes[kind]], count)
            trunk = trunk_seconds()
            print(f"| | the trunk | {1000 * trunk:.0f} | 1 | | |")
            for command in (["detect"], ["horizon"], ["level", "--dry-run"]):
                out = ["--out", f"{folder}-out"] if command[0] == "level" else []
                arguments = ["-m", "semline", command[0], folder, *command[1:], *out]
                cpu, (wall, memory) = cpu_seconds(lambda: process(*arguments))  # noqa: B023
                print(
                    f"| {name} | `{' '.join(command)}` | {1000 * wall / count:.1f} "
                    f"| {wall / count / trunk:.2f} | {1000 * cpu / count:.0f} | {memory:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
