"""Put WordNet's nouns in `data/wordnet`: from SEMLINE_DATA, the system, or a download."""

from pathlib import Path

from semline.core.files import write_bytes
from semline.datasets.local import local_copy
from semline.wordnet.database import WordNet
from semline.wordnet.files import NOUN_FILES, find_wordnet

WORDNET = Path("data/wordnet")


def fetch_wordnet() -> None:
    is_here = all((WORDNET / name).is_file() for name in NOUN_FILES)
    folder = local_copy("wordnet") or (WORDNET if is_here else find_wordnet())
    WordNet(folder).concept("entity")  # a download has no checksum to match
    for name in NOUN_FILES:
        write_bytes(WORDNET / name, (folder / name).read_bytes())
