"""The review page, in a real browser."""

import io
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import seascape
from libraries import encoded, mark_in, marked, put
from PIL import Image

from semline import Levelling, level_photos
from semline.levelling import review
from semline.levelling.angle_table import read_angles

sync_api = pytest.importorskip("playwright.sync_api")
ODD_NAME = '=a "b", <img src=x onerror=alert(1)>.jpg'


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    pages, problems = [], []

    def open_page(width=1280, height=800, **options):
        pages.append(
            page := browser.new_page(viewport={"width": width, "height": height}, **options)
        )
        page.set_default_timeout(10000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("requestfailed", lambda request: problems.append(request.url))
        page.goto(Path("out/contact-sheet.html").absolute().as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems


@pytest.fixture
def library(detector):
    put(f"in/{ODD_NAME}", encoded(seascape(6)))
    put("in/b.jpg", encoded(marked(600, 400)))
    put("in/c/b.jpg", encoded(seascape(-6)))
    put("in/c/cut.jpg", b"\xff\xd8")
    return list(level_photos("in", "out", detector, dry_run=True))


def saved_angles(page):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as("angles.csv")
    return read_angles(Path("angles.csv"))


def centre_of(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_decisions_by_keyboard_and_mouse_reach_the_real_run(library, visit, detector):
    page = visit()
    counts = page.inner_text("#filters")
    assert re.search(r"All 4\s+Turned 2\s+Unsure \d\s+Left alone 1\s+Failed 1", counts)
    assert page.inner_text("#name") == ODD_NAME
    page.keyboard.press("r")
    page.mouse.move(*(start := centre_of(page, "#after")))
    page.mouse.down()
    page.mouse.move(start[0] + 100, start[1], steps=2)
    page.mouse.up()
    page.keyboard.press("]")
    shown = Image.open(io.BytesIO(page.locator("#after").screenshot()))
    page.click("#accept")
    for key in "[u[s":
        page.keyboard.press(key)
    page.reload()
    angles = saved_angles(page)
    assert angles == {f"./{ODD_NAME}": 0, "b.jpg": 4.1, "c/b.jpg": library[2]["suggested"]}
    assert "semline level in --out out --angles angles.csv" in page.inner_text("#saved")

    for given in (angles, None):
        rows = list(level_photos("in", "out", detector, angles=given))
        assert [row["angle"] for row in rows[:3]] == list(angles.values())
    assert mark_in(shown) == pytest.approx(mark_in(Image.open("out/b.jpg")), abs=0.005)


def test_a_change_of_perspective_alone_can_be_accepted_or_rejected(detector, visit, monkeypatch):
    keystone = np.array([[0.8, 0.15, 15], [0, 1, 10], [0, 0.0005, 1]])
    monkeypatch.setattr(Levelling, "levelled", True)
    monkeypatch.setattr(Levelling, "warp", lambda *_: (keystone, 540, 380))
    for name in "ab":
        put(f"in/{name}.jpg", encoded(marked(600, 400)))
    assert [row["angle"] for row in level_photos("in", "out", detector)] == [0, 0]
    page = visit()
    shown = Image.open(io.BytesIO(page.locator("#after").screenshot()))
    assert mark_in(shown) == pytest.approx(mark_in(Image.open("out/a.jpg")), abs=0.005)
    page.keyboard.type("ar")
    assert "left alone" in page.inner_text("#verdict")
    assert saved_angles(page) == {"a.jpg": None, "b.jpg": 0}


def test_a_phone_shows_all_controls_and_turns_by_touch(library, visit):
    page = visit(390, 700, has_touch=True, is_mobile=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert (
        centre_of(page, "#accept")[1] < 700 and page.locator("#after").bounding_box()["width"] > 270
    )
    # Taps come first: one that follows a swipe may only stop its fling.
    page.tap("text=Failed 1")
    page.wait_for_selector("#reason:has-text('cut.jpg')")
    assert not page.is_visible("#accept")
    page.tap("text=Left alone 1")
    page.wait_for_selector("#accept")
    (x, y), touches = centre_of(page, "#after"), page.context.new_cdp_session(page)
    for kind, shift in (("Start", 0), ("Move", 25), ("Move", 50), ("End", None)):
        points = [] if shift is None else [{"x": x - shift, "y": y}]
        touches.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    assert saved_angles(page) == {"b.jpg": -2}


def test_thousands_of_photos_load_a_few_at_a_time(detector, visit, monkeypatch):
    add = review.Review.add

    def add_many(self, job):
        for number in range(5000):
            job.family.photo = replace(job.family.photo, relative=f"{number}.jpg")
            add(self, job)

    monkeypatch.setattr(review.Review, "add", add_many)
    list(level_photos(put("in/a.jpg"), "out", detector, dry_run=True))
    page = visit()
    assert "All 5000" in page.inner_text("#filters") and page.locator("img").count() < 100
    page.click("#later")
    assert page.inner_text("#name") == "60.jpg"
    assert page.evaluate("document.querySelector('#after img').naturalWidth") == 90
