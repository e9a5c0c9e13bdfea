"""SEL (Lee, Kim, Lee and Kim, ICCV 2017) in its official layout."""

from pathlib import Path

from semline.core.errors import SemlineError
from semline.datasets.records import Record, parse_line, parse_number
from semline.datasets.rows import read_rows
from semline.geometry.lines import as_lines, scale
from semline.photos.reading import picture_size

IMAGES = "ICCV2017_JTLEE_images"
LABELS = "ICCV2017_JTLEE_gtlines_all"
PRIMARIES = "ICCV2017_JTLEE_gt_pri_lines_for_test"
_LABEL_FRAME = 400  # whatever the image's own size


def splits(root: Path) -> list[str]:
    return [split for split in ("train", "test") if (root / f"{split}_idx_1716.txt").is_file()]


def _parse_label(fields: list[str]) -> list[float] | None:
    if len(fields) != 6:
        raise ValueError(f"expected x1, y1, x2, y2, 400, 400 but found {len(fields)} values")
    is_placeholder = not any(parse_number(field) for field in fields[:4])
    return None if is_placeholder else parse_line(fields[:4])


def _read_image(root: Path, name: str, has_primary: bool) -> Record:
    image = f"{IMAGES}/{name}.jpg"
    width, height = picture_size(root / image)
    rows = read_rows(root / LABELS / f"{name}.txt", _parse_label)
    primary = None
    if has_primary and any(rows):
        path = root / PRIMARIES / f"pri_{name}.txt"
        flags = read_rows(path, lambda fields: parse_number(fields[0]))
        if len(flags) != len(rows):
            raise SemlineError(f"{path}: has {len(flags)} rows for {len(rows)} lines")
        real = [flag for flag, row in zip(flags, rows, strict=True) if row]
        primary = real.index(1) if 1 in real else None
    # Labels are pixel centres, counted from 1.
    lines = (as_lines([row for row in rows if row]) - 0.5) / _LABEL_FRAME
    return Record(image, width, height, scale(lines, width, height), primary)


def read(root: Path, split: str) -> list[Record]:
    numbers = read_rows(root / f"{split}_idx_1716.txt", lambda fields: int(parse_number(fields[0])))
    records = [_read_image(root, f"{number:04d}", split == "test") for number in numbers]
    # An image with only placeholders was never labelled, which is not the same as having no line.
    return [record for record in records if len(record.lines)]
