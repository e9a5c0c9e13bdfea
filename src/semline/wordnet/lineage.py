"""Paths through WordNet, given the parents of each node."""

from collections import deque
from collections.abc import Mapping

Parents = Mapping[str, list[str]]


def lineage(concept: str, parents: Parents) -> dict[str, list[str]]:
    """The concept and each of its ancestors, with the shortest path up to it."""
    paths, pending = {concept: [concept]}, deque([concept])
    while pending:
        node = pending.popleft()
        for parent in parents[node]:
            if parent not in paths:
                paths[parent] = [*paths[node], parent]
                pending.append(parent)
    return paths


def path_between(first: str, second: str, parents: Parents) -> tuple[list[str], str]:
    """The nodes from one concept up to a common ancestor and down to the other; that ancestor."""
    up, down = lineage(first, parents), lineage(second, parents)
    common = [node for node in up if node in down]
    ancestor = min(common, key=lambda node: len(up[node]) + len(down[node]))
    below_ancestor = down[ancestor][:-1]
    return [*up[ancestor], *reversed(below_ancestor)], ancestor
