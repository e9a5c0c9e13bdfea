"""Decide whether to turn a photo. Hillsides and roofs are lines too, and must not count."""

from dataclasses import dataclass

import numpy as np

from semline.core.arrays import Array
from semline.geometry.lines import crosses_frame, scale
from semline.horizon.gravity import Gravity, Placement
from semline.levelling.options import MOST_TURN

_NEGLIGIBLE, _STEEPEST = 0.45, 16.0  # degrees: not worth encoding anew; surely meant
_MOST_UNCERTAINTY, _SLIGHT, _ASKEW = 2.5, 2.0, 10.0  # degrees
_FOUND, _ANY_HORIZON = 0.7, 0.05  # confidences
_SOME_SUPPORT, _SOME_LEAD, _CLEAR_SUPPORT, _CLEAR_SHARE = 10, 1.15, 30, 0.55  # of a `Zenith`
_DOUBTFUL_TO_CLEAR_HORIZON, _DOUBTFUL_TO_CLEAR_VERTICALS = (0.1, 0.35), (0.75, 1)
_PROBABILITIES_NEEDED = (0.97, 0.8)  # from doubtful to clear
_NEEDED_IF_SLIGHT = 0.45  # everyone sees a horizon's slight tilt, and a wrong turn does little harm
_WORTH_A_LOOK, _SURE = 0.5, 0.85  # probabilities of helping
_NOTICEABLE = 1.0  # degrees
_CUES = {
    "verticals": "the verticals lean",
    "line": "the horizon is tilted",
    "edge": "the horizon is tilted",
    "texture": "the scene's texture is tilted",
}


@dataclass(frozen=True)
class Tilt:
    angle: float  # the tilt to remove, or 0 to leave the photo unturned
    reason: str
    suggested: float | None = None  # the best estimate, applied or not
    unsure: bool = False
    line: Array | None = None  # the horizon in the unit square, if it is in the frame
    is_visible: bool = False  # whether that line can be seen


def _is_slanting_close_up(gravity: Gravity, horizon: Placement) -> bool:
    """A made thing seen at a slant, with no scene around it, has cues that all err together."""
    edges = [c.edge.angle for c in gravity.evidence.candidates if c.edge.is_crisp]
    is_askew = any(abs(angle - gravity.posterior.roll) > _ASKEW for angle in edges)
    is_street = gravity.zenith is not None and gravity.zenith.support > 2 * _CLEAR_SUPPORT
    return is_askew and not is_street and horizon.confidence < _FOUND


def _verticals_deny(gravity: Gravity) -> bool:
    """Whether they stand upright under a line that slopes."""
    return any(
        zenith.support > _SOME_SUPPORT
        and zenith.lead > _SOME_LEAD
        and abs(zenith.roll - gravity.posterior.roll) > max(_SLIGHT, abs(zenith.roll))
        for zenith in gravity.evidence.zeniths[:1]
    )


def _probability_needed(gravity: Gravity) -> float:
    """The probability of helping that a turn needs.

    Fusion takes the cues for independent. They are least so in a photo with neither a horizon nor
    clear verticals, where one bank or one branch sways them all.
    """
    visible = max((placement.confidence for placement in gravity.visible), default=0)
    if abs(gravity.posterior.roll) < _SLIGHT and visible > _ANY_HORIZON:
        return _NEEDED_IF_SLIGHT
    clarity = 0.0
    if zenith := gravity.zenith:
        clarity = min(zenith.support / _CLEAR_SUPPORT, zenith.share / _CLEAR_SHARE)
    by_horizon = np.interp(visible, _DOUBTFUL_TO_CLEAR_HORIZON, _PROBABILITIES_NEEDED)
    by_verticals = np.interp(clarity, _DOUBTFUL_TO_CLEAR_VERTICALS, _PROBABILITIES_NEEDED)
    return float(min(by_horizon, by_verticals))


def _decide(gravity: Gravity, horizon: Placement, roll: float) -> tuple[bool, str]:
    posterior = gravity.posterior
    if posterior.uncertainty > _MOST_UNCERTAINTY or _is_slanting_close_up(gravity, horizon):
        return False, "nothing shows clearly which way is down"
    if abs(roll) < _NEGLIGIBLE:
        return False, "already level"
    if abs(roll) > _STEEPEST:
        return False, f"a tilt of {roll:.0f} degrees is taken to be meant"
    if _verticals_deny(gravity) or posterior.probability_of_helping < _probability_needed(gravity):
        return False, f"what leans by {roll:.1f} degrees may be a real slope"
    return True, _CUES[posterior.cue]


def careful_tilt(gravity: Gravity) -> Tilt:
    horizon = gravity.horizon()
    if horizon is None:
        return Tilt(0, "no line found")
    roll = round(gravity.posterior.roll, 2) + 0.0  # never -0.0
    turn, reason = _decide(gravity, horizon, roll)
    probability = gravity.posterior.probability_of_helping
    is_borderline = probability < _SURE if turn else probability > _WORTH_A_LOOK
    return Tilt(
        angle=roll if turn else 0,
        reason=reason,
        suggested=roll if abs(roll) <= MOST_TURN else None,
        unsure=is_borderline and abs(roll) > _NOTICEABLE,
        line=horizon.ends if crosses_frame(horizon.ends) else None,
        is_visible=horizon.kind == "visible",
    )


def primary_tilt(gravity: Gravity) -> Tilt:
    """The paper's rule: turn by the primary line, whatever it is."""
    result, suggested = gravity.evidence.result, careful_tilt(gravity).suggested
    if result.primary is None:
        return Tilt(0, "no line found", suggested)
    line = scale(result.primary.ends, 1 / result.width, 1 / result.height)
    angle = round(result.primary.angle, 2)
    return Tilt(angle, "the primary line", suggested, line=line, is_visible=True)
