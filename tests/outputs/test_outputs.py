"""No file is replaced unless its bytes are the ones that we wrote for that same photo."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from libraries import contents, encoded, marked, put
from PIL import Image

from semline import SemlineError, export_labelme
from semline.boundaries.evaluation import pair_maps
from semline.datasets.segmentations import Segmented
from semline.outputs.batch import write_each
from semline.outputs.ledger import Ledger
from semline.photos.listing import list_photos


def publish(path, text, out="out", purpose="test", suffixes=(".png", ".svg")):
    """Stands for any command. Returns the outputs' stems."""

    def work(_, stem):
        for suffix in suffixes:
            Path(stem + suffix).write_text(text)
        return {"output": stem}

    rows = write_each(list_photos(path), Path(out), purpose, suffixes, work, 2)
    return [Path(row["output"]).name for row in rows]


def test_only_a_photos_own_unedited_output_is_replaced():
    for name in ("a/x.jpg", "a/X.png", "a/y.jpg", "b/x.jpg", "out/y.svg"):
        put(name)
    assert publish("a", "first") == ["X", "x-2", "y-2"]
    assert publish("b", "first") == ["x-3"]
    assert publish("a/x.jpg", "second") == ["x-2"] and Path("out/x-2.svg").read_text() == "second"
    assert publish("a/x.jpg", "first", purpose="another") == ["x-4"]
    Path("out/x-2.svg").write_text("edited")
    assert publish("a/x.jpg", "second", Path("out").absolute()) == ["x-5"]
    assert publish("a/x.jpg", "third") == publish("a/x.jpg", "fourth") == ["x-5"]
    assert Path("out/x-2.svg").read_text() == "edited"


