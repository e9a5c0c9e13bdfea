import itertools
import re
import shutil

import numpy as np
import pytest
from sklearn.datasets import load_sample_image
from streets import street

import semline
from semline.boundaries.evidence import STRONG
from semline.boundaries.reasons import terms_of
from semline.regions.namer import shipped_namer
from semline.segmentation.edges import SHIPPED_MODEL
from semline.wordnet.lineage import lineage


@pytest.fixture(scope="module")
def flower():
    return semline.BoundaryDetector().detect(load_sample_image("flower.jpg"))


def concepts_in(rows):
    return {concept for row in rows for side in row["sides"] for concept in side}


def test_a_flower_among_leaves_is_given_only_names_of_plants(flower):
    rows, parents = flower.explain(), shipped_namer().vocabulary.parents
    assert {"flower", "dahlia"} & set(rows[0]["names"])
    assert all("plant.n.02" in lineage(concept, parents) for concept in concepts_in(rows))


def test_a_daisy_and_a_teddy_bear_are_not_scenery(shared):
    for name, right in (("daisy", {"flower.n.01", "daisy.n.01"}), ("teddy", {"teddy.n.01"})):
        photo = shared / "cases" / "explain-wrong-concept" / f"{name}.jpg"
        named = concepts_in(semline.BoundaryDetector().detect(photo).explain())
        assert named & right and not named & {"mountain.n.01", "sky.n.01", "tree.n.01"}


def test_a_map_alone_names_nothing(monkeypatch, landscape):
    monkeypatch.setattr("semline.boundaries.naming.shipped_namer", None)
    assert semline.BoundaryDetector().detect(landscape.resize((96, 64))).strength.max() > 0.2


@pytest.mark.parametrize("method", ["learnt", "eq2"])
def test_a_reason_follows_its_strength_and_the_path_joins_the_names(method, landscape):
    rows = semline.BoundaryDetector(method=method).detect(landscape.resize((240, 160))).explain()
    parents = shipped_namer().vocabulary.parents
    assert any(len(row["path"]) > 2 for row in rows)
    for row in rows:
        assert row["reason"].startswith("Strong") == (row["strength"] > STRONG[method])
        assert all((term["counts"] == "for") == (term["value"] > 0) for term in row["terms"][1:])
        if path := row["path"]:
            assert [[path[0]], [path[-1]]] == [list(side) for side in row["sides"]]
            assert all(a in parents[b] or b in parents[a] for a, b in itertools.pairwise(path))
        else:
            assert None in row["names"]


def test_each_term_is_what_its_step_adds_to_the_maps_of_the_simpler_methods():
    picture, boxes, _ = street(0)
    skyline = boxes["sky"][3]
    first, second = (semline.BoundaryDetector(method=m).detect(picture) for m in ("eq1", "eq2"))
    eq1, eq2 = (
        np.median(one.strength[skyline - 2 : skyline + 2].max(0)) for one in (first, second)
    )
    (row,) = (row for row in second.explain() if abs(row["point"][1] - skyline) < 3)
    terms = {term["cause"]: term["value"] for term in row["terms"]}
    expected = {"start": 0.5, "distance": eq1 - 0.5, "priors": eq2 - eq1}
    assert terms == pytest.approx(expected, abs=0.015)
    assert row["strength"] == pytest.approx(eq2, abs=0.01)


def test_a_copy_of_the_shipped_model_names_regions_as_the_default_does(flower):
    detector = semline.BoundaryDetector(shutil.copy(SHIPPED_MODEL, "copy.npz"))
    assert detector.detect(load_sample_image("flower.jpg")).explain() == flower.explain()


def test_the_page_tells_two_unnamed_sides_apart(monkeypatch):
    monkeypatch.setattr("semline.boundaries.naming._THRESHOLD", 2)
    page = semline.BoundaryDetector().detect(street(0)[0]).to_html()
    headings = {re.sub("<.*?>", "", heading) for heading in re.findall("<h2>.*</h2>", page)}
    assert headings == {"region A | region B"}


def test_two_regions_of_one_name_are_not_called_unlike_things(flower):
    alike = [row for row in flower.explain() if row["names"][0] and len(set(row["names"])) == 1]
    terms = [term for row in alike for term in row["terms"] if term["cause"] == "concepts"]
    assert any(term["counts"] == "for" for term in terms)
    assert not any("things" in term["text"] for term in terms)


def test_a_sentence_follows_the_sign_of_its_own_number():
    _, distance, priors = terms_of({"start": 0.5, "distance": 0.4, "priors": 0.7}, 0.5)
    assert (distance.value, distance.counts) == (-0.1, "against") and "close" in distance.text
    assert (priors.value, priors.counts) == (0.3, "for") and "raises" in priors.text
    (edge,) = terms_of({"edge": 0.15, "contour": 0.15}, 0.2)
    assert edge.counts == "against" and "faint" in edge.text


@pytest.mark.parametrize("size", [(1200, 700), (390, 700)])
def test_in_a_browser_pointing_outlines_a_boundary_on_a_photo_that_stays_in_view(flower, size):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": size[0], "height": size[1]}
        )
        page.set_content(flower.to_html("<b>flower"))
        assert page.inner_text("h1") == "<b>flower" and "The method is learnt" in page.inner_text(
            "main"
        )
        rows, before = flower.explain(), page.locator("svg").bounding_box()
        page.locator("article").last.hover()
        outlined = page.locator("svg g.chosen-only:visible")
        assert outlined.get_attribute("data-boundary") == str(len(rows) - 1)
        photo = page.locator("svg").bounding_box()
        assert photo == before and photo["y"] + photo["height"] < size[1]
        x, y = np.array(rows[0]["point"]) * photo["width"] / flower.picture.width
        page.mouse.move(photo["x"] + x, photo["y"] + y)
        assert outlined.get_attribute("data-boundary") == "0"
        assert page.locator("figure span:visible").all_inner_texts() == rows[0]["names"]
        assert page.locator("article.chosen").bounding_box()["y"] > 0
        assert page.locator(".line").is_visible() and not page.locator("#map").is_visible()
        page.check("#show-map")
        assert page.locator("#map").is_visible() and not page.locator(".line").is_visible()
