"""Give a run of `semline train` a folder that holds nobody else's work."""

import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from semline.core.errors import SemlineError, cause_of
from semline.training.config.composing import key_of
from semline.training.config.saving import load_config, save_config
from semline.training.config.schema import Config
from semline.training.provenance import digest_of
from semline.training.run import Run

_LONGEST_NAME = 80
_PLACING = re.compile(
    r"name|data\.folder|(hydra|hardware)[./].*|trainer\.(accelerator|devices|num_nodes|strategy)"
)
_LOCK = ".lock"
_HYDRAS = (".hydra", ".submitit", "multirun.yaml", _LOCK)  # may be in a folder before its run is


def folder_name(name: str | None, overrides: Sequence[str]) -> str:
    """Where a run trains is no part of its name, so it can resume on other hardware."""
    words = [word.lstrip("+") for word in overrides if not _PLACING.fullmatch(key_of(word))]
    whole = re.sub(r"[^\w.,=-]+", "_", name or ",".join(words)).strip("._") or "run"
    if len(whole.encode()) <= _LONGEST_NAME:
        return whole
    start = whole.encode()[: _LONGEST_NAME - 7].decode(errors="ignore")
    return f"{start}-{digest_of(whole)[:6]}"


def _is_free(folder: Path, config: Config) -> bool:
    """Whether it is empty, or holds an unfinished run of the same recipe."""
    run = Run(folder, folder)
    if not run.config_file.is_file():
        return not folder.exists() or all(path.name in _HYDRAS for path in folder.iterdir())
    try:
        earlier = load_config(run.config_file)
    except SemlineError:
        return False
    is_same = (earlier.recipe(), earlier.data.folder) == (config.recipe(), config.data.folder)
    has_work = run.training.exists() or any(folder.glob("checkpoints/*/*.ckpt"))
    return not run.metrics.exists() and (is_same or not has_work)


def _candidates(parent: Path, name: str) -> Iterator[Path]:
    for copy in itertools.count(1):
        folder = parent / (f"{name}-{copy}" if copy > 1 else name)
        if not (
            parent.resolve() == Path("runs").resolve() and Path("results", folder.name).exists()
        ):
            yield folder  # which is no DVC variant's


@contextmanager
def claim(config: Config, folder: Path, is_exact: bool) -> Iterator[Path]:
    """`folder` itself, or the first free one of NAME, NAME-2... in it, with the config saved."""
    name = folder_name(config.name, config.overrides)
    for candidate in [folder] if is_exact else _candidates(folder, name):
        lock = FileLock(candidate / _LOCK, blocking=False)
        try:
            if candidate.is_file() or not _is_free(candidate, config):
                continue
            lock.acquire()
        except Timeout:  # another run is at work in it
            continue
        except OSError as error:
            raise SemlineError(f"{candidate}: {cause_of(error)}") from error
        try:
            config.name = (config.name or name) if is_exact else candidate.name
            save_config(Run(candidate, candidate).config_file, config)
            yield candidate
        finally:
            lock.release()
        return
    raise SemlineError(f"{folder}: holds another run or other files; choose another folder")
