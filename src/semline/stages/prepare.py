"""Check every image and label, and carve the seeded splits that the data set lacks."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

from semline.base.errors import SemlineError
from semline.base.files import write_text
from semline.datasets.layouts import ALL, check_record, read_splits
from semline.datasets.records import Record, write_records
from semline.datasets.splits import carve
from semline.stages.paths import Run, run_stage


def prepare(run: Run) -> None:
    splits, wanted = read_splits(run.data), run.config.split
    if ALL in splits:
        splits["train"] = splits.pop(ALL)
    for name, share in (("test", wanted.test), ("val", wanted.validation)):
        if name not in splits:
            records = sorted(splits.get("train", []), key=lambda record: record.image)
            splits["train"], splits[name] = carve(records, share, wanted.seed)
    if not all(splits.values()):
        raise SemlineError(f"{run.data}: too few images for training, validation and test splits")

    def digest(record: Record) -> bytes:
        check_record(run.data, record)
        content = (run.data / record.image).read_bytes()
        return hashlib.sha256(content + json.dumps(record.to_row()).encode()).digest()

    with ThreadPoolExecutor() as pool:
        digests = [b"".join(pool.map(digest, splits[name])) for name in sorted(splits)]
    for name, records in splits.items():
        write_records(run.split(name), records)
    write_text(run.data_hash, hashlib.sha256(b"|".join(digests)).hexdigest())


if __name__ == "__main__":
    run_stage(prepare)
