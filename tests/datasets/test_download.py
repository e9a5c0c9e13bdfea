import shutil
import socket
import subprocess
import sys
import tarfile
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import py7zr
import pytest
from streets import write_wordnet
from test_datasets import SEL, lay_out

from semline import SemlineError
from semline.datasets import sel
from semline.datasets.download import download_first
from semline.datasets.layouts import is_published_layout, read_split
from semline.training.config.sections import Data
from semline.training.fetch import fetch_data
from semline.wordnet import files as wordnet_files


class Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, target):
        target.write(source.read(100 if self.path.endswith("?short") else -1))


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves the folder `served` on loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    lay_out("packed/release/data", SEL)
    lay_out("served", {"page.zip": "<html>Moved</html>"})
    shutil.make_archive("served/sel", "zip", "packed")
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "served")) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def download(*urls):
    return download_first("SEL", urls, Path("scratch"), is_published_layout, "Try later.")


@pytest.mark.parametrize("name", ["sel.zip", "sel.tar.gz", "sel.7z"])
def test_a_dead_link_falls_through_to_the_mirror(name, server):
    shutil.make_archive("served/sel", "gztar", "packed")
    with py7zr.SevenZipFile("served/sel.7z", "w") as archive:
        archive.writeall("packed")
    folder = download(f"{server}/gone.7z", f"{server}/{name}")
    assert len(read_split(folder, "test")) == 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gone.7z", "404"),
        ("page.zip", "the answer is not an archive"),
        ("sel.zip?short", "the download stopped early"),
        ("other.zip", "the archive does not hold SEL"),
    ],
)
def test_a_failed_download_says_why(name, cause, server):
    shutil.make_archive("served/other", "zip", lay_out("other", {"notes.txt": "none"}))
    with pytest.raises(SemlineError) as raised:
        download(f"{server}/{name}")
    first, failure, advice = str(raised.value).splitlines()
    assert (first, advice) == ("cannot get SEL.", "Try later.")
    assert failure.startswith(f"  {server}/{name}: {cause}")


def test_a_server_that_is_down_is_named_in_a_few_words(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SemlineError, match=r"sel\.zip: Connection refused\n"):
            download(f"http://127.0.0.1:{deaf.getsockname()[1]}/sel.zip")


def test_an_archive_stays_in_its_folder(server):
    with tarfile.open("served/odd.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo("../escaped.txt"))
    with zipfile.ZipFile("served/odd.zip", "w") as archive:
        archive.writestr("../escaped.txt", "")
    with pytest.raises(SemlineError, match="reaches outside"):
        download(f"{server}/odd.tar", f"{server}/odd.zip")
    assert not Path("scratch/escaped.txt").exists()


def test_the_downloader_is_imported_only_for_a_download():
    script = "import sys, semline.datasets.download; print({'pooch', 'requests'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_failed_fetch_leaves_nothing_and_a_copy_that_is_there_needs_no_download(server):
    gone = Data(name="sel", urls=[f"{server}/gone.7z"], folder=None)
    with pytest.raises(SemlineError, match="SEMLINE_DATA"):
        fetch_data(gone)
    assert not list(Path("data").iterdir())
    fetch_data(Data(name="sel", urls=[f"{server}/sel.zip"], folder=None))
    lay_out("data/sel", {"earlier.txt": "kept"})
    fetch_data(gone)
    assert Path("data/sel/earlier.txt").exists() and read_split(Path("data/sel"), "test")


def test_a_local_copy_is_checked_before_it_is_used(monkeypatch):
    monkeypatch.setenv("SEMLINE_DATA", "local")
    lay_out("local/sel", SEL)
    fetch_data(Data(name="sel", urls=[], folder=None))
    lay_out("local/sel", {f"{sel.IMAGES}/0007.jpg": ""})
    with pytest.raises(SemlineError, match=r"0007\.jpg: the file is empty"):
        fetch_data(Data(name="sel", urls=[], folder=None))
    assert len(read_split(Path("data/sel"), "train")) == 1


def test_wordnet_is_downloaded_once_where_the_system_has_none(server, tmp_path, monkeypatch):
    write_wordnet(tmp_path / "lexicon/dict")
    archive = Path(shutil.make_archive("served/wordnet", "gztar", "lexicon"))
    monkeypatch.delenv("WNSEARCHDIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(wordnet_files, "SYSTEM_FOLDER", tmp_path / "absent")
    monkeypatch.setattr(wordnet_files, "URLS", [f"{server}/page.zip", f"{server}/{archive.name}"])
    folder = wordnet_files.find_wordnet()
    assert {path.name for path in folder.iterdir()} == set(wordnet_files.NOUN_FILES)
    archive.unlink()
    assert wordnet_files.find_wordnet() == folder
