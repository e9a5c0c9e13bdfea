"""`semline level`. A rerun over finished photos loads no model and no image library."""

import sys
from argparse import Namespace
from collections import Counter
from contextlib import closing

import semline
from semline.cli.output import report
from semline.core.errors import SemlineError
from semline.core.model_files import locate_model
from semline.core.parallel import thread_count
from semline.levelling.angle_table import read_angles
from semline.levelling.folder import LevelRun
from semline.levelling.jobs import Model, Settings

_KINDS_SHOWN = 5


def _summary(run: LevelRun) -> str:
    counts = ", ".join(f"{count} {state}" for state, count in run.counts.items())
    kinds = Counter(photo.suffix.lower() or "without extension" for photo in run.passed_over)
    listed = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common(_KINDS_SHOWN))
    files = "1 other file" if len(run.passed_over) == 1 else f"{len(run.passed_over)} other files"
    return f"{counts}; {files} passed over" + (f" ({listed})" if kinds else "")


def level(options: Namespace) -> int:
    model = Model(
        locate_model(options.model),
        options.threshold,
        thread_count(options.threads),
        lambda: semline.Detector(
            options.model, threshold=options.threshold, threads=options.threads
        ),
    )
    settings = Settings(
        options.crop, options.rule, options.upright, options.only_changed, options.dry_run
    )
    angles = read_angles(options.angles) if options.angles else options.angle
    run = LevelRun(options.paths, options.out, model, settings, angles, options.forget_angles)
    with closing(run.outcomes()) as outcomes:
        status = report(outcomes, len(run.families))
    if not run.families:
        raise SemlineError(f"{', '.join(map(str, options.paths))}: no photos found")
    print(f"Review page: {run.page}\n{_summary(run)}", file=sys.stderr)
    return status
