"""Ways through WordNet, given the parents of each node."""

from collections import deque
from collections.abc import Mapping


def lineage(concept: str, parents: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """The concept and each of its ancestors, with the shortest way up to it."""
    ways, pending = {concept: [concept]}, deque([concept])
    while pending:
        node = pending.popleft()
        for parent in parents[node]:
            if parent not in ways:
                ways[parent] = [*ways[node], parent]
                pending.append(parent)
    return ways


def ways_to_meet(
    first: str, second: str, parents: Mapping[str, list[str]]
) -> tuple[list[str], list[str]]:
    """The ways up from two concepts to the ancestor that they share after the fewest steps."""
    ours, theirs = lineage(first, parents), lineage(second, parents)
    meeting = min((n for n in ours if n in theirs), key=lambda n: len(ours[n]) + len(theirs[n]))
    return ours[meeting], theirs[meeting]
