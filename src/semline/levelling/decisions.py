"""What is decided about a photo, as the ledger keeps it and the review page shows it."""

from typing import Any

from semline.detection.detector import Detector
from semline.levelling.crop_table import tabulate_crops
from semline.levelling.jobs import Decision, Settings
from semline.levelling.plan import plan_level
from semline.photos.reading import Picture


def left_alone(reason: str) -> Decision:
    row: dict[str, Any] = {
        "levelled": False,
        "angle": 0,
        "suggested": None,
        "reason": reason,
        "dropped": [],
    }
    return {"row": row, "unsure": False}


def decide(
    picture: Picture, detector: Detector, settings: Settings, angle: float | None
) -> Decision:
    plan = plan_level(
        picture,
        detector,
        crop=settings.crop,
        rule=settings.rule,
        angle=angle,
        upright=settings.upright,
    )
    matrix, columns, rows = plan.warp(picture.width, picture.height)
    is_always_largest = settings.crop == "largest" and not settings.upright
    return {
        "row": plan.to_row() | {"dropped": []},
        "unsure": bool(plan.unsure),
        "size": [picture.width, picture.height],
        "orientation": picture.orientation,
        "line": None if plan.tilt.line is None else plan.tilt.line.round(4).tolist(),
        "warp": [matrix.tolist(), columns, rows],
        "crops": [] if is_always_largest else tabulate_crops(plan),
    }
