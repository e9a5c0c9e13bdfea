"""The command line. It imports a command's code only to run it, so that help appears at once."""

import argparse
import importlib
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from semline import __version__
from semline.cli.options import boundaries, data, horizon, models, photos
from semline.core.errors import SemlineError, exit_on_error

_STANDARD_INPUT = "-"


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "semline", description="Find the lines that organise a photograph."
    )
    parser.add_argument("--version", action="version", version=f"semline {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for family in (photos, horizon, boundaries, data, models):
        family.add_commands(commands)
    return parser


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    if arguments and arguments[0] == "train":  # Hydra reads the rest, and has its own help
        return argparse.Namespace(handler="models.train", words=arguments[1:])
    parser = build_parser()
    options, rest = parser.parse_known_args(arguments)
    # argparse stops collecting a list at the first option, but people put options anywhere.
    has_option = any(word.startswith("-") and word != _STANDARD_INPUT for word in rest)
    if rest and (has_option or not hasattr(options, "paths")):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        options.paths += map(Path, rest)
    return options


def _with_standard_input(paths: list[Path]) -> list[Path]:
    """In place of `-`, the paths that standard input lists, as `find` prints them."""
    if Path(_STANDARD_INPUT) not in paths:
        return paths
    names = re.split(rb"[\r\n\0]", sys.stdin.buffer.read())
    listed = [Path(os.fsdecode(name)) for name in names if name]
    place = paths.index(Path(_STANDARD_INPUT))
    if not (paths := paths[:place] + listed + paths[place + 1 :]):
        raise SemlineError("standard input: lists no paths")
    return paths


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    module, function = options.handler.split(".")
    if hasattr(options, "threads"):  # each core has a photo, and numpy's own threads only spin
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if getattr(options, "model", "default") not in ("default", "accurate"):  # it may need torch
        from semline.network.allocator import reuse_freed_memory

        reuse_freed_memory()
    with exit_on_error():
        if hasattr(options, "paths"):
            options.paths = _with_standard_input(options.paths)
        try:
            return int(getattr(importlib.import_module(f"semline.cli.{module}"), function)(options))
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
