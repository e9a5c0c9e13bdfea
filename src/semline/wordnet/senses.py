"""Tie the names that a data set gives its regions to WordNet's concepts."""

from collections.abc import Iterable
from pathlib import Path

from semline.core.errors import SemlineError
from semline.datasets.photo_sets import siftflow
from semline.datasets.spreadsheet import read_sheet
from semline.wordnet.database import WordNet, as_word

SENSES_FILE = "senses.csv"
_SIFTFLOW_SENSES = Path(__file__).with_name("siftflow_senses.csv")


def _chosen_senses(root: Path, wordnet: WordNet) -> dict[str, str]:
    sheet = next((path for path in root.iterdir() if path.name.lower() == SENSES_FILE), None)
    chosen: dict[str, str] = {}

    def add(row: dict[str, str]) -> None:
        if not row["name"]:
            raise ValueError("has no name")
        try:
            concept = wordnet.concept(row["sense"] or row["name"])
        except SemlineError as error:
            raise ValueError(str(error)) from error
        if chosen.setdefault(as_word(row["name"]), concept) != concept:
            raise ValueError(f"{row['name']} already has another sense")

    if sheet or siftflow(root):
        read_sheet(sheet or _SIFTFLOW_SENSES, ("name", "sense"), add)
    return chosen


def concepts_of(names: Iterable[str], root: Path, wordnet: WordNet) -> dict[str, str]:
    """Each name's concept. Every name that needs a choice is reported at once."""
    chosen, concepts, problems = _chosen_senses(root, wordnet), {}, []
    for name in sorted(set(names)):
        try:
            concepts[name] = chosen.get(as_word(name)) or wordnet.concept(name)
        except SemlineError as error:
            problems.append(f"{error}\n")
    if problems:
        raise SemlineError(
            f"{root}: some names need a sense.\n{''.join(problems)}"
            f"List them in {root / SENSES_FILE} under the header name,sense, as in: tree,tree.n.01"
        )
    return concepts