def test_a_new_photo_from_a_reused_card_is_a_stranger_even_at_the_same_size_and_time():
    status = put("card/IMG_0001.JPG", b"old").stat()
    publish("card", "old")
    put("card/IMG_0001.JPG", b"new")
    os.utime("card/IMG_0001.JPG", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert (
        publish("card", "new") == ["IMG_0001-2"] and Path("out/IMG_0001.png").read_text() == "old"
    )


def test_a_moved_project_knows_its_outputs(monkeypatch):
    put("project/in/a.jpg")
    publish("project/in", "first", "project/out")
    shutil.copytree("project", "renamed")
    monkeypatch.chdir("renamed")
    assert publish("in", "second") == ["a"] and set(contents("out").values()) == {b"second"}


def test_a_link_or_a_file_that_we_only_found_is_not_replaced():
    put("in/a.jpg"), put("in/b.jpg"), put("out/a.png", b"same"), put("theirs", b"same")
    assert publish("in", "same", suffixes=[".png"]) == ["a", "b"]
    Path("out/b.png").unlink()
    Path("out/b.png").symlink_to("../theirs")
    assert publish("in", "other", suffixes=[".png"]) == ["a-2", "b-2"]


def test_a_torn_ledger_forgets_and_so_replaces_nothing():
    put("in/a.jpg")
    publish("in", "first")
    (ledger,) = Path("out/.semline").glob("ledger*")
    ledger.write_bytes(ledger.read_bytes()[:40])
    assert publish("in", "second") == publish("in", "third") == ["a-2"]
    assert Path("out/a.png").read_text() == "first"


def test_runs_at_the_same_time_keep_every_output():
    for name in (f"{card}/{number}.jpg" for card in "abc" for number in range(15)):
        put(name, name.encode())
    with ThreadPoolExecutor(3) as pool:
        stems = dict(zip("abc", pool.map(publish, "abc", "abc"), strict=True))
    assert len(contents("out")) == 90
    assert all(Path(f"out/{s}.svg").read_text() == card for card in "abc" for s in stems[card])


def test_a_name_too_long_for_its_suffix_is_shortened_and_the_rest_go_on(cli):
    put(f"in/{'é' * 126}.a"), put("z.jpg")
    status, rows, messages = cli(
        "simplify", *Path("in").iterdir(), "x" * 300, "z.jpg", "--out", "out"
    )
    assert status == 1 and "too long" in messages
    assert [Path(row["output"]).name for row in rows] == [f"{'é' * 125}.png", "z.png"]


@pytest.mark.parametrize("command", ["level", "simplify"])
def test_a_folder_of_originals_is_refused_as_the_output(cli, command):
    put("library/a.jpg"), put("library/2023/b.jpg"), put("card/c.jpg")
    assert cli(command, "card", "--out", "library/2023")[0] == 0
    put("disk/d.NEF", b"raw")
    Path("library/linked").symlink_to("../disk")
    for out in ("library", "library/2023", "disk"):
        status, _, message = cli(command, "library", "--out", out)
        assert status == 1 and "holds the original" in message
    assert cli(command, "library", "--out", "library/new")[0] == 0
    put("library/new/retouched.jpg")
    assert cli(command, "library", "--out", "library/new")[0] == 0


def test_the_review_page_never_lands_on_a_users_file(cli):
    put("in/a.jpg"), put("out/contact-sheet.html", b"theirs")
    assert "contact-sheet-2.html" in cli("level", "in", "--out", "out", "--dry-run")[2]
    assert "contact-sheet-2.html" in cli("level", "in", "--out", "out")[2]
    put("out/contact-sheet-2.html", b"theirs")
    assert "contact-sheet-3.html" in cli("level", "in", "--out", "out")[2]
    assert [Path(f"out/contact-sheet{n}.html").read_bytes() for n in ("", "-2")] == [b"theirs"] * 2


def test_the_newest_map_of_an_image_is_the_one_scored():
    items = [Segmented(put("set/a.jpg"), Path("set/a.mat"))]
    put("out/.semline/outputs.json", b'{"a.png": "1", "a-2.png": "2"}')
    put("out/a.png", b"stale"), put("out/a-2.png", b"stale")
    with pytest.raises(SemlineError, match="two maps"):
        pair_maps(Path("out"), items)
    put("other/a.jpg")
    for folder in ("set", "other"):
        publish(folder, folder, purpose="boundaries")
    assert [path.read_text() for path, _ in pair_maps(Path("out"), items)] == ["set"]


def predictions(*names):
    rows = [{"image": name, "width": 90, "height": 60, "lines": []} for name in names]
    return put("found.jsonl", "\n".join(map(json.dumps, rows)).encode())


def test_labelme_sets_are_not_doubled_and_namesakes_each_get_their_files(monkeypatch):
    names = [f"s{number}/frame.jpg" for number in range(30)]
    for name in names:
        put(name)
    looks, lexists = [], os.path.lexists
    monkeypatch.setattr(os.path, "lexists", lambda path: looks.append(path) or lexists(path))
    assert all(row["written"] for row in export_labelme(predictions(*names), "out"))
    assert len(looks) < 20 * len(names)
    put("out/frame-2.json", b"corrected")
    before = contents("out")
    shutil.rmtree("out/.semline")  # as good as a folder of release 0.2.0
    for order in (names[::-1], names):
        assert not any(row["written"] for row in export_labelme(predictions(*order), "out"))
    assert contents("out") == before and len(before) == 60


def test_labelme_gets_photos_that_it_can_open():
    put("a.avif", encoded(marked(90, 60), "AVIF"))
    (row,) = export_labelme(predictions("a.avif"), "out")
    assert json.loads(Path(row["output"]).read_text())["imagePath"] == "a.jpg"
    assert Image.open("out/a.jpg").format == "JPEG"


def test_labelme_replaces_the_copy_of_a_retagged_photo_and_keeps_its_labels():
    put("a.jpg", encoded(marked(90, 60), comment="at home"))
    list(export_labelme(predictions("a.jpg"), "out"))
    put("out/a.json", b"corrected"), put("a.jpg", encoded(marked(90, 60)))
    list(export_labelme("found.jsonl", "out"))
    assert contents("out") == {"a.jpg": Path("a.jpg").read_bytes(), "a.json": b"corrected"}


@pytest.mark.parametrize("command", ["level", "simplify", "boundaries"])
def test_an_emptied_or_overwritten_output_stays_and_is_not_the_result(cli, command):
    def output():
        return Path(cli(command, "in", "--out", "out")[1][0]["output"])

    put("in/a.png")
    result, spoiled = output().read_bytes(), {}
    for content in (b"", encoded(marked(60, 40), "PNG")):
        spoiled[put(str(output()), content).name] = content
    assert output().read_bytes() == result and output().name == "a-3.png"
    assert contents("out").items() > spoiled.items()


class Killed(BaseException):
    pass


@pytest.mark.parametrize("moved", [0, 1, 2])
def test_a_kill_while_publishing_leaves_no_orphan(monkeypatch, moved):
    def killed_publish(text):
        """Nothing reaches the ledger's file after the kill."""
        done, replace = [], os.replace

        def move(*paths):
            if len(done) < moved:
                done.append(replace(*paths))
            if len(done) == moved:
                patch.setattr(Ledger, "_append", lambda _: None)
                raise Killed

        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(os, "replace", move)
            publish("in", text)

    put("in/a.jpg")
    for text in ("first", "second"):
        killed_publish(f"before the {text}")
        assert publish("in", text) == ["a"]
        assert contents("out") == dict.fromkeys(["a.png", "a.svg"], text.encode())


def test_no_command_replaces_the_drawing_of_another(cli):
    put("in/a.jpg")
    cli("detect", "in", "--draw", "out")
    drawn = contents("out")
    cli("horizon", "in", "--draw", "out")
    assert contents("out").items() > drawn.items()


def test_service_folders_are_searched_only_when_they_are_named():
    for folder in ("", "#recycle/", "$Recycle.Bin/", "@Recycle/", "x/@eaDir/a.jpg/", "@home/"):
        put(f"in/{folder}a.jpg", b"")
    assert [photo.relative for photo in list_photos("in")] == ["a.jpg", "@home/a.jpg"]
    assert len(list_photos("in/#recycle")) == 1


def test_outputs_and_scratch_files_are_no_more_readable_than_their_photo():
    def work(_, stem):
        Path(f"{stem}.png").write_text("seen")
        return {"scratch": Path(stem).parent.stat().st_mode & 0o077}

    photo = put("in/a.jpg")
    for mode in (0o644, 0o640, 0o600):
        photo.chmod(mode)
        (row,) = write_each(list_photos("in"), Path("out"), "test", [".png"], work, 1)
        assert row == {"scratch": 0} and Path("out/a.png").stat().st_mode & 0o777 & ~mode == 0
