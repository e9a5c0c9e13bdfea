"""Time levelling against decoding and encoding, and a rerun against the first run."""

import io
import itertools
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from inputs import grainy_photo
from PIL import Image

import semline

REPEATS = 7


def clock():
    """Seconds on the wall, and of the processor for this process and its children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime


def timed(work):
    start = clock()
    work()
    return [now - then for now, then in zip(clock(), start, strict=True)]


def compare(what, baseline, work, repeats=REPEATS):
    """The two take turns, so that a change in the machine's load meets both."""
    pairs = [(timed(baseline), timed(work)) for _ in range(repeats)]
    old, new = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    wall, cpu = (statistics.median(b[kind] / a[kind] for a, b in pairs) for kind in (0, 1))
    print(f"| {what} | {new:.2f} | {old:.2f} | {wall:.3g} | {cpu:.3g} |", flush=True)


def tilted_photo(path, size, seed):
    """A real scene with sensor noise, rolled by 4 degrees."""
    width, height = size
    scene = grainy_photo((width * 8 // 7, height * 8 // 7), seed).rotate(4)
    left, top = width // 14, height // 14
    scene.crop((left, top, left + width, top + height)).save(path, quality=92)
    return path


def time_large(root, outs):
    photo, detector = tilted_photo(root / "large.jpg", (6000, 4000), 0), semline.Detector()

    def decode_and_encode():
        with Image.open(photo) as image:
            image.save(io.BytesIO(), "JPEG", quality="keep")

    def level(**options):
        (row,) = semline.level_photos(photo, next(outs), detector, **options)
        assert row["levelled"]

    level(angles=3)
    compare("24 MP, by a given angle", decode_and_encode, lambda: level(angles=3))
    compare("24 MP, by a measured angle", decode_and_encode, level)


def time_rerun(root, outs, count):
    (folder := root / f"library-{count}").mkdir()
    photos = [tilted_photo(root / f"{seed}.jpg", (1200, 800), seed) for seed in range(10)]
    for number, photo in zip(range(count), itertools.cycle(photos)):
        (folder / f"{number}.jpg").write_bytes(photo.read_bytes() + b"%d" % number)
    command = [sys.executable, "-m", "semline", "level", folder, "--out"]

    def run():
        subprocess.run([*command, out], capture_output=True, check=True)

    out = next(outs)
    compare(f"the command again, {count:,} photos of 1 MP", run, run, repeats=1)


def main():
    print("| what | s | baseline, s | ratio | ratio of CPU time |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        outs = (root / f"out-{number}" for number in itertools.count())
        time_large(root, outs)
        for count in (200, 1000):
            time_rerun(root, outs, count)


if __name__ == "__main__":
    main()
