"""The Berkeley boundary measure (Martin, Fowlkes and Malik, TPAMI 2004).

Each image is reduced to a table of counts, a row for each threshold. Scores are a function of
those tables.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import (
    breadth_first_order,
    connected_components,
    maximum_flow,
    min_weight_full_bipartite_matching,
)
from scipy.spatial import KDTree

from semline.core.arrays import Array
from semline.metrics.lines import f_measure
from semline.metrics.thinning import thin

TOLERANCE = 0.0075  # of the diagonal
_UNMATCHED = 100  # what leaving a pixel out costs, in tolerances
_PIXELS_A_BATCH = 800
_COST_STEPS = 100  # to a pixel


def _assign(costs: sparse.csr_array, unmatched: float) -> Array:
    """The columns in a one-to-one matching that is as large as it can be, at least cost."""
    flipped = costs.shape[0] > costs.shape[1]  # the solver works a row at a time
    costs = costs.T.tocsr() if flipped else costs
    spares = unmatched * sparse.eye_array(costs.shape[0], format="csr")
    rows, columns = min_weight_full_bipartite_matching(sparse.hstack([costs, spares], "csr"))
    return (rows if flipped else columns)[columns < costs.shape[1]]


def _cheapest(costs: sparse.csc_array, unmatched: float) -> Array:
    """`_assign` for separate stretches of boundary in turn, as its time grows faster than size."""
    count = costs.shape[0]
    starts = np.concatenate([np.zeros(count, int), costs.indptr])
    graph = sparse.csr_array((costs.data, costs.indices, starts), (len(starts) - 1,) * 2)
    stretches = connected_components(graph, directed=False)[1]
    sizes = np.bincount(stretches)
    sizes[sizes == 1] = 0  # a pixel with no partner in reach
    batches = np.where(sizes, sizes.cumsum() // _PIXELS_A_BATCH, -1)[stretches]
    matched = [np.empty(0, int)]
    for batch in np.unique(batches[batches >= 0]):
        columns = np.flatnonzero(batches[count:] == batch)
        batch_costs = costs[:, columns].tocsr()[batches[:count] == batch]
        matched.append(columns[_assign(batch_costs, unmatched)])
    return np.concatenate(matched)


def _any_largest_matching(links: sparse.csc_array) -> Array:
    """Each row's column, or -1. As a flow, since scipy's Hopcroft-Karp takes minutes on curves."""
    rows, columns = links.shape
    sink, source = columns + rows, columns + rows + 1
    # The nodes are the columns, the rows, the sink and the source, in that order.
    heads = np.concatenate([columns + links.indices, np.full(rows, sink), np.arange(columns)])
    starts = np.concatenate([links.indptr, links.nnz + 1 + np.arange(rows)])
    starts = np.append(starts, [starts[-1], len(heads)])
    capacities = np.ones(len(heads), np.int32)
    graph = sparse.csr_array((capacities, heads, starts), (source + 1, source + 1))
    column, node = (maximum_flow(graph, source, sink).flow[:columns] > 0).nonzero()
    partners = np.full(rows, -1)
    partners[node - columns] = column
    return partners


def _contested(links: sparse.csc_array, partners: Array) -> Array:
    """The columns that some largest matching leaves out (Dulmage and Mendelsohn, 1958): those
    that this one does, and those whose row such a column could take."""
    root = links.shape[1]
    left_out = np.flatnonzero(np.bincount(partners[partners >= 0], minlength=root) == 0)
    # An unmatched row's -1 is never followed, or the matching could be larger.
    heads = np.concatenate([partners[links.indices].clip(0), left_out])
    starts = np.append(links.indptr, len(heads))
    graph = sparse.csr_array((np.ones(len(heads)), heads, starts), (root + 1, root + 1))
    return np.sort(breadth_first_order(graph, root, return_predecessors=False)[1:])


def _matched(costs: sparse.csc_array, unmatched: float) -> Array:
    """The columns that `_assign` would give. Costs decide only among the contested ones."""
    partners = _any_largest_matching(costs)
    contested = _contested(costs, partners)
    certain = partners[(partners >= 0) & ~np.isin(partners, contested)]
    return np.concatenate([certain, contested[_cheapest(costs[:, contested], unmatched)]])


def count_image(strength: Array, drawn: Sequence[Array], thresholds: int) -> Array:
    """[thresholds, 4]: recalled and true pixels over all labellers; precise and predicted pixels.

    strength: [H, W] from 0 to 1. drawn: each labeller's boundaries, as a mask.
    """
    reach = TOLERANCE * float(np.hypot(*strength.shape))
    levels = np.arange(1, thresholds + 1) / (thresholds + 1)
    # Neighbouring thresholds often select the same pixels.
    ranks = np.searchsorted(np.unique(strength), levels)
    _, firsts, repeats = np.unique(ranks, return_index=True, return_inverse=True)
    curves = [np.flatnonzero(thin(strength >= level)) for level in levels[firsts]]
    pixels = np.unique(np.concatenate(curves))
    tree = KDTree(np.column_stack(np.unravel_index(pixels, strength.shape)))
    costs = []
    for mask in drawn:
        near = KDTree(np.argwhere(mask)).sparse_distance_matrix(tree, reach, output_type="ndarray")
        # Whole numbers keep the solver from cycling on rounding errors, and zero means no link.
        entries = np.round(near["v"] * _COST_STEPS) + 1, (near["i"], near["j"])
        costs.append(sparse.csc_array(entries, (int(mask.sum()), len(pixels))))
    true = sum(matrix.shape[0] for matrix in costs)
    unmatched = round(_UNMATCHED * _COST_STEPS * reach) + 2
    rows = []
    for curve in curves:
        columns = np.searchsorted(pixels, curve)
        hits = np.concatenate([_matched(matrix[:, columns], unmatched) for matrix in costs])
        rows.append((len(hits), true, len(np.unique(hits)), len(curve)))
    return np.array(rows)[repeats]


def recall_and_precision(counts: Array) -> Array:
    """[..., 4] counts to [..., 2] shares."""
    return counts[..., 0::2] / np.maximum(counts[..., 1::2], 1)


def _f_measure(shares: Array) -> Array:
    return f_measure(precision=shares[..., 1], recall=shares[..., 0])


def scores(tables: Array) -> dict[str, float]:
    """ODS, OIS and AP from 0 to 1, given [images, thresholds, 4] counts."""
    curve = recall_and_precision(tables.sum(0))
    between_thresholds = np.linspace(curve[:-1], curve[1:], 100).reshape(-1, 2)
    best_thresholds = _f_measure(recall_and_precision(tables)).argmax(1)
    best_counts = tables[np.arange(len(tables)), best_thresholds].sum(0)
    recalls, firsts = np.unique(curve[:, 0], return_index=True)
    precisions = np.interp(np.linspace(0, 1, 101), recalls, curve[firsts, 1], left=0, right=0)
    return {
        "ods": float(_f_measure(np.vstack([curve, between_thresholds])).max()),
        "ois": float(_f_measure(recall_and_precision(best_counts))),
        "ap": float(precisions.sum() / 100),
    }
