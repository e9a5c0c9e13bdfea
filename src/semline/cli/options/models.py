"""The options of the commands that make models."""

from pathlib import Path
from typing import Any

from semline.cli.options.common import add_command


def add_commands(commands: Any) -> None:
    add_command(commands, "train", "models.train", "train, track and score a model")
    export = add_command(
        commands, "export", "models.export", "turn a trained run into an ONNX model"
    )
    export.add_argument("run", help="a run's folder, or its weights")
    export.add_argument("--out", type=Path, metavar="FILE", required=True)
    export.add_argument(
        "--int8", action="store_true", help="smaller and faster; prints what it costs in accuracy"
    )
