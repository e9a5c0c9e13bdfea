"""What GridNet should output in each cell for a view."""

import numpy as np

from semline.core.arrays import Array
from semline.geometry.grid import steps_to
from semline.network.grid_peaks import PEAK_WIDTH
from semline.network.gridnet import ROLL_RANGE
from semline.training.config.schema import GridHead
from semline.training.lines.views import View


def grid_targets(view: View, head: GridHead, level_angles: tuple[float, float]) -> dict[str, Array]:
    """`heat` and `level` [cells], `offsets` [cells, 2] to the hottest line, and `roll` [rolls]."""
    cells = np.arange(head.angles * head.offsets)
    heat, level, steps = np.zeros(len(cells)), np.zeros(len(cells)), np.zeros((len(cells), 2))
    if len(view.lines):
        to_each = steps_to(view.lines, head.angles, head.offsets)
        log_heat = np.log(view.weights.clip(min=1e-9)) - (to_each**2).sum(-1) / (2 * PEAK_WIDTH**2)
        hottest = log_heat.argmax(1)
        steps, heat = to_each[cells, hottest], np.exp(log_heat[cells, hottest])
        heat[heat < 1e-4] = 0  # denormal numbers slow the loss down
        level = np.interp(np.abs(view.world_angles[hottest]), level_angles, [1, 0])
    degrees = np.arange(-ROLL_RANGE, ROLL_RANGE + 1)
    roll = np.exp(-((degrees - np.clip(view.roll, -ROLL_RANGE, ROLL_RANGE)) ** 2).clip(max=60) / 2)
    targets = {"heat": heat, "level": level, "offsets": steps, "roll": roll / roll.sum()}
    return {name: values.astype(np.float32) for name, values in targets.items()}
