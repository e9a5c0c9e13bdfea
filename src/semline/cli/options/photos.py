"""The options of the commands that work on photos."""

from argparse import BooleanOptionalAction
from pathlib import Path
from typing import Any

from semline.cli.options.common import add_command, add_detector_command
from semline.levelling.options import CROPS, RULES


def add_commands(commands: Any) -> None:
    detect = add_detector_command(
        commands, "detect", "photos.detect", "find the lines that organise each photo"
    )
    detect.add_argument("--draw", type=Path, metavar="DIR", help="save pictures of the lines")
    detect.add_argument("--primary", action="store_true", help="only the most important line")
    detect.add_argument(
        "--snap",
        action=BooleanOptionalAction,
        help="move lines onto the straight edges under them, as the accurate model does",
    )
    detect.add_argument(
        "--edges",
        choices=("canny", "boundaries"),
        default="canny",
        help="the edge map by which an SLNet model chooses among duplicates",
    )
    level = add_detector_command(
        commands, "level", "level.level", "straighten tilted photos, and copy the others"
    )
    level.add_argument("--out", type=Path, metavar="DIR", required=True)
    level.add_argument("--crop", choices=CROPS, default="largest")
    level.add_argument(
        "--rule",
        choices=RULES,
        default="careful",
        help="primary turns every photo by its primary line, as the paper does",
    )
    level.add_argument("--dry-run", action="store_true", help="decide and show, but write no photo")
    level.add_argument(
        "--upright", action="store_true", help="also make converging verticals parallel"
    )
    level.add_argument("--only-changed", action="store_true", help="write just the turned photos")
    level.add_argument(
        "--forget-angles", action="store_true", help="drop the angles that you gave in earlier runs"
    )
    angles = level.add_mutually_exclusive_group()
    angles.add_argument(
        "--angle", type=float, help="the tilt to remove; positive if it rises to the right"
    )
    angles.add_argument(
        "--angles", type=Path, metavar="CSV", help="tilts, in the columns image and angle"
    )
    simplify = add_detector_command(
        commands, "simplify", "photos.simplify", "reduce each photo to a few polygons"
    )
    simplify.add_argument("--out", type=Path, metavar="DIR", required=True)
    simplify.add_argument(
        "--keep-objects", action="store_true", help="keep people, boats and the like"
    )
    decode = add_command(
        commands, "decode", "photos.decode", "turn .sls files back into PNG and SVG"
    )
    decode.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=".sls files or folders")
    decode.add_argument("--out", type=Path, metavar="DIR", required=True)
