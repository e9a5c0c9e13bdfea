"""What several commands share."""

import argparse
from pathlib import Path
from typing import Any


def add_command(commands: Any, name: str, handler: str, summary: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(handler=handler)
    return parser


def add_detector_command(
    commands: Any, name: str, handler: str, summary: str
) -> argparse.ArgumentParser:
    """A command that detects lines in photos."""
    parser = add_command(commands, name, handler, summary)
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="photos or folders; - reads a list of them from standard input",
    )
    parser.add_argument(
        "--model", default="default", help="default, accurate, a run or a model file"
    )
    parser.add_argument("--threshold", type=float, help="0 to 1; higher gives fewer, surer lines")
    parser.add_argument("--threads", type=int, help="how many cores to use")
    return parser
