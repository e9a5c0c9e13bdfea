"""The commands that work on data sets and predictions."""

import sys
from argparse import Namespace
from typing import Any

from semline.cli.output import print_row, report
from semline.labelling.checking import check_data
from semline.labelling.labelme import export_labelme
from semline.reports import comparison, evaluation, sources, sweeps


def _pairing(options: Namespace) -> dict[str, Any]:
    return {key: getattr(options, key) for key in ("data", "split", "unmatched", "by_name")}


def evaluate_lines(options: Namespace) -> int:
    print_row(evaluation.evaluate_lines(options.predictions, **_pairing(options)))
    return 0


def evaluate_horizon(options: Namespace) -> int:
    print_row(
        evaluation.evaluate_horizon(options.predictions, images=options.images, **_pairing(options))
    )
    return 0


def compare(options: Namespace) -> int:
    if options.b is None:
        rows = comparison.compare_arms(options.a, out=options.out, **_pairing(options))
        print(sweeps.sweep_table(sources.locate(options.a) or options.a), file=sys.stderr)
    else:
        rows = [comparison.compare(options.a, options.b, out=options.out, **_pairing(options))]
    for row in rows:
        print_row(row)
        if options.out:
            print(f"Page: {row['page']}", file=sys.stderr)
    for note in {row["note"] for row in rows if row["note"]}:
        print(note, file=sys.stderr)
    return 0


def check(options: Namespace) -> int:
    counts, problems = check_data(options.data, options.draw)
    return report([*problems, counts], total=1)


def to_labelme(options: Namespace) -> int:
    return report(export_labelme(options.predictions, options.out), total=1)
