"""`python src/stage.py STAGE ARGUMENT...` calls the function that does a DVC stage's work.

STAGE is one of a line model's stages below, or MODULE:FUNCTION within semline.
"""

import inspect
import pkgutil
import sys

from semline.core.errors import SemlineError, exit_on_error
from semline.network.allocator import reuse_freed_memory
from semline.training.run import Run

LINE_STAGES = {
    "fetch": "training.fetch:fetch",
    "configure": "training.configure:configure",
    "prepare": "training.lines.prepare:prepare",
    "augment": "training.lines.augment:augment",
    "train": "training.lines.train:train",
    "package": "training.lines.package:package",
    "predict": "training.lines.predict:predict",
    "evaluate": "training.lines.evaluate:evaluate",
    "publish": "reports.publishing:publish_variants",
    "report": "reports.page:report",
}


def run_stage(stage: str = "", *words: str) -> None:
    """Each word becomes what its parameter is annotated as: a `Run`, a `Path`, a number or text."""
    target = LINE_STAGES.get(stage, stage)
    if ":" not in target:
        raise SemlineError(f"a stage is MODULE:FUNCTION, or one of {', '.join(LINE_STAGES)}")
    function = pkgutil.resolve_name(f"semline.{target}")
    signature = inspect.signature(function)
    try:
        given = signature.bind(*words).arguments
    except TypeError as error:
        raise SemlineError(f"{stage}: {error}") from error
    kinds = (signature.parameters[name].annotation for name in given)
    parsers = (Run.of_variant if kind is Run else kind for kind in kinds)
    function(*(parse(word) for parse, word in zip(parsers, words, strict=True)))


if __name__ == "__main__":
    reuse_freed_memory()
    with exit_on_error():
        run_stage(*sys.argv[1:])
