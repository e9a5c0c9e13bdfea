"""What the benchmarks share."""

import statistics
import subprocess
import sys
import time

# A child inherits its parent's peak memory, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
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


def process(*arguments):
    """Seconds and peak megabytes of a Python process."""
    command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    return tuple(map(float, subprocess.check_output(command).split()))
