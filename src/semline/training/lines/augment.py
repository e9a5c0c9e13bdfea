"""Draw SLNet's seeded pool of positive and negative lines for each training image."""

import numpy as np

from semline.core.files import replacing, write_bytes
from semline.datasets.records import read_records
from semline.training.lines.line_pool import make_pool, visible_lines
from semline.training.run import Run


def augment(run: Run) -> None:
    if (sampling := run.line_config.sampling) is None:  # GridNet scores every line of its grid
        return write_bytes(run.line_pools, b"")
    records, rng = read_records(run.split("train")), np.random.default_rng(run.config.seed)
    with replacing(run.line_pools) as scratch:
        shape = (len(records), 3, sampling.pool_size, 8)
        pools = np.lib.format.open_memmap(scratch, "w+", np.float32, shape)
        for index, record in enumerate(records):
            pools[index] = make_pool(visible_lines(record), sampling, rng)
        del pools  # closes the file
