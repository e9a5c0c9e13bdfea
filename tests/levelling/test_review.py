"""The review page, in a real browser."""

import io
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from buildings import building
from conftest import seascape
from libraries import encoded, mark_in, marked, put
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from semline import Levelling, level_photos
from semline.levelling import review
from semline.levelling.angle_table import read_angles
from semline.outputs.sources import digest_of, key_of

ODD_NAME = '=a "b", <img src=x onerror=alert(1)>.jpg'


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open the page. Tabs of one test share a profile, with the options of the first."""
    profiles, problems = [], []

    def open_page(width=1280, height=800, **options):
        if not profiles:
            size = {"width": width, "height": height}
            profiles.append(browser.new_context(viewport=size, **options))
        page = profiles[0].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("requestfailed", lambda request: problems.append(request.url))
        page.goto(Path("out/contact-sheet.html").absolute().as_uri())
        return page

    yield open_page
    for profile in profiles:
        profile.close()
    assert not problems


@pytest.fixture
def library(detector):
    put(f"in/{ODD_NAME}", encoded(seascape(6)))
    put("in/b.jpg", encoded(marked(600, 400)))
    put("in/c/b.jpg", encoded(seascape(-6)))
    put("in/c/cut.jpg", b"\xff\xd8")
    return list(level_photos("in", "out", detector, dry_run=True))


@pytest.fixture
def run(detector):
    """Level three tilted photos, in a dry run unless told otherwise."""
    for name, tilt in (("a", 5), ("b", -4), ("c", 3)):
        put(f"in/trip/{name}.jpg", encoded(seascape(tilt, 300, 200)))

    def level(folder="in", dry_run=True, **options):
        return list(level_photos(folder, "out", detector, dry_run=dry_run, **options))

    level()
    return level


def swipe(page, start, across, down):
    touches = page.context.new_cdp_session(page)
    for kind, share in (("Start", 0), ("Move", 0.3), ("Move", 0.6), ("Move", 1), ("End", None)):
        point = {"x": start[0] + across * (share or 0), "y": start[1] + down * (share or 0)}
        points = [] if share is None else [point]
        touches.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def after_picture(page):
    return Image.open(io.BytesIO(page.locator("#after").screenshot()))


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
    assert re.search(
        r"All 4\s+Undecided 3\s+Turned 2\s+Unsure \d\s+Left alone 1\s+Failed 1", counts
    )
    assert page.inner_text("#name") == ODD_NAME
    page.keyboard.press("r")
    page.mouse.move(*(start := centre_of(page, "#after")))
    page.mouse.down()
    page.mouse.move(start[0] + 100, start[1], steps=2)
    page.mouse.up()
    page.keyboard.press("]")
    shown = after_picture(page)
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
    shown = after_picture(page)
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
    swipe(page, centre_of(page, "#after"), -50, 0)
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
    page.reload()
    assert page.inner_text("#name") == "60.jpg"


def test_decisions_outlast_other_runs(run, visit):
    page = visit()
    page.keyboard.press("r")
    page.fill("#angle", "1.5")
    Path("in").rename("renamed")
    for folder, options in (
        ("renamed/trip", {}),
        ("renamed", {"rule": "primary", "upright": True}),
        ("renamed", {"angles": {"b.jpg": 1.5}}),
    ):
        run(folder, **options)
        page.reload()
        angles = {Path(name).name: angle for name, angle in saved_angles(page).items()}
        assert angles == {"a.jpg": 0, "b.jpg": 1.5}
    Path("renamed/trip/a.jpg").rename("renamed/z.jpg")
    run("renamed")
    page.reload()
    assert saved_angles(page) == {"z.jpg": 0, "trip/b.jpg": 1.5}


def test_two_tabs_keep_and_see_each_others_decisions(run, visit):
    first, second = visit(), visit()
    first.keyboard.press("r")
    second.keyboard.press("ArrowRight")
    second.keyboard.press("r")
    for page in (first, second):
        expect(page.locator("#save")).to_have_text("Save 2 decisions")
        assert saved_angles(page) == {"trip/a.jpg": 0, "trip/b.jpg": 0}


def test_the_page_of_a_real_run_shows_what_was_done(run, visit):
    page = visit()
    page.keyboard.press("r")
    turned = run(dry_run=False)[0]["angle"]
    page = visit()
    assert page.inner_text("#verdict") == f"After: turned {turned:g}°, not as decided"
    assert "Not applied 1" in page.inner_text("#filters")
    assert "(left alone) was not given" in page.inner_text("#note")

    run(dry_run=False, angles=saved_angles(page))
    page.reload()
    assert page.inner_text("#verdict") == "After: ✓ left alone" and not page.is_visible("#note")

    run(dry_run=False, angles={"a.jpg": 2})
    page.reload()
    assert page.inner_text("#verdict") == "After: turned 2°, not as decided"
    assert saved_angles(page) == {"trip/a.jpg": 2}
    page.click("#restore")
    assert "Not applied yet: the photo was turned 2°" in page.inner_text("#note")
    assert saved_angles(page) == {"trip/a.jpg": 0}


def test_decisions_that_release_0_4_0_stored_are_kept(run, visit):
    page = visit()
    key = key_of(digest_of("in/trip/a.jpg"), "trip/a.jpg", 0)
    store = "stored => localStorage.setItem(`semline:${location.pathname}`, stored)"
    page.evaluate(store, json.dumps({f"{key}:5": 1.25}))
    page.reload()
    assert saved_angles(page) == {"trip/a.jpg": 1.25}
    page.click("#undo")
    page.reload()
    assert saved_angles(page) == {}


@pytest.mark.parametrize(
    ("scene", "options", "angles"),
    [
        (lambda: seascape(5), {"crop": "golden"}, [3.7, -2]),
        (lambda: building(4, 12), {"upright": True}, [5.6, 9]),
    ],
    ids=["golden", "upright"],
)
def test_an_adjusted_photo_is_previewed_as_it_is_written(scene, options, angles, visit, detector):
    photo = scene()
    for x, y in ((0.4, 0.35), (0.6, 0.62)):
        left, top = round(x * photo.width), round(y * photo.height)
        photo.paste((255, 0, 0), (left, top, left + 8, top + 8))
    put("in/a.png", encoded(photo, "PNG"))
    list(level_photos("in", "out", detector, dry_run=True, **options))
    page = visit()
    page.click("#grid")
    for angle in angles:
        page.fill("#angle", str(angle))
        assert page.inner_text("#verdict").endswith("°")
        shown = after_picture(page)
        list(level_photos("in", "real", detector, angles=saved_angles(page), **options))
        written = Image.open("real/a.png")
        for half in ((0, 0, 0.5, 1), (0.5, 0, 1, 1)):
            marks = [mark_in(p.crop(tuple(np.tile(p.size, 2) * half))) for p in (shown, written)]
            assert marks[0] == pytest.approx(marks[1], abs=0.01)


def test_a_finger_on_the_slider_scrolls_or_slides(run, visit):
    page = visit(390, 700, has_touch=True, is_mobile=True)
    page.tap("#slider")
    assert float(page.input_value("#angle")) == pytest.approx(0, abs=0.3)
    page.tap("#undo")
    swipe(page, centre_of(page, "#slider"), -80, 5)
    assert saved_angles(page)["trip/a.jpg"] < -5
    page.keyboard.press("u")
    page.evaluate("scrollTo(0, 0)")
    swipe(page, centre_of(page, "#slider"), 6, -120)
    page.wait_for_function("scrollY > 0")
    assert saved_angles(page) == {}


def test_the_arrow_keys_move_on_after_the_slider(run, visit):
    page = visit()
    page.click("#slider")
    angle = float(page.input_value("#angle"))
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#name") == "trip/b.jpg"
    assert saved_angles(page) == {"trip/a.jpg": angle}


def test_a_double_click_rejects_one_photo_and_undo_restores_it(run, visit):
    page = visit()
    page.locator("#angle").select_text()
    page.keyboard.type("1,5")
    page.dblclick("#reject")
    assert saved_angles(page) == {"trip/a.jpg": 0}
    page.click("#undo")
    assert page.inner_text("#name") == "trip/a.jpg"
    assert saved_angles(page) == {"trip/a.jpg": 1.5}


def test_undo_takes_back_the_decided_photo_that_one_went_to(run, visit):
    page = visit()
    page.keyboard.type("rr")
    page.click("#sheet >> text=trip/a.jpg")
    page.keyboard.press("u")
    assert saved_angles(page) == {"trip/b.jpg": 0}


def test_a_reload_keeps_the_filter_and_the_search(run, visit):
    page = visit()
    page.click("text=Undecided 3")
    page.keyboard.type("rr")
    page.reload()
    assert (page.inner_text("#name"), page.inner_text("#position")) == ("trip/c.jpg", "1 of 1")
    page.click("text=All 3")
    page.keyboard.type("/TRIP/B")
    page.reload()
    assert (page.inner_text("#name"), page.inner_text("#position")) == ("trip/b.jpg", "1 of 1")
    assert len(saved_angles(page)) == 2


def test_saved_names_stay_text_and_read_back(detector, visit):
    names = ["+1.jpg", "-a.jpg", "1.10", "@b.jpg", "Küste;=1+1.jpg"]
    photos = [put(name) for name in names]
    list(level_photos(photos, "out", detector, dry_run=True))
    page = visit()
    page.keyboard.type("]a" * len(names))
    angles = saved_angles(page)
    assert list(angles) == [f"./{name}" for name in names[:-1]] + names[-1:]
    rows = level_photos(photos, "out", detector, angles=angles, dry_run=True)
    assert [row["angle"] for row in rows] == [0.1] * len(names)
