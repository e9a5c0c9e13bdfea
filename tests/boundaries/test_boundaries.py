import io
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from streets import SIZE, street, write_berkeley, write_labelme, write_wordnet

import semline
from semline.boundaries.model import BoundaryModel
from semline.boundaries.settings import METHODS
from semline.boundaries.weights import Calibration, equation_1, equation_2
from semline.datasets.segmentations import read_segmented


@pytest.fixture(scope="module")
def wordnet(tmp_path_factory):
    return write_wordnet(tmp_path_factory.mktemp("lexicon") / "wordnet")


@pytest.fixture(scope="module")
def fitted(tmp_path_factory, wordnet):
    folder = tmp_path_factory.mktemp("fitted")
    semline.fit_boundaries(write_labelme(folder / "set", 8), folder / "own.npz", wordnet=wordnet)
    return folder / "own.npz"


@pytest.fixture(scope="module")
def shipped():
    return semline.BoundaryDetector()


def test_the_hierarchy_keeps_only_observed_concepts_and_their_ancestors(fitted):
    words = {node.partition(".")[0] for node in BoundaryModel.load(fitted).priors.hierarchy.nodes}
    assert words == {"entity", "sky", "artifact", "road", "plant", "hedge", "grass"}


def test_the_priors_are_summed_up_the_hierarchy_counting_each_region_once(fitted, cli):
    def ask(*names):
        return cli("priors", *names, "--model", fitted)[1][0]

    assert [ask(name)["regions"] for name in ("plant", "artifact", "entity")] == [12, 12, 28]
    assert [ask(name)["in_image"] for name in ("hedge", "plant")] == [0.5, 1]
    pair = ask("Sky", "grass")
    assert pair["share_boundary"] == pair["same_image"] == pair["relation"]["above"] == 1
    assert min(pair["detectable"], pair["first"]["edge_is_boundary"]) > 0.9
    assert (
        ask("grass", "sky")["relation"]["below"] == ask("hedge", "grass")["relation"]["inside"] == 1
    )
    apart = ask("sky", "hedge")
    assert (apart["same_image"], apart["share_boundary"], apart["detectable"]) == (0.5, 0, None)
    assert ask("sky", "plant")["share_boundary"] == pytest.approx(8 / 12, abs=1e-4)
    assert "knows grass, hedge" in cli("priors", "tiger", "--model", fitted)[2]


def test_equation_1_rises_with_distance_and_counts_a_repeated_pair_once():
    distances, calibration = np.array([[0, 2, 9], [2, 0, 5], [9, 5, 0.0]]), Calibration(2, 1, 1)
    single = equation_1(np.array([[[0], [0]], [[0], [1]], [[0], [2]]]), distances, calibration)
    assert single == pytest.approx(0.5 + np.arctan([-2, 0, 7]) / np.pi)
    both = equation_1(np.array([[[0, 2], [2, 0]]]), distances, calibration)
    assert both == pytest.approx(0.5 + np.arctan([-2, -2, 7]).mean() / np.pi)


def test_equation_2_weighs_each_pair_by_its_priors():
    distances, product = np.array([[0, 3], [3, 0.0]]), np.array([[0.1, 0.4], [0.4, 0.2]])
    found = equation_2(np.array([[[0, 1], [0, 1]]]), distances, product, Calibration(2, 1, 0.5))
    assert found == pytest.approx(0.5 + 0.5 * (0.3 * np.arctan(-2) + 0.8 * np.arctan(1)) / np.pi)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_the_skyline_and_names_its_sides(fitted, method):
    picture, boxes, _ = street(100)
    found, skyline = (
        semline.BoundaryDetector(fitted, method=method).detect(picture),
        boxes["sky"][3],
    )
    assert found.strength[skyline - 2 : skyline + 2].max(0).mean() > 0.3
    assert found.strength[: skyline - 5].max() < 0.1
    (row, *_) = (row for row in found.explain() if abs(row["point"][1] - skyline) < 3)
    assert {next(iter(side)) for side in row["sides"]} == {"sky.n.01", "grass.n.01"}


def test_the_semantic_term_favours_an_edge_between_distant_concepts(fitted):
    model, pixels = BoundaryModel.load(fitted), np.array(street(100)[0])
    pixels[40:60, 40:90] = (70, 140, 50)  # grass in shadow, or a hedge: close concepts either way

    def shadow_to_skyline(gain):
        own = replace(model, weighting=replace(model.weighting, semantic_gain=gain, wordnet=True))
        strength = semline.BoundaryDetector(own).detect(pixels).strength
        return strength[35:65].max() / strength[:32].max()

    assert shadow_to_skyline(1) < 0.92 * shadow_to_skyline(0)


