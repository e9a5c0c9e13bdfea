"""Check every image and label, and hold_out the seeded splits that the data set lacks."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

from semline.core.errors import SemlineError
from semline.core.files import write_text
from semline.datasets.layouts import check_record, complete_splits, own_splits
from semline.datasets.records import Record, write_records
from semline.training.run import Run

_SHARES = {"test": "split.test", "val": "split.validation"}


def prepare(run: Run) -> None:
    for name in own_splits(run.data):
        if name in _SHARES and any(f"{_SHARES[name]}=" in word for word in run.config.overrides):
            raise SemlineError(f"{_SHARES[name]}: has no effect, as {run.data} brings that split")
    splits = complete_splits(run.data, **run.config.split.model_dump())

    def digest(record: Record) -> bytes:
        check_record(run.data, record)
        content = (run.data / record.image).read_bytes()
        return hashlib.sha256(content + json.dumps(record.to_row()).encode()).digest()

    with ThreadPoolExecutor() as pool:
        digests = [b"".join(pool.map(digest, splits[name])) for name in sorted(splits)]
    for name, records in splits.items():
        write_records(run.split(name), records)
    write_text(run.data_hash, hashlib.sha256(b"|".join(digests)).hexdigest())
