"""Find WordNet 3.0's database files, or download them once."""

import os
import sys
import tempfile
from pathlib import Path

from semline.core.errors import SemlineError, cause_of
from semline.datasets.download import download_first

NOUN_FILES = ("index.noun", "data.noun", "noun.exc")
URLS = (
    "https://wordnetcode.princeton.edu/3.0/WNdb-3.0.tar.gz",
    "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",
)
SYSTEM_FOLDER = Path("/usr/share/wordnet")  # Debian's wordnet-base


def is_wordnet(folder: Path) -> bool:
    return all((folder / name).is_file() for name in NOUN_FILES)


def find_wordnet() -> Path:
    """The folder named by WordNet's own WNSEARCHDIR, the system's copy, or ours in the cache."""
    if named := os.environ.get("WNSEARCHDIR"):
        return Path(named)
    ours = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "semline", "wordnet")
    if found := next(filter(is_wordnet, (SYSTEM_FOLDER, ours)), None):
        return found
    print(f"Downloading WordNet 3.0 into {ours}", file=sys.stderr)
    advice = "Put its database files in a folder, and set WNSEARCHDIR to it."
    try:
        ours.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=ours) as scratch:
            unpacked = download_first("WordNet", URLS, Path(scratch), is_wordnet, advice)
            for name in NOUN_FILES:
                (unpacked / name).replace(ours / name)
    except OSError as error:
        raise SemlineError(f"{ours}: {cause_of(error)}") from error
    return ours
