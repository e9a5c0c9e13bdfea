"""The commands that work on data sets and predictions."""

from argparse import Namespace

from semline.cli.output import print_row, report
from semline.datasets.review import check_data, export_labelme
from semline.metrics import evaluation


def evaluate_lines(options: Namespace) -> int:
    print_row(evaluation.evaluate_lines(options.predictions, options.data, options.split))
    return 0


def evaluate_horizon(options: Namespace) -> int:
    print_row(
        evaluation.evaluate_horizon(
            options.predictions, options.data, options.split, options.images
        )
    )
    return 0


def check(options: Namespace) -> int:
    counts, problems = check_data(options.data, options.draw)
    return report([*problems, counts], total=1)


def to_labelme(options: Namespace) -> int:
    return report(export_labelme(options.predictions, options.out), total=1)
