"""Time `semline detect` beside an earlier release, turn by turn on the same folders."""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

from inputs import DATA, ROOT, folder_of, grainy_photo, require_data
from timing import process, trunk_seconds

from semline.photos.listing import images_in

TURNS = 3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", default="390f391", help="by default, release 0.2.0")
    commit = parser.parse_args().commit
    require_data()
    with tempfile.TemporaryDirectory() as name:
        root, trunk = Path(name), trunk_seconds()
        archive = subprocess.check_output(["git", "archive", commit, "src"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", root], input=archive, check=True)
        usual = [root / f"usual{seed}.jpg" for seed in range(20)]
        for seed, path in enumerate(usual):
            grainy_photo((1200, 800), seed).save(path, quality=85)
        cases = [
            ("default", "1,000 of 1 MP", folder_of(root, usual, 1000)),
            ("default", "BSDS500's test photos", DATA / "bsds500/images/test"),
            ("accurate", "100 of 1 MP", folder_of(root, usual, 100)),
        ]
        print(f"A pass of the trunk takes {1000 * trunk:.0f} ms.\n")
        print("| model | photos | ms a photo | then | faster by | than the trunk |")
        print("|---" * 6 + "|")
        for model, photos, folder in cases:
            command = ("-m", "semline", "detect", folder, "--model", model)
            sources = [{"PYTHONPATH": str(base / "src")} for base in (ROOT, root)]
            turns = [[process(*command, environment=s)[0] for s in sources] for _ in range(TURNS)]
            count = len(list(images_in(folder)))
            now, then = (statistics.median(times) / count for times in zip(*turns, strict=True))
            times = f"{1000 * now:.1f} | {1000 * then:.1f} | {then / now:.2f}x | {trunk / now:.1f}x"
            print(f"| `{model}` | {photos} | {times} |", flush=True)


if __name__ == "__main__":
    main()
