"""Copy WordNet's nouns into a project: from SEMLINE_DATA, the system, or a download."""

from pathlib import Path

from semline.core.files import write_bytes
from semline.datasets.local import local_copy
from semline.wordnet.database import WordNet
from semline.wordnet.files import NOUN_FILES, find_wordnet, is_wordnet

WORDNET = Path("data/wordnet")


def fetch_wordnet(out: Path = WORDNET) -> None:
    source = local_copy("wordnet") or (out if is_wordnet(out) else find_wordnet())
    WordNet(source).concept("entity")  # a download has no checksum to match
    for name in NOUN_FILES:
        write_bytes(out / name, (source / name).read_bytes())
