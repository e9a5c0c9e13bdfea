"""The paper's Figure 1. It needs matplotlib."""

import math

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from semline.boundaries.priors import Priors
from semline.wordnet.database import word_of

_MOST_LABELS = 120


def cooccurrence_figure(priors: Priors) -> Figure:
    """Every pair of nodes: red if they shared a boundary, green if only an image."""
    hierarchy, members = priors.hierarchy, priors.hierarchy.members
    touching = members @ priors.counts.touching @ members.T
    together = members @ priors.counts.together @ members.T
    # By shared boundaries, and the root before the nodes that cover as much.
    has_parent = [bool(hierarchy.parents[node]) for node in hierarchy.nodes]
    order = np.lexsort((has_parent, -touching.sum(1)))
    kinds = np.where(touching > 0, 2, together > 0)[np.ix_(order, order)]
    figure = Figure((11, 11), layout="constrained")
    axes = figure.subplots()
    axes.imshow(kinds, ListedColormap(["white", "#8fd694", "#b3202c"]), vmin=0, vmax=2)
    step = math.ceil(len(order) / _MOST_LABELS)
    words = [word_of(hierarchy.nodes[node]) for node in order[::step]]
    axes.set_xticks(range(0, len(order), step), words, rotation=90, fontsize=6.5)
    axes.set_yticks(range(0, len(order), step), words, fontsize=6.5)
    axes.set_title("Red: shared a boundary. Green: shared only an image.")
    return figure
