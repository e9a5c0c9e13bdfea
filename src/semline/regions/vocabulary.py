"""The senses that a region can be named with, and the way up from them through WordNet."""

import io
import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax

from semline.core.arrays import Array
from semline.core.files import write_bytes
from semline.core.model_files import SHIPPED

SHIPPED_VOCABULARY = SHIPPED / "vocabulary.npz"
_SHORTEST = 1e-6  # a speck may lie wholly on a register token, whose embedding is zero


@dataclass(frozen=True)
class NamingSettings:
    """`pipelines/regions/params.yaml` explains them."""

    patches: int
    context: float
    temperature: float
    sure: float


@dataclass(frozen=True)
class Descriptions:
    """Regions of one photo, as means over their pixels."""

    embeddings: Array  # [regions, C] in the space of words
    appearances: Array  # [regions, F] texture, colour and height, which no other region sways
    photo: Array  # [C]

    def __getitem__(self, chosen: Array) -> "Descriptions":
        return Descriptions(self.embeddings[chosen], self.appearances[chosen], self.photo)


@dataclass(frozen=True)
class Name:
    concept: str | None  # a WordNet sense, or None for "does not know"
    word: str | None
    confidence: float  # the probability of the concept and all that is under it; 0 for None

    def is_same_as(self, other: "Name") -> bool:
        return self.concept is not None and self.concept == other.concept


UNKNOWN = Name(None, None, 0.0)


@dataclass(frozen=True)
class Vocabulary:
    settings: NamingSettings
    parents: dict[str, list[str]]  # for each sense and each of its ancestors
    words: dict[str, str]  # for the nodes that may be an answer, the narrowest first
    notice: str  # WordNet's licence asks that it goes with every copy
    members: Array  # [answers, phrases] whether the phrase's sense is the answer or under it
    vectors: Array  # [phrases, C] a sense may have several phrases
    offsets: Array  # [phrases] added to the similarity: some things are commoner than others
    outdoors: Array  # [C] from a photo's embedding to the logit that it was taken outdoors
    spread: Array  # [2, F] what is subtracted from an appearance, and what it is then divided by
    corrections: Array  # [phrases, C + F] learnt on outdoor photos, and zero but for stuff

    def save(self, path: Path) -> None:
        arrays = asdict(self)
        header = {name: arrays.pop(name) for name in ("settings", "parents", "words", "notice")}
        arrays["vectors"] = self.vectors.astype(np.float16)  # most of the file
        buffer = io.BytesIO()
        np.savez_compressed(buffer, header=np.array(json.dumps(header).encode()), **arrays)
        write_bytes(path, buffer.getvalue())

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        with np.load(path) as stored:
            arrays = dict(stored)
        header = json.loads(arrays.pop("header").item())
        arrays = {name: values.astype(np.float32) for name, values in arrays.items()}
        return cls(NamingSettings(**header.pop("settings")), **header, **arrays)

    @property
    def senses(self) -> Array:
        """[phrases] the sense of each, which is the narrowest answer that covers it."""
        return np.array(list(self.words))[self.members.argmax(0)]

    def logits(self, regions: Descriptions) -> Array:
        features = self.features(regions)
        similarity = features[:, : self.vectors.shape[1]] @ self.vectors.T + self.offsets
        corrections = expit(self.outdoors @ regions.photo) * features @ self.corrections.T
        return similarity / self.settings.temperature + corrections

    def features(self, regions: Descriptions) -> Array:
        """[regions, C + F]"""
        lengths = np.linalg.norm(regions.embeddings, axis=1, keepdims=True)
        directions = regions.embeddings / np.maximum(lengths, _SHORTEST)
        # Every patch has attended to the photo's subject: the sky by a plane resembles a plane.
        local = directions - self.settings.context * regions.photo
        return np.hstack([local, (regions.appearances - self.spread[0]) / self.spread[1]])

    def probabilities(self, regions: Descriptions) -> Array:
        """[regions, phrases] that add up to 1."""
        return softmax(self.logits(regions), axis=1)

    def names(self, probabilities: Array, threshold: float | None = None) -> list[Name]:
        """For each region, the narrowest answer that is likely enough with all that is under it."""
        answers, names = list(self.words.items()), []
        for totals in probabilities @ self.members.T:
            is_likely = totals >= (threshold or self.settings.sure)
            narrowest = is_likely.argmax()
            concept, word = answers[narrowest]
            name = Name(concept, word, round(float(totals[narrowest]), 3))
            names.append(name if is_likely.any() else UNKNOWN)
        return names
