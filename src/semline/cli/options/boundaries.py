"""The options of the commands for boundaries between regions."""

from pathlib import Path
from typing import Any

from semline.boundaries.settings import METHODS
from semline.cli.options.common import add_command


def add_commands(commands: Any) -> None:
    find = add_command(
        commands, "boundaries", "boundaries.find", "map the boundaries between things"
    )
    find.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="photos or folders")
    find.add_argument("--out", type=Path, metavar="DIR", required=True)
    find.add_argument("--method", choices=METHODS, help="eq1 and eq2 are the paper's")
    find.add_argument(
        "--explain", action="store_true", help="say why boundaries are strong or weak"
    )
    find.add_argument("--threads", type=int, help="how many cores to use")
    regions = add_command(commands, "regions", "regions.find", "cut photos into named regions")
    regions.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="photos or folders")
    regions.add_argument("--out", type=Path, metavar="DIR", required=True)
    regions.add_argument("--draw", action="store_true", help="also save each photo with its names")
    regions.add_argument("--threads", type=int, help="how many cores to use")
    priors = add_command(
        commands, "priors", "boundaries.priors", "show the priors for one or two concepts"
    )
    priors.add_argument("first", metavar="CONCEPT", help="such as sky, plant.n.02 or vehicle")
    priors.add_argument("second", metavar="CONCEPT", nargs="?")
    for parser in (find, priors):
        parser.add_argument("--model", default="default", help="default or a boundary model's file")
    fit = add_command(
        commands, "fit-boundaries", "boundaries.fit", "fit a boundary model on named regions"
    )
    fit.add_argument("data", type=Path, metavar="DIR", help="photos with LabelMe polygons")
    fit.add_argument("--out", type=Path, metavar="FILE", required=True, help="ends in .npz")
    fit.add_argument("--wordnet", type=Path, metavar="DIR", help="WordNet 3.0's database files")


def add_region_scoring(tasks: Any) -> None:
    """`semline evaluate regions`."""
    parser = add_command(tasks, "regions", "regions.evaluate", "right and wrong names on MSRC")
    parser.add_argument("predictions", type=Path, help="the rows of semline regions")
    parser.add_argument("--data", type=Path, metavar="DIR", required=True)
    parser.add_argument("--split", default="test", help="test, val or all")
