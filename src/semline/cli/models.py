"""The commands that make models. They need the `train` extra."""

import sys
from argparse import Namespace

import semline
from semline.core.errors import SemlineError, needs_extra
from semline.network.allocator import reuse_freed_memory

_SHOWN = {"auc_f": "AUC_F", "hiou": "HIoU", "ea_f": "EA F", "ea_f95": "EA F95"}


def train(options: Namespace) -> int:
    with needs_extra("train", "training"):
        from semline.stages.application import main

    reuse_freed_memory()
    main(options.words)
    return 0


def _int8_cost_in_words(options: Namespace) -> str:
    try:
        cost = semline.int8_cost(options.run, options.out)
    except SemlineError as error:
        return f"{options.out} is written, but its accuracy was not measured: {error}"
    changes = ", ".join(
        f"{label} {cost['fp32'][name]:.1f} to {cost['int8'][name]:.1f}"
        for name, label in _SHOWN.items()
    )
    return f"From fp32 to int8, on {cost['images']} validation images: {changes}."


def export(options: Namespace) -> int:
    semline.export(options.run, options.out, int8=options.int8)
    if options.int8:
        print(_int8_cost_in_words(options), file=sys.stderr)
    return 0
