"""Read the records that release 0.2.0 left in an output folder.

They hold no digests, so the files of such a folder count as the user's and are never replaced.
"""

import json
from contextlib import suppress
from pathlib import Path


def reserved_names(state: Path) -> set[str]:
    """The outputs' names, folded to one case."""
    with suppress(OSError, ValueError, TypeError):
        return set(json.loads((state / "outputs.json").read_bytes()))
    return set()


def own_angles(state: Path) -> dict[tuple[str, int, int], float]:
    """The angles that the user gave, by each photo's file name, size and time of change."""
    angles = {}
    for path in state.glob("*.json"):
        with suppress(OSError, ValueError, TypeError, LookupError):
            record = json.loads(path.read_bytes())
            photo, _, (size, changed), _, _, _, angle, _ = record["settings"]
            if angle is not None and record["row"]["output"]:
                angles[Path(photo).name, size, changed] = float(angle)
    return angles
