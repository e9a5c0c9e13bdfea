"""Make files for each of many photos, and publish them in the photos' order."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from semline.core.errors import SemlineError, attempt
from semline.core.parallel import ordered_map
from semline.outputs.folder import OutputFolder
from semline.outputs.sources import SourcePhoto, identify
from semline.photos.listing import Photo

Row = dict[str, Any]


class FailedPhoto(SemlineError):
    """A failure that has a row too."""

    def __init__(self, message: str, row: Row | None = None) -> None:
        super().__init__(message)
        self.row = row


def write_each(
    photos: Sequence[Photo],
    out: Path | None,
    purpose: str,
    suffixes: Sequence[str],
    work: Callable[[int, str], Row],
    threads: int,
) -> Generator[Row | SemlineError, None, None]:
    """`work(the photo's index, stem)` writes stem + SUFFIX for each suffix, and returns a row.

    The stem is a scratch path, so no work can overwrite anything. Where the row names such a
    file, it is given the file's final path. Without `out` the stem is empty.
    """
    if out is None:
        yield from ordered_map(attempt(lambda index: work(index, "")), range(len(photos)), threads)
        return

    def make(job: tuple[int, SourcePhoto | SemlineError, Path]) -> tuple[SourcePhoto, Path, Row]:
        index, source, scratch = job
        if isinstance(source, SemlineError):
            raise source
        with folder.writing(source, scratch):
            return source, scratch, work(index, str(scratch))

    def publish(made: tuple[SourcePhoto, Path, Row]) -> Row:
        source, scratch, row = made
        files = {suffix: Path(f"{scratch}{suffix}") for suffix in suffixes}
        files = {suffix: path for suffix, path in files.items() if path.exists()}
        old, new = str(scratch), str(folder.publish(source, files))
        return {
            key: new + value.removeprefix(old) if str(value).startswith(old) else value
            for key, value in row.items()
        }

    with OutputFolder(out, purpose, photos) as folder:
        sources = enumerate(identify(folder.ledger, photos))
        jobs = ((index, source, folder.scratch()) for index, source in sources)
        with closing(ordered_map(attempt(make), jobs, threads)) as results:
            for made in results:
                yield made if isinstance(made, SemlineError) else attempt(publish)(made)
