from types import SimpleNamespace

import numpy as np

from semline.boundaries.experiments.agreement import others_who_drew, summarise_agreement
from semline.boundaries.experiments.equations import Matched, score_equations
from semline.segmentation.adjacency import Adjacency

BANDS = Adjacency.of(np.repeat(np.arange(5), 30 * 40).reshape(150, 40))


def drawing(*boundaries):
    return BANDS.paint(np.isin(np.arange(4), boundaries)) > 0


def test_a_boundary_is_credited_to_the_other_labellers_who_drew_it():
    drawn = [drawing(0, 1, 2, 3), np.roll(drawing(0, 1), 1, 0), drawing(0)]
    assert others_who_drew(BANDS, drawn).tolist() == [1, 0.5, 0, 0]


def test_agreement_is_correlated_only_among_different_concepts():
    found = summarise_agreement([np.array([[0, 0.1], [1, 0.9], [2, 0.7], [3, 0.5], [4, 0.3]])] * 3)
    assert found["drawn_by"] == {"same": 0.1, "near": 0.8, "far": 0.4}
    assert found["spearman"] == -1 and found["boundaries"] == {"same": 3, "near": 6, "far": 6}


def test_wordnet_gains_where_people_draw_only_between_distant_concepts():
    distances = np.array([[0, 1, 9], [1, 0, 9], [9, 9, 0.0]])
    priors = SimpleNamespace(
        hierarchy=SimpleNamespace(distances=distances), product=np.ones((3, 3))
    )
    sides = np.array([0, 0, 1, 2, 0])[BANDS.pairs, None]
    image = Matched(BANDS, [drawing(2, 3)], np.arange(4.0, 0, -1), {"made_up": sides})
    found = score_equations([image], [image], priors, 3)
    for own in found["made_up"].values():
        assert own == {"wordnet": 1, "same_or_different": 0.8, "interval": [0.2, 0.2]}
    assert found["contrast"] == 0.4  # at best three boundaries, with one of the two true ones
