"""The options of the commands that work on data sets and predictions."""

import argparse
from pathlib import Path
from typing import Any

from semline.cli.options.boundaries import add_region_scoring
from semline.cli.options.common import add_command

_SCORED = "a JSON Lines file, a folder of Deep Hough's .npy files, a run, or any model"


def _add_pairing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--split", default="test")
    parser.add_argument(
        "--unmatched",
        choices=("stop", "skip", "miss"),
        default="stop",
        help="what to do about labelled images without a prediction; by default, stop",
    )
    parser.add_argument(
        "--by-name", action="store_true", help="pair equal file names in different folders"
    )


def add_commands(commands: Any) -> None:
    evaluate = commands.add_parser(
        "evaluate", help="score predictions or a model against a data set"
    )
    tasks = evaluate.add_subparsers(required=True, metavar="TASK")
    for task, summary in (
        ("lines", "AUC, HIoU and EA, with intervals"),
        ("horizon", "horizon AUC"),
    ):
        parser = add_command(tasks, task, f"data.evaluate_{task}", summary)
        parser.add_argument("predictions", help=_SCORED)
        parser.add_argument("--data", type=Path, metavar="DIR", required=True)
        _add_pairing(parser)
        if task == "horizon":
            parser.add_argument(
                "--images", default="*", help="score only names that match, as 'b*'"
            )
    maps = add_command(tasks, "boundaries", "boundaries.evaluate", "the Berkeley ODS, OIS and AP")
    maps.add_argument("maps", type=Path, metavar="MAPS", help="a folder of STEM.png")
    maps.add_argument("--data", type=Path, metavar="DIR", required=True)
    maps.add_argument("--split", default="test")
    maps.add_argument("--thresholds", type=int, default=99, metavar="N")
    add_region_scoring(tasks)
    compare = add_command(
        commands, "compare", "data.compare", "compare two models, or a sweep's arms"
    )
    compare.add_argument("a", metavar="A", help=f"{_SCORED}; for seeds, a folder of runs or a,b,c")
    compare.add_argument("b", metavar="B", nargs="?", help="the same; leave it out if A is a sweep")
    compare.add_argument("--data", type=Path, metavar="DIR", help="by default, that of the runs")
    _add_pairing(compare)
    compare.add_argument(
        "--out", type=Path, metavar="DIR", help="for each image's scores, and a page of pictures"
    )
    check = add_command(commands, "check", "data.check", "check a data set's images and labels")
    check.add_argument("data", type=Path, metavar="DIR")
    check.add_argument("--draw", type=Path, metavar="DIR", help="save pictures of the labels")
    labelme = add_command(
        commands, "to-labelme", "data.to_labelme", "copy predictions for correcting"
    )
    labelme.add_argument("predictions", type=Path, help="the rows of semline detect")
    labelme.add_argument("--out", type=Path, metavar="DIR", required=True)
