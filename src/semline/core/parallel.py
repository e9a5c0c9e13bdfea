"""Work on several photos at once, lazily and in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from semline.core.errors import SemlineError

Item = TypeVar("Item")
Output = TypeVar("Output")
_MOST_THREADS = 8  # by default: each holds a decoded photo


def default_threads() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_THREADS)


def thread_count(wanted: int | None) -> int:
    if wanted is not None and wanted < 1:
        raise SemlineError(f"threads: {wanted} is not a positive number")
    return wanted or default_threads()


def _submitted(
    pool: ThreadPoolExecutor, work: Callable[[Item], Output], items: Iterable[Item]
) -> Iterator[Future[Output]]:
    """If `items` fails, its error waits its turn behind the results that came before."""
    try:
        for item in items:
            yield pool.submit(work, item)
    except Exception as error:
        failed: Future[Output] = Future()
        failed.set_exception(error)
        yield failed


def ordered_map(
    work: Callable[[Item], Output], items: Iterable[Item], threads: int
) -> Generator[Output, None, None]:
    """Like `Executor.map`, but it reads only a few items ahead, so memory stays flat."""
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Output]] = deque()
    try:
        for future in _submitted(pool, work, items):
            pending.append(future)
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
