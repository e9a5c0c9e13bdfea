"""What a user may ask of levelling. It imports nothing slow, as the command's help reads it."""

from semline.core.errors import SemlineError, check_choice

CROPS = ("largest", "golden")
RULES = ("careful", "primary")
MOST_TURN = 45  # degrees


def check_crop_and_rule(crop: str, rule: str) -> None:
    check_choice("crop", crop, CROPS)
    check_choice("rule", rule, RULES)


def checked_angle(angle: float | None) -> float | None:
    if angle is not None and not abs(angle) <= MOST_TURN:
        raise SemlineError(f"angle: {angle} is not between -{MOST_TURN} and {MOST_TURN} degrees")
    return None if angle is None else float(angle)
