"""Choose the set of lines that go together best, after HSLD (Jin et al., CVPR 2021).

A pair's harmony is the chance that a person would mark both lines. It comes from a logistic
regression on the pair's calibrated scores and geometry, and on the products of those.
"""

from itertools import combinations

import numpy as np

from semline.core.arrays import Array
from semline.geometry.lines import angles, side_of
from semline.geometry.overlap import miou

FAINTEST, MOST_CANDIDATES = 0.05, 6  # as the weights were fitted

# Of each product of two features, a row for each feature. `benchmarks/set_selection.py` fits them.
# fmt: off
_TRIANGLE = [
    -16.254, 0.921, 0.741, 25.730, -0.471, -19.962, -2.612, 39.602, 0.996, 12.835, -0.629, 26.129,
        -8.999,
    -0.090, 0.066, -0.171, -0.370, -0.475, -0.147, -0.462, -0.325, -0.628, 0.835, 0.539, 0.329,
    -0.022, 0.448, 0.458, 0.768, 0.023, 0.150, 0.549, -0.014, -0.316, -0.294, -0.534,
    -17.837, -4.793, -0.688, -1.996, -24.782, 7.309, -11.825, 2.759, -0.917, 7.266,
    0.072, 5.215, 0.954, -1.723, 6.542, 0.063, -1.459, 5.346, -2.042,
    0.231, 0.597, -3.241, -10.449, 4.996, -4.512, -1.808, 19.593,
    -0.589, -5.290, 2.658, 2.461, 0.335, -5.036, 3.416,
    8.242, 5.870, -4.845, -3.426, -13.381, -10.362,
    -8.064, -4.895, -6.524, -3.714, 9.978,
    0.077, -1.823, -6.484, 0.532,
    -0.882, 3.516, 1.405,
    -3.252, -13.179,
    0.560,
]
# fmt: on
WEIGHTS = np.zeros((13, 13))
WEIGHTS[np.triu_indices(13)] = _TRIANGLE


def pair_features(lines: Array, logits: Array, overlaps: Array) -> Array:
    """[13, N, N] for lines from frame to frame, surest first. Only pairs i < j have a meaning."""
    starts, ends = lines[:, :2], lines[:, 2:]
    slopes, middles = angles(lines) / 90, (starts + ends) / 2
    lengths = np.hypot(*(ends - starts).T)
    places = np.array([np.abs(slopes), middles[:, 1], lengths])
    features = np.ones((13, len(lines), len(lines)))  # the first stays 1
    features[1], features[2] = logits[:, None], logits
    features[3] = overlaps
    features[4] = np.abs((slopes[:, None] - slopes + 1) % 2 - 1)  # the angle between them
    features[5] = np.hypot(*(middles[:, None] - middles).T)
    features[6] = side_of(lines[:, None], starts) * side_of(lines[:, None], ends) < 0  # they cross
    features[7:10] = np.minimum(places[:, :, None], places[:, None])
    features[10:] = np.maximum(places[:, :, None], places[:, None])
    return features


def heaviest_clique(harmony: list[list[float]], least: float) -> list[int]:
    """The first line and others, each pair above `least`, with the greatest sum of harmonies."""
    cliques = [[0]]
    for line in range(1, len(harmony)):
        cliques += [
            [*clique, line]
            for clique in cliques
            if all(harmony[member][line] > least for member in clique)
        ]
    return max(cliques, key=lambda clique: sum(harmony[i][j] for i, j in combinations(clique, 2)))


def select(
    lines: Array, logits: Array, least: float, overlap: float, weights: Array = WEIGHTS
) -> list[int]:
    """Indices of the lines to keep. Two with an mIoU above `overlap` are never kept together."""
    if len(lines) < 2:
        return list(range(len(lines)))
    lines, logits = lines[:MOST_CANDIDATES], logits[:MOST_CANDIDATES]
    overlaps = miou(lines, lines)
    features = pair_features(lines, logits, overlaps)
    pair_logits = np.einsum("aij,ab,bij->ij", features, weights, features)
    harmony = (1 + np.tanh(pair_logits / 2)) / 2
    harmony[overlaps > overlap] = 0
    return heaviest_clique(harmony.tolist(), least)
