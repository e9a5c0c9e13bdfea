"""WordNet's nouns, read from its database files. A concept is named like `plant.n.02`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from semline.core.errors import SemlineError
from semline.core.files import read_text
from semline.wordnet.files import is_wordnet

_SENSE = re.compile(r"(.+)\.n\.(\d+)")
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"))
_PARENT_MARKS = ("@", "@i")  # a kind of, and an instance of


def as_word(name: str) -> str:
    """A name as WordNet spells it."""
    return "_".join(name.lower().split())


def word_of(concept: str) -> str:
    return concept.rpartition(".n.")[0]


def plain_word(concept: str) -> str:
    return word_of(concept).replace("_", " ")


@dataclass(frozen=True)
class _Entry:
    name: str
    parents: list[str]  # keys
    gloss: str


class WordNet:
    def __init__(self, folder: Path) -> None:
        if not is_wordnet(folder):
            raise SemlineError(
                f"{folder}: not WordNet; expected index.noun, data.noun and noun.exc"
            )

        def rows(name: str) -> list[list[str]]:
            return [row.split(" ", 1) for row in read_text(folder / name).splitlines() if row]

        data = rows("data.noun")
        # The licence's rows start with a space and a number.
        self.notice = "\n".join(rest.strip().partition(" ")[2] for key, rest in data if not key)
        self._data, self._index = dict(data), dict(rows("index.noun"))
        self._irregular = dict(rows("noun.exc"))

    def _keys(self, word: str) -> list[str]:
        fields = self._index[word].split() if word and word in self._index else []
        return fields[-int(fields[1]) :] if fields else []

    def _entry(self, key: str) -> _Entry:
        head, _, gloss = self._data[key].partition(" | ")
        fields = head.split()
        word = fields[3].lower()
        return _Entry(
            f"{word}.n.{self._keys(word).index(key) + 1:02}",
            [fields[i + 1] for i, mark in enumerate(fields) if mark in _PARENT_MARKS],
            gloss.split('; "')[0].strip(),
        )

    def _key_of(self, name: str) -> str:
        word = as_word(name)
        if sense := _SENSE.fullmatch(word):
            keys, number = self._keys(sense[1]), int(sense[2])
            if not 1 <= number <= len(keys):
                raise SemlineError(f"{name!r}: WordNet has {len(keys)} senses of {sense[1]!r}")
            return keys[number - 1]
        forms = [word, word.replace("-", "_"), *self._irregular.get(word, "").split()]
        forms += [
            word.removesuffix(end) + singular for end, singular in _PLURALS if word.endswith(end)
        ]
        senses = {
            key: f"{form}.n.{number:02}"
            for form in forms
            for number, key in enumerate(self._keys(form), 1)
        }
        if not senses:
            raise SemlineError(f"{name!r} is not a noun in WordNet")
        if len(senses) > 1:
            choices = "".join(
                f"\n  {sense}: {self._entry(key).gloss}" for key, sense in senses.items()
            )
            raise SemlineError(f"{name!r} has {len(senses)} senses:{choices}")
        return next(iter(senses))

    def concept(self, name: str) -> str:
        """The concept that a sense, or a noun with a single sense, stands for."""
        return self._entry(self._key_of(name)).name

    def ancestry(self, concepts: Iterable[str]) -> dict[str, list[str]]:
        """The parents of each of the concepts, and of each of their ancestors."""
        parents: dict[str, list[str]] = {}
        pending = [self._key_of(concept) for concept in concepts]
        while pending:
            entry = self._entry(pending.pop())
            if entry.name not in parents:
                parents[entry.name] = [self._entry(key).name for key in entry.parents]
                pending += entry.parents
        return dict(sorted(parents.items()))
