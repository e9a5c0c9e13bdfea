"""Rows to standard output; progress and failures to standard error."""

import json
import sys
from collections.abc import Iterable
from typing import Any

from semline.core.errors import SemlineError, cause_of
from semline.outputs.batch import FailedPhoto


def print_row(row: dict[str, Any]) -> None:
    try:
        print(json.dumps(row), flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SemlineError(f"standard output: {cause_of(error)}") from error


def report(outcomes: Iterable[dict[str, Any] | SemlineError | None], total: int) -> int:
    """Print each outcome as it comes, and return the exit status."""
    # Rows on a terminal are their own progress, and would tear a bar apart.
    if total > 1 and sys.stderr.isatty() and not sys.stdout.isatty():
        from tqdm import tqdm

        outcomes = tqdm(outcomes, total=total, unit="photo")
    failed = False
    for outcome in outcomes:
        if isinstance(outcome, SemlineError):
            failed = True
            print("\r" * sys.stderr.isatty() + f"semline: {outcome}", file=sys.stderr)
            outcome = outcome.row if isinstance(outcome, FailedPhoto) else None
        if outcome is not None:
            print_row(outcome)
    return int(failed)
