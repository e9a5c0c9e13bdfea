"""Bring what earlier releases left in an output folder into its ledger.

Release 0.2.0 recorded no digests, so its files count as the user's and are never replaced. No
earlier release knew a photo by its picture, so angles wait by name until their photo is seen.
"""

import base64
import io
import json
import os
import re
from contextlib import suppress
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Any

from semline.core.errors import SemlineError
from semline.outputs.ledger import Ledger
from semline.outputs.sources import SourcePhoto, digest_of, key_of
from semline.photos.listing import folded, walk

_COMPARED_SIZE = (48, 48)
_MOST_DIFFERENCE = 8  # grey levels; two different photos are dozens apart
_SHARE_COMPARED = 0.85  # the rest of a thumbnail may lie under a drawn line


def _adopt_labelled(ledger: Ledger, folder: Path, name: str) -> None:
    """A photo beside its LabelMe file is a plain copy, so it tells which photo it was made for."""
    digest, suffix = digest_of(folder / name), PurePosixPath(name).suffix
    stem = name.removesuffix(suffix)
    for wanted in (stem, re.sub(r"-\d+$", "", stem)):
        owner = f"labelme:{key_of(digest, wanted + suffix, 0)}"
        entry = {"stem": stem, "suffixes": [suffix], "wanted": wanted, "source": digest}
        ledger.put(owner, ledger.get(owner) or entry)


def _add_angle(ledger: Ledger, stem: str, angle: float | None, shown_in: str, size: int) -> None:
    row = f"earlier angles:{Path(stem).name}"
    entry = {"stem": stem, "angle": angle, "shown_in": shown_in, "size": size}
    ledger.put(row, [*(ledger.get(row) or []), entry])


def _from_release_0_2(ledger: Ledger, state: Path) -> None:
    names = set(json.loads((state / "outputs.json").read_bytes()))
    for path in sorted(state.glob("*.json")):
        with suppress(OSError, ValueError, TypeError, LookupError):
            record = json.loads(path.read_bytes())
            photo, _, (size, _), _, _, _, angle, _ = record["settings"]
            if record["row"]["output"]:
                _add_angle(ledger, str(Path(photo).with_suffix("")), angle, path.name, size)
    for file in walk(state.parent):
        if folded(file.relative) in names and not ledger.file(file.relative):
            ledger.put_file(file.relative, owner=None, digest=None, ours=False)
            if file.suffix != ".json" and folded(f"{file.stem}.json") in names:
                _adopt_labelled(ledger, state.parent, file.relative)


def _from_release_0_4(ledger: Ledger) -> None:
    """Its rows still hold. This is for photos whose tags are edited before they are next seen."""
    for entry in ledger.values("level:"):
        owner = ledger.file(entry["stem"] + entry["suffixes"][0]).get("owner") or ""
        if given := ledger.get(f"angle:{owner.removeprefix('level:')}"):
            preview = f"previews/{entry['source']}.preview"
            _add_angle(ledger, entry["wanted"], given["angle"], preview, size=0)


def migrate(ledger: Ledger, state: Path) -> None:
    """state: the output folder's hidden folder."""
    if not ledger.get("migrated"):
        _from_release_0_4(ledger)
        with suppress(OSError, ValueError, TypeError):
            _from_release_0_2(ledger, state)
        ledger.put("migrated", True)


def _is_of(entry: dict[str, Any], state: Path, photo: Path) -> bool:
    """Its small picture tells, where there is one. All uncompressed scans may have one size."""
    import numpy as np
    from PIL import Image

    from semline.photos.reading import read_picture

    try:
        content = (state / entry["shown_in"]).read_bytes()
        if entry["shown_in"].endswith(".json"):
            content = base64.b64decode(json.loads(content)["before"].partition(",")[2])
        thumbnail = Image.open(io.BytesIO(content)).convert("L")
        picture = Image.fromarray(read_picture(photo, max(thumbnail.size)).pixels).convert("L")
    except (OSError, ValueError, LookupError, SemlineError):
        return bool(entry["size"] == photo.stat().st_size)
    then, now = (np.array(image.resize(_COMPARED_SIZE), int) for image in (thumbnail, picture))
    return bool(np.quantile(abs(then - now), _SHARE_COMPARED) <= _MOST_DIFFERENCE)


def earlier_angle(ledger: Ledger, state: Path, source: SourcePhoto) -> float | None:
    """The angle that the photo was given under an earlier release."""
    path = Path(os.path.normpath(Path(source.photo.path).absolute()))
    # Release 0.4.0 kept it by the photo's bytes and its path below whichever folder was named.
    endings = ("/".join(path.parts[start:]) for start in range(1, len(path.parts)))
    keys = [source.key, *(key_of(source.digest, ending, 0) for ending in endings)]
    given = next(filter(None, (ledger.get(f"angle:{key}") for key in keys)), None)

    def shared_folders(entry: dict[str, Any]) -> int:
        pairs = zip(Path(entry["stem"]).parent.parts[::-1], path.parent.parts[::-1], strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    namesakes = ledger.get(f"earlier angles:{path.stem}") or []
    if not given and any(entry["angle"] is not None for entry in namesakes):
        nearest_first = sorted(namesakes, key=shared_folders, reverse=True)
        given = next((entry for entry in nearest_first if _is_of(entry, state, path)), None)
    return float(given["angle"]) if given and given["angle"] is not None else None
