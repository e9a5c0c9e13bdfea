"""Make a vocabulary from a list of phrases and their WordNet senses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from semline.core.arrays import Array
from semline.datasets.spreadsheet import read_sheet
from semline.regions.vocabulary import NamingSettings, Vocabulary
from semline.wordnet.database import WordNet
from semline.wordnet.hierarchy import Hierarchy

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
    senses = [phrase.sense for phrase in phrases]
    parents = wordnet.ancestry(senses)
    hierarchy = Hierarchy(parents, senses, [1] * len(senses), {})
    members = dict(zip(hierarchy.nodes, hierarchy.members, strict=True))
    words = {phrase.sense: phrase.name for phrase in reversed(listed)}
    # Of two nodes over the same senses, the lower one has more ancestors.
    answers = sorted(words, key=lambda n: (members[n].sum(), -len(wordnet.ancestry([n])), n))
    embedded = embed([*_PLACES, *(_PROMPT.format(phrase.name) for phrase in phrases)])
    (outdoors, indoors), vectors = np.split(embedded, [len(_PLACES)])
    return Vocabulary(
        settings,
        parents,
        {node: words[node] for node in answers},
        wordnet.notice,
        np.array([members[node] for node in answers]),
        vectors,
        np.array([offsets[phrase.kind] for phrase in phrases], np.float32),
        (outdoors - indoors) / settings.temperature,
        spread,
        np.zeros((len(phrases), vectors.shape[1] + spread.shape[1]), np.float32),
    )
