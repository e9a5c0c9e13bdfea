"""The Ray Data example of docs/python.md, on its local cluster of two workers."""

import json
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from conftest import ROOT, seascape
from PIL import Image

# Every Python process of the cluster runs this at its start.
LOOPBACK_ONLY = """
import sys

def refuse(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in (None, "localhost", "127.0.0.1", "::1"):
        with open({log!r}, "a") as log:
            print(host, file=log)
        raise OSError("only loopback is allowed")

sys.addaudithook(refuse)
"""


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("ray"), reason="ray is not installed")
def test_two_workers_give_one_processs_rows_and_a_bad_files_error(detector, tmp_path):
    (photos := Path("photos")).mkdir()
    for number in range(20):
        seascape(number - 10, 150 + number, 100).save(photos / f"{number:02}.jpg")
    Image.new("RGB", (40, 30)).save(photos / "blank.png")
    expected = [result.to_row() | {"error": None} for result in detector.detect_many(photos)]
    (photos / "broken.jpg").write_text("not a photo")

    (refused := tmp_path / "refused.txt").touch()
    (guard := tmp_path / "guard").mkdir()
    (guard / "sitecustomize.py").write_text(LOOPBACK_ONLY.format(log=str(refused)))
    search_path = os.pathsep.join([str(guard), str(ROOT / "src")])
    example = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)[-1]
    environment = os.environ | {"PYTHONPATH": search_path}
    subprocess.run([sys.executable, "-c", example], env=environment, check=True, timeout=900)

    written = [row for part in Path("lines").iterdir() for row in part.read_text().splitlines()]
    *good, bad = sorted(map(json.loads, written), key=lambda row: row["image"])
    assert good == expected and good[0]["lines"] and not good[-1]["lines"]
    assert bad["error"] == "photos/broken.jpg: not an image, or a damaged one"
    assert not bad["lines"] and not refused.read_text()
