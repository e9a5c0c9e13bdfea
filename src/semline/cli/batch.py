"""Run a command's work on each of the photos that it was given."""

from argparse import Namespace
from collections.abc import Callable, Sequence, Set
from contextlib import closing
from pathlib import Path

from semline.cli.output import report
from semline.core.errors import SemlineError, memory_for
from semline.outputs.batch import Row, write_each
from semline.outputs.folder import skipping
from semline.photos.listing import IMAGE_SUFFIXES, Photo, list_photos


def given_photos(
    options: Namespace, out: Path | None, suffixes: Set[str] = IMAGE_SUFFIXES
) -> list[Photo]:
    if photos := list_photos(options.paths, skipping(out) if out else None, suffixes):
        return photos
    kind = "photos" if suffixes == IMAGE_SUFFIXES else f"{' or '.join(suffixes)} files"
    raise SemlineError(f"{', '.join(map(str, options.paths))}: no {kind} found")


def for_each(
    photos: list[Photo],
    out: Path | None,
    suffixes: Sequence[str],
    work: Callable[[str, str], Row],
    threads: int,
    purpose: str,
) -> int:
    """Print `work(photo's path, stem)` for each photo, and publish its files in `out`.

    The work writes stem + SUFFIX for each of `suffixes`. Without `out` the stem is empty.
    """

    def run(index: int, stem: str) -> Row:
        photos[index].check()
        with memory_for(photos[index].path):
            return work(photos[index].path, stem)

    with closing(write_each(photos, out, purpose, suffixes, run, threads)) as outcomes:
        return report(outcomes, len(photos))