def test_an_ambiguous_name_lists_its_senses_until_one_is_chosen(cli, tmp_path, wordnet):
    folder = write_labelme(tmp_path / "set", 4, {"hedge": "Plants", "road": "tarmac"})
    command = ("fit-boundaries", folder, "--out", "own.npz", "--wordnet", wordnet)
    status, _, message = cli(*command)
    assert status == 1 and not (tmp_path / "own.npz").exists()
    for part in (
        "plant.n.01: a factory",
        "plant.n.02: a thing that grows",
        "'tarmac' is not a noun",
    ):
        assert part in message
    (folder / "senses.csv").write_text("\ufeffName;Sense\r\nplants;plant.n.07\r\n")
    assert "row 2: 'plant.n.07': WordNet has 2 senses" in cli(*command)[2]
    (folder / "senses.csv").write_text("Name;Sense\nPLANTS; Plant.n.2\n\ntarmac;road\n")
    assert cli(*command)[1][0]["concepts"]["plants"] == "plant.n.02"
    assert "exists already" in cli(*command)[2]


def test_the_shipped_model_traces_a_real_skyline_and_carries_wordnets_notice(shipped, landscape):
    strength = shipped.detect(landscape).strength
    assert strength.shape == (427, 640)
    assert strength[20:120, 400:].max() < 0.1 < strength[20:120, 100:260].max() / 4  # sky; the roof
    assert "Princeton University" in shipped.model.notice
    assert shipped.priors.pair("sky", "building")["relation"]["above"] > 0.5


def ods_of(cli, images, data):
    cli("boundaries", *images, "--out", "maps")
    return semline.evaluate_boundaries("maps", data, "train", thresholds=9)["ods"]


def test_the_shipped_model_keeps_its_floor_of_ods_on_generated_streets(cli, tmp_path):
    write_berkeley(tmp_path / "set", 3, 0)
    assert ods_of(cli, ["set/images"], "set") > 0.97


def test_the_shipped_model_keeps_its_floor_of_ods_on_bsds500(cli, shared):
    data = shared / "data" / "bsds500"
    images = [item.image for item in read_segmented(data)["train"][::67]]
    assert ods_of(cli, images, data) > 0.83


def test_the_shipped_priors_know_the_things_of_bsds500_by_their_plain_names(shipped, cli):
    assert len(shipped.priors.hierarchy.observed) > 200
    assert shipped.priors.pair("boat", "water")["share_boundary"] > 0.5
    animals, bears = (shipped.priors.concept(name)["regions"] for name in ("animal", "bear"))
    assert animals > bears > 0
    assert "such as tiger" in cli("priors", "tigre")[2]


def test_foliage_that_meets_the_frame_makes_no_boundary_along_it(shipped, landscape):
    strength = shipped.detect(np.asarray(landscape)[-130:, -290:]).strength
    assert max(strength[:, -5:].max(1).mean(), strength[-5:].max(0).mean()) < 0.05


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [(1, 1), (900, 2), (50, 70)])
def test_a_blank_picture_of_any_shape_has_no_boundary(method, size):
    found = semline.BoundaryDetector(method=method).detect(Image.new("RGB", size, "grey"))
    assert found.to_array().shape == size[::-1] and found.strength.max() < 0.1
    assert "Strong" not in found.to_html()


def test_the_command_writes_upright_full_size_maps_and_goes_on_past_a_bad_file(cli, tmp_path):
    (photos := tmp_path / "photos").mkdir()
    picture, exif = street(1)[0].resize((1280, 960)), Image.Exif()
    exif[0x0112] = 6
    picture.save(photos / "<b>plain.png")
    picture.transpose(Image.Transpose.ROTATE_90).save(photos / "turned.png", exif=exif)
    (photos / "empty.jpg").touch()
    status, rows, message = cli("boundaries", photos, "--out", "maps", "--explain")
    plain, turned = (Image.open(row["output"]) for row in rows)
    assert status == 1 and "empty.jpg: the file is empty" in message
    assert (plain.mode, plain.size) == ("L", (1280, 960)) and np.max(plain) > 128
    assert np.abs(np.subtract(plain, turned, dtype=int)).mean() < 1
    page = (tmp_path / rows[0]["explanation"]).read_text()
    assert "<b>" not in page and rows[0]["boundaries"][0]["terms"][0]["text"] in page


def test_a_damaged_or_newer_model_is_named(cli, fitted, tmp_path):
    street(0)[0].save("a.png")
    with np.load(fitted) as stored:
        arrays = dict(stored)
    header = json.dumps(json.loads(arrays["header"].tobytes()) | {"format": 2}).encode()
    np.savez("newer.npz", **arrays | {"header": np.frombuffer(header, np.uint8)})
    np.savez("pickled.npz", **arrays | {"header": np.array([io.StringIO], object)})
    (tmp_path / "cut.npz").write_bytes(fitted.read_bytes()[:9000])
    for name, cause in (("newer", "newer release"), ("pickled", "damaged"), ("cut", "damaged")):
        assert cause in cli("boundaries", "a.png", "--out", "maps", "--model", f"{name}.npz")[2]


def test_the_boundary_map_serves_as_an_edge_map(shipped, cli):
    picture, boxes, _ = street(0)
    edges = shipped.edge_map(np.array(picture))
    assert (
        edges.shape == SIZE[::-1] and edges[boxes["sky"][3] - 2 : boxes["sky"][3] + 2].any(0).all()
    )
    picture.save("a.png")
    assert "uses no edge map" in cli("detect", "a.png", "--edges", "boundaries")[2]
