"""Draw the seeded pool of positive and negative lines for each training image."""

import numpy as np

from semline.base.files import replacing
from semline.datasets.records import read_records
from semline.geometry.lines import crosses_frame, to_frame
from semline.stages.paths import Run, run_stage
from semline.training.line_pool import make_pool


def augment(run: Run) -> None:
    records, sampling = read_records(run.split("train")), run.config.sampling
    rng = np.random.default_rng(run.config.seed)
    with replacing(run.line_pools) as scratch:
        shape = (len(records), 3, sampling.pool_size, 8)
        pools = np.lib.format.open_memmap(scratch, "w+", np.float32, shape)
        for index, record in enumerate(records):
            visible = record.unit_lines[crosses_frame(record.unit_lines)]  # a horizon may not be
            pools[index] = make_pool(to_frame(visible), sampling, rng)
        del pools  # closes the file


if __name__ == "__main__":
    run_stage(augment)
