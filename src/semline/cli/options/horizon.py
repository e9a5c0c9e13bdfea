"""The options of `semline horizon`."""

from pathlib import Path
from typing import Any

from semline.cli.options.common import add_detector_command
from semline.horizon import HORIZON_KINDS


def add_commands(commands: Any) -> None:
    horizon = add_detector_command(
        commands, "horizon", "horizon.horizon", "find each photo's horizon and its angle"
    )
    horizon.add_argument(
        "--kind",
        choices=HORIZON_KINDS,
        help="by default, the visible horizon where there is one, and otherwise the geometric one",
    )
    horizon.add_argument(
        "--draw", type=Path, metavar="DIR", help="save pictures of the horizon and its evidence"
    )
