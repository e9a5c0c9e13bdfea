"""Google Takeout's JSON files, which it numbers and shortens differently from their photos."""

import os
import re

_LONGEST = 46  # bytes or characters, before the number and ".json"
_ENDING = ".supplemental-metadata"
# An edited photo shares its original's file. The word is in the account's language.
_EDITED = "edited|bearbeitet|bewerkt|editado|editat|edytowane|modifi(?:é|e\u0301|cato)|編集済み"
_MEDIA = re.compile(rf"(.+?)(?:-(?:{_EDITED}))?(\(\d+\))?(\.[^.]+)")
_JSON = re.compile(r"(.+?)(\(\d+\))?\.json")


def _named_after(original: str, number: str, jsons: dict[tuple[str, ...], str]) -> list[str]:
    whole = original + _ENDING
    starts = (whole[:length] for length in range(1, len(whole) + 1))
    usable = (s for s in starts if len(s) >= len(original) or len(os.fsencode(s)) >= _LONGEST)
    return [jsons[start, number] for start in usable if (start, number) in jsons]


def json_names(names: list[str]) -> dict[str, list[str]]:
    """Those of each file in a folder: `a(1).jpg` has `a.jpg.supplemental-metadata(1).json`."""
    jsons = {match.groups(""): name for name in names if (match := _JSON.fullmatch(name))}
    found = {}
    for name in names if jsons else ():
        if not name.endswith(".json") and (match := _MEDIA.fullmatch(name)):
            stem, number, suffix = match.groups("")
            # What looks like Takeout's number may be part of the photo's own name.
            found[name] = _named_after(stem + suffix, number, jsons) or _named_after(
                name, "", jsons
            )
    return found
