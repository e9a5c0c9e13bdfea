"""The command line. It imports a command's code only to run it, so that help appears at once."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from semline import __version__
from semline.errors import exit_on_error


def _command(commands: Any, name: str, handler: str, summary: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(handler=handler)
    return parser


def _add_photo_commands(commands: Any) -> None:
    def photo_command(name: str, summary: str) -> argparse.ArgumentParser:
        parser = _command(commands, name, f"photos.{name}", summary)
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="photos or folders")
        parser.add_argument(
            "--model", default="default", help="default, accurate, a run or a model file"
        )
        parser.add_argument(
            "--threshold", type=float, help="0 to 1; higher gives fewer, surer lines"
        )
        parser.add_argument("--threads", type=int, help="how many cores to use")
        if name in ("detect", "horizon"):
            parser.add_argument(
                "--draw", type=Path, metavar="DIR", help="save pictures of the lines"
            )
        else:
            parser.add_argument("--out", type=Path, metavar="DIR", required=True)
        return parser

    detect = photo_command("detect", "find the lines that organise each photo")
    detect.add_argument("--primary", action="store_true", help="only the most important line")
    detect.add_argument(
        "--edges",
        choices=("canny", "boundaries"),
        default="canny",
        help="the edge map by which an SLNet model chooses among duplicates",
    )
    photo_command("horizon", "find each photo's visible horizon and its angle")
    level = photo_command("level", "straighten tilted photos, and copy the others")
    level.add_argument("--crop", choices=("largest", "golden"), default="largest")
    level.add_argument(
        "--rule",
        choices=("careful", "primary"),
        default="careful",
        help="primary turns every photo by its primary line, as the paper does",
    )
    level.add_argument("--dry-run", action="store_true", help="decide and show, but write no photo")
    own = level.add_mutually_exclusive_group()
    own.add_argument(
        "--angle", type=float, help="the tilt to remove; positive if it rises to the right"
    )
    own.add_argument(
        "--angles", type=Path, metavar="CSV", help="tilts, in the columns image and angle"
    )
    simplify = photo_command("simplify", "reduce each photo to a few polygons")
    simplify.add_argument(
        "--keep-objects", action="store_true", help="keep people, boats and the like"
    )
    decode = _command(commands, "decode", "photos.decode", "turn .sls files back into PNG and SVG")
    decode.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=".sls files or folders")
    decode.add_argument("--out", type=Path, metavar="DIR", required=True)


def _add_boundary_commands(commands: Any) -> None:
    find = _command(commands, "boundaries", "boundaries.find", "map the boundaries between things")
    find.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="photos or folders")
    find.add_argument("--out", type=Path, metavar="DIR", required=True)
    find.add_argument(
        "--method", choices=("learnt", "eq1", "eq2", "contrast"), help="eq1 and eq2 are the paper's"
    )
    find.add_argument(
        "--explain", action="store_true", help="say why boundaries are strong or weak"
    )
    find.add_argument("--threads", type=int, help="how many cores to use")
    priors = _command(
        commands, "priors", "boundaries.priors", "show the priors for one or two concepts"
    )
    priors.add_argument("first", metavar="CONCEPT", help="such as sky, plant.n.02 or vehicle")
    priors.add_argument("second", metavar="CONCEPT", nargs="?")
    for parser in (find, priors):
        parser.add_argument("--model", default="default", help="default or a boundary model's file")
    fit = _command(
        commands, "fit-boundaries", "boundaries.fit", "fit a boundary model on named regions"
    )
    fit.add_argument("data", type=Path, metavar="DIR", help="photos with LabelMe polygons")
    fit.add_argument("--out", type=Path, metavar="FILE", required=True, help="ends in .npz")
    fit.add_argument("--wordnet", type=Path, metavar="DIR", help="WordNet 3.0's database files")


def _add_data_commands(commands: Any) -> None:
    evaluate = commands.add_parser("evaluate", help="score predictions against a data set")
    tasks = evaluate.add_subparsers(required=True, metavar="TASK")
    for task, summary in (
        ("lines", "AUC, HIoU and EA, with intervals"),
        ("horizon", "horizon AUC"),
    ):
        parser = _command(tasks, task, f"data.evaluate_{task}", summary)
        parser.add_argument("predictions", type=Path, help="a JSON Lines file")
        parser.add_argument("--data", type=Path, metavar="DIR", required=True)
        parser.add_argument("--split", default="test")
        if task == "horizon":
            parser.add_argument(
                "--images", default="*", help="score only names that match, as 'b*'"
            )
    maps = _command(tasks, "boundaries", "boundaries.evaluate", "the Berkeley ODS, OIS and AP")
    maps.add_argument("maps", type=Path, metavar="MAPS", help="a folder of STEM.png")
    maps.add_argument("--data", type=Path, metavar="DIR", required=True)
    maps.add_argument("--split", default="test")
    maps.add_argument("--thresholds", type=int, default=99, metavar="N")
    check = _command(commands, "check", "data.check", "check a data set's images and labels")
    check.add_argument("data", type=Path, metavar="DIR")
    check.add_argument("--draw", type=Path, metavar="DIR", help="save pictures of the labels")
    labelme = _command(commands, "to-labelme", "data.to_labelme", "copy predictions for correcting")
    labelme.add_argument("predictions", type=Path, help="the rows of semline detect")
    labelme.add_argument("--out", type=Path, metavar="DIR", required=True)


def _add_model_commands(commands: Any) -> None:
    train = _command(commands, "train", "models.train", "train, track and score a model")
    train.add_argument("overrides", nargs="*", metavar="OVERRIDE", help="such as backbone=resnet18")
    train.add_argument("-m", "--multirun", action="store_true", help="sweep: backbone=a,b")
    train.add_argument("--data", type=Path, metavar="DIR", help="your own data set")
    train.add_argument("--name", help="the run's folder in runs/")
    export = _command(commands, "export", "models.export", "turn a trained run into an ONNX model")
    export.add_argument("run", help="a run's folder, or its weights")
    export.add_argument("--out", type=Path, metavar="FILE", required=True)
    export.add_argument(
        "--int8", action="store_true", help="smaller and faster, and nearly the same"
    )


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "semline", description="Find the lines that organise a photograph."
    )
    parser.add_argument("--version", action="version", version=f"semline {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_photo_commands(commands)
    _add_boundary_commands(commands)
    _add_data_commands(commands)
    _add_model_commands(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    parser = build_parser()
    options, rest = parser.parse_known_args(arguments)
    # argparse stops collecting a list at the first option, but people put options anywhere.
    collected = getattr(options, "overrides", getattr(options, "paths", None))
    if rest and (collected is None or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest and collected is not None:
        collected += rest if hasattr(options, "overrides") else map(Path, rest)
    module, function = options.handler.split(".")
    with exit_on_error():
        try:
            return int(getattr(importlib.import_module(f"semline.cli.{module}"), function)(options))
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
