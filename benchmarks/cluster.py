"""Ray Data's speed per core against that of `semline detect`, on the same photos and cores.

Each runs on a few photos and on many. The difference gives its speed, and the rest its start-up.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from inputs import folder_of, grainy_photo

import semline
from semline.core.parallel import default_threads

_BATCH = 16


def command_seconds(folder, cores):
    start = time.perf_counter()
    command = [sys.executable, "-m", "semline", "detect", folder, "--threads", str(cores)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def start_ray(home, cores):
    """A cluster on 127.0.0.1 that connects to nothing else: see docs/python.md."""
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    os.environ["HOME"] = str(home)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    ray.init("local", num_cpus=cores + 1, include_dashboard=False)  # one reads the files
    return ray


def ray_seconds(ray, folder, cores):
    start = time.perf_counter()
    photos = ray.data.read_binary_files(str(folder), include_paths=True)
    workers = ray.data.ActorPoolStrategy(size=cores)
    rows = photos.map_batches(semline.BatchDetector, batch_size=_BATCH, compute=workers, num_cpus=1)
    errors = [row["error"] for row in rows.iter_rows()]
    seconds = time.perf_counter() - start
    if any(errors) or len(errors) != len(list(folder.iterdir())):
        sys.exit("Ray lost or failed some photos")
    return seconds


def speed_and_start_up(counts, seconds, cores):
    per_photo = (seconds[1] - seconds[0]) / (counts[1] - counts[0])
    return {
        "photos_per_core_second": round(1 / per_photo / cores, 2),
        "start_up_seconds": round(seconds[0] - counts[0] * per_photo, 2),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, nargs=2, default=(200, 2200), metavar=("FEW", "MANY"))
    parser.add_argument("--size", type=int, nargs=2, default=(1600, 1200), metavar=("W", "H"))
    options, cores = parser.parse_args(), default_threads()
    if hasattr(os, "sched_setaffinity"):  # or Ray's own processes would have further cores
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        photos = [root / f"photo{seed}.jpg" for seed in range(8)]
        for seed, path in enumerate(photos):
            grainy_photo(tuple(options.size), seed).save(path, quality=90)
        folders = [folder_of(root, photos, count) for count in options.photos]

        command_seconds(folders[0], cores)  # to warm up
        seconds = [command_seconds(folder, cores) for folder in folders]
        command = speed_and_start_up(options.photos, seconds, cores)

        start = time.perf_counter()
        ray = start_ray(root, cores)
        ray_seconds(ray, folders[0], cores)
        first_job = time.perf_counter() - start
        seconds = [ray_seconds(ray, folder, cores) for folder in folders]
        ray.shutdown()
    cluster = speed_and_start_up(options.photos, seconds, cores)
    cluster["cluster_start_up_seconds"] = round(first_job - seconds[0], 2)
    share = cluster["photos_per_core_second"] / command["photos_per_core_second"]
    print(
        json.dumps({"cores": cores, "command": command, "ray": cluster, "share": round(share, 2)})
    )


if __name__ == "__main__":
    main()
