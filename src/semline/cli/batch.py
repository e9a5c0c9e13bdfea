"""Run a command's work on each of the photos that it was given."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from semline.base.errors import SemlineError, attempt
from semline.base.parallel import ordered_map
from semline.cli.output import report
from semline.images.listing import Photo, list_photos
from semline.images.outputs import assign_outputs


def given_photos(options: Namespace, out: Path | None) -> list[Photo]:
    if photos := list_photos(options.paths, skip=out):
        return photos
    raise SemlineError(f"{', '.join(map(str, options.paths))}: no photos found")


def for_each(
    photos: list[Photo],
    out: Path | None,
    suffixes: Sequence[str],
    work: Callable[[str, str], dict[str, Any]],
    threads: int,
    purpose: str,
) -> int:
    """Print `work(photo's path, output's stem)` for each photo. Without `out` the stem is empty."""
    stems = assign_outputs(out, photos, purpose, lambda _: suffixes) if out else [""] * len(photos)

    def run(index: int) -> dict[str, Any]:
        return work(photos[index].path, stems[index])

    return report(ordered_map(attempt(run), range(len(photos)), threads), len(photos))
