"""Put WordNet's nouns in `data/wordnet`: from SEMLINE_DATA, the system, or a download."""

from pathlib import Path

from semline.base.errors import exit_on_error
from semline.base.files import write_bytes
from semline.boundaries.wordnet import WordNet
from semline.datasets.wordnet_files import NOUN_FILES, find_wordnet
from semline.stages.run import local_copy

WORDNET = Path("data/wordnet")


def fetch_wordnet() -> None:
    is_here = all((WORDNET / name).is_file() for name in NOUN_FILES)
    folder = local_copy("wordnet") or (WORDNET if is_here else find_wordnet())
    WordNet(folder).concept("entity")  # a download has no checksum to match
    for name in NOUN_FILES:
        write_bytes(WORDNET / name, (folder / name).read_bytes())


if __name__ == "__main__":
    with exit_on_error():
        fetch_wordnet()
