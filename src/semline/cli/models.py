"""The commands that make models. They need the `train` extra."""

from argparse import Namespace

import semline
from semline.core.errors import needs_extra
from semline.network.allocator import reuse_freed_memory


def train(options: Namespace) -> int:
    with needs_extra("train", "training"):
        from semline.stages.application import main

    reuse_freed_memory()
    main(options.words)
    return 0


def export(options: Namespace) -> int:
    semline.export(options.run, options.out, int8=options.int8)
    return 0
