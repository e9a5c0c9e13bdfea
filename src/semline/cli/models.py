"""The commands that make models. They need the `train` extra."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout

import semline
from semline.base.errors import SemlineError, needs_extra
from semline.cli.output import print_row


def train(options: Namespace) -> int:
    with needs_extra("train", "training"):
        from semline.training.config import compose_config, expand_sweep

    sweep = expand_sweep(options.overrides) if options.multirun else [options.overrides]
    if options.name and len(sweep) > 1:
        raise SemlineError("--name names one run; a sweep names its runs after their overrides")
    for overrides in sweep:  # so that a mistake in the last run stops the first
        compose_config(overrides)
    for overrides in sweep:
        with redirect_stdout(sys.stderr):  # Lightning's progress bar
            row = semline.train(overrides, data=options.data, name=options.name)
        print_row(row)
    return 0


def export(options: Namespace) -> int:
    semline.export(options.run, options.out, int8=options.int8)
    return 0
