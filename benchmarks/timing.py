"""What the benchmarks share."""

import os
import statistics
import subprocess
import sys
import time

import timm
import torch

from semline.core.parallel import default_threads

# A child inherits its parent's peak memory, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
rows, start = open(sys.argv[1], "w"), time.perf_counter()
done = subprocess.run(sys.argv[2:], stdout=rows, stderr=subprocess.PIPE, text=True)
if done.returncode:
    sys.exit(done.stderr)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def seconds(work, repeats=5):
    """The median time of a call, after one to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def trunk_seconds():
    torch.set_num_threads(default_threads())
    trunk, image = (
        timm.create_model("resnet50", features_only=True).eval(),
        torch.randn(1, 3, 400, 400),
    )
    with torch.inference_mode():
        return seconds(lambda: trunk(image), 20)


def process(*arguments, rows=None, environment=None):
    """Seconds and peak megabytes of a Python process. Its output goes to the file `rows`."""
    command = [
        sys.executable,
        "-c",
        _MEASURE,
        rows or os.devnull,
        sys.executable,
        *map(str, arguments),
    ]
    return tuple(
        map(float, subprocess.check_output(command, env=os.environ | (environment or {})).split())
    )
