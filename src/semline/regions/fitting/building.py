"""Make a vocabulary from a list of phrases and their WordNet senses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from semline.core.arrays import Array
from semline.datasets.spreadsheet import read_sheet
from semline.regions.vocabulary import NamingSettings, Vocabulary
from semline.wordnet.database import WordNet
from semline.wordnet.lineage import lineage

_PROMPT = "a photo of the {}."
_PLACES = ("a photo taken outdoors.", "a photo taken indoors.")


@dataclass(frozen=True)
class Phrase:
    name: str
    sense: str
    kind: str  # thing, stuff, part, or an ancestor that is only backed off to


def read_phrases(path: Path) -> list[Phrase]:
    return read_sheet(path, ("name", "sense", "kind"), lambda row: Phrase(**row))


def build_vocabulary(
    listed: Sequence[Phrase],
    wordnet: WordNet,
    embed: Callable[[list[str]], Array],
    offsets: Mapping[str, float],
    settings: NamingSettings,
    spread: Array,
) -> Vocabulary:
    """With no corrections yet. Any listed sense may be an answer, called by its first phrase."""
    phrases = [phrase for phrase in listed if phrase.kind != "ancestor"]
    parents = wordnet.ancestry(phrase.sense for phrase in phrases)
    lineages = [lineage(phrase.sense, parents) for phrase in phrases]
    words = {phrase.sense: phrase.name for phrase in reversed(listed)}
    members = {node: [node in above for above in lineages] for node in words}
    # Of two nodes over the same senses, the lower one has more ancestors.
    answers = sorted(words, key=lambda n: (sum(members[n]), -len(lineage(n, parents)), n))
    outdoors, indoors, *vectors = embed([*_PLACES, *(_PROMPT.format(p.name) for p in phrases)])
    return Vocabulary(
        settings,
        parents,
        {node: words[node] for node in answers},
        wordnet.notice,
        np.array([members[node] for node in answers]),
        np.array(vectors),
        np.array([offsets[phrase.kind] for phrase in phrases], np.float32),
        (outdoors - indoors) / settings.temperature,
        spread,
        np.zeros((len(phrases), len(outdoors) + spread.shape[1]), np.float32),
    )
