"""The one exception that users are meant to see."""

import re
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

Item = TypeVar("Item")
Output = TypeVar("Output")
# OpenCV, onnxruntime, torch and the image decoders have no type for it, and say so only in words.
_OUT_OF_MEMORY = re.compile(
    r"bad[_ ]alloc|(insufficient|out of) memory|(failed to|can't|cannot) allocate"
    r"|memory allocation|can't start new thread",
    re.IGNORECASE,
)


class SemlineError(Exception):
    """Bad input or a missing prerequisite. The message names the culprit and the cause."""


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise SemlineError(f"{name}: {value!r} is not one of {', '.join(choices)}")


def cause_of(error: BaseException) -> str:
    """An exception's reason in a few words, for a message that already names the file."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


@contextmanager
def memory_for(name: object) -> Iterator[None]:
    """Running out of memory in the block, in whichever library, is an error that names `name`."""
    try:
        yield
    except SemlineError:
        raise
    except Exception as error:
        if isinstance(error, MemoryError) or _OUT_OF_MEMORY.search(cause_of(error)):
            raise SemlineError(f"{name}: not enough memory") from error
        raise


@contextmanager
def exit_on_error() -> Iterator[None]:
    """For entry points: a message and an exit status instead of a traceback."""
    try:
        with memory_for("stopped"):
            yield
    except SemlineError as error:
        sys.exit(f"semline: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


@contextmanager
def needs_extra(extra: str, what: str) -> Iterator[None]:
    """Around imports that the base install lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SemlineError(
            f'{what} needs {error.name}; in the semline folder, run: pip install ".[{extra}]"'
        ) from error


def deferring_missing_extra(extra: str, what: str, load: Callable[[], Any]) -> Any:
    """What `load` imports or, on the base install, a function that says what is missing."""
    try:
        with needs_extra(extra, what):
            return load()
    except SemlineError as error:
        message = str(error)

    def missing(*_: Any, **__: Any) -> NoReturn:
        raise SemlineError(message)

    return missing


def attempt(work: Callable[[Item], Output]) -> Callable[[Item], Output | SemlineError]:
    """Return the error of a bad file instead of raising it, so that the other files go on."""

    def attempted(item: Item) -> Output | SemlineError:
        try:
            return work(item)
        except SemlineError as error:
            return SemlineError(str(error))  # without its traceback, which holds on to pixels
        except OSError as error:
            return SemlineError(f"{error.filename or 'a file'}: {cause_of(error)}")

    return attempted
