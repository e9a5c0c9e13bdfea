"""Time the commands and the Python API, each as a ratio to a baseline from the same run."""

import argparse
import tempfile
from pathlib import Path

from inputs import folder_of, grainy_photo
from timing import process, seconds, trunk_seconds

import semline
from semline.photos.listing import images_in


def row(what, time, ratio, megabytes=None):
    memory = f"{megabytes:.0f}" if megabytes else ""
    print(f"| {what} | {1000 * time:.1f} | {ratio} | {memory} |", flush=True)


def time_commands(root, usual, large, trunk):
    folders = {count: folder_of(root, usual, count) for count in (1, 20, 100, 1000, 10000)}
    large_folder = folder_of(root, [large], 20)
    cases = [
        ("detect", folders[100], []),
        ("detect", folders[1000], []),
        ("detect", folders[10000], []),
        ("detect", large_folder, []),
        ("detect", folders[100], ["--model", "accurate"]),
        ("horizon", folders[1000], []),
        ("level", folders[1000], ["--out", root / "a"]),
        ("level", large_folder, ["--angle", "3", "--out", root / "b"]),
        ("simplify", folders[1000], ["--out", root / "c"]),
        ("simplify", large_folder, ["--out", root / "d"]),
        ("boundaries", folders[100], ["--out", root / "e"]),
        ("boundaries", large_folder, ["--out", root / "f"]),
        ("boundaries", folders[20], ["--method", "eq2", "--out", root / "g"]),
    ]
    time, memory = sorted(process("-m", "semline", "detect", folders[1]) for _ in range(5))[2]
    row(
        "`semline detect`, one photo from a cold start",
        time,
        f"{time / trunk:.1f} trunk passes",
        memory,
    )
    for command, folder, options in cases:
        time, memory = process("-m", "semline", command, folder, *options)
        count = len(list(folder.iterdir()))
        name = " ".join([command, *options[:2]] if options and options[0] != "--out" else [command])
        photos = f"{count:,} photos" + " of 24 MP" * (folder == large_folder)
        row(
            f"`semline {name}`, {photos}",
            time / count,
            f"{trunk * count / time:.1f}x the trunk's speed",
            memory,
        )


def time_python(photos, label, trunk):
    detector = semline.Detector()

    def each(work):
        return seconds(lambda: [work(photo) for photo in photos], 3) / len(photos)

    def simplify(photo):
        simplified = semline.simplify(photo, detector)
        return simplified.to_png(), simplified.to_svg(), simplified.to_bytes()

    detection = each(detector.detect)
    row(f"`Detector.detect`, {label}", detection, f"{trunk / detection:.1f}x the trunk's speed")
    time = seconds(lambda: list(detector.detect_many(photos * 4)), 3) / len(photos) / 4
    row(f"`Detector.detect_many`, {label}", time, f"{trunk / time:.1f}x the trunk's speed")
    time = each(simplify)
    row(f"simplifying, {label}", time, f"{time / detection:.1f} detections")
    finder = semline.BoundaryDetector()
    time = each(lambda photo: finder.detect(photo).to_png())
    row(f"boundaries, {label}", time, f"{time / trunk:.1f} trunk passes")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--photos", type=Path, help="a folder of JPEGs, in place of generated 1 MP ones"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        grainy_photo((6000, 4000), 0).save(large := root / "large.jpg", quality=92)
        if options.photos:
            usual = list(images_in(options.photos))
        else:
            usual = [root / f"usual{seed}.jpg" for seed in range(20)]
            for seed, path in enumerate(usual):
                grainy_photo((1200, 800), seed).save(path, quality=85)
        trunk = trunk_seconds()
        print("| what | ms a photo | ratio | peak MB |\n|---|---|---|---|")
        row("the ResNet-50 trunk at 400 px, fp32", trunk, "the baseline")
        time_commands(root, usual, large, trunk)
        time_python(usual[:20], "usual photos", trunk)
        time_python([large], "24 MP", trunk)


if __name__ == "__main__":
    main()
