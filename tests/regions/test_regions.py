import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from sklearn.datasets import load_sample_image
from streets import write_wordnet

from semline.core.errors import SemlineError
from semline.regions.embedding import to_patches
from semline.regions.evaluation import evaluate_regions
from semline.regions.finder import RegionFinder
from semline.regions.fitting.building import Phrase, build_vocabulary
from semline.regions.fitting.correcting import CorrectionSettings, correct
from semline.regions.msrc import CLASSES, read_msrc
from semline.regions.namer import shipped_namer
from semline.regions.vocabulary import Descriptions, NamingSettings, Vocabulary
from semline.wordnet.database import WordNet
from semline.wordnet.lineage import lineage


@pytest.fixture(scope="module")
def finder():
    return RegionFinder()


@pytest.fixture
def tiny(tmp_path):
    """Grass, hedge and sky, along the first three of four axes. The last is `outdoors`."""
    listed = [Phrase(word, f"{word}.n.01", "stuff") for word in ("grass", "hedge", "sky")]
    return build_vocabulary(
        [*listed, Phrase("greenery", "plant.n.02", "ancestor")],
        WordNet(write_wordnet(tmp_path / "wordnet")),
        lambda _: np.vstack([[0, 0, 0, 1], [0, 0, 0, -1], np.eye(3, 4)]).astype(np.float32),
        {"stuff": 0},
        NamingSettings(patches=4, context=0, temperature=0.1, sure=0.7),
        np.array([[0], [1]], np.float32),
    )


def described(embeddings, appearances, outdoors=1):
    arrays = (embeddings, np.reshape(appearances, (-1, 1)), [0, 0, 0, outdoors])
    return Descriptions(*(np.array(values, np.float32) for values in arrays))


def words(vocabulary, regions):
    return [name.word for name in vocabulary.names(vocabulary.probabilities(regions))]


def test_doubt_backs_off_to_an_ancestor_and_then_to_no_name(tiny, tmp_path):
    tiny.save(tmp_path / "tiny.npz")
    regions = described([[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0]], [0, 0, 0])
    assert words(Vocabulary.load(tmp_path / "tiny.npz"), regions) == ["grass", "greenery", None]


def test_confidence_is_the_probability_of_the_answer_with_all_that_is_under_it(tiny):
    grass_hedge_sky = np.array([[0.75, 0.2, 0.05], [0.45, 0.4, 0.15], [0.3, 0.3, 0.4]])
    found = [(name.word, name.confidence) for name in tiny.names(grass_hedge_sky)]
    assert found == [("grass", 0.75), ("greenery", 0.85), (None, 0)]


def test_corrections_are_learnt_from_appearance_and_count_only_outdoors(tiny):
    alike, settings = [[1, 0, 1, 0]] * 2, CorrectionSettings(1e-4, 0, 20)
    regions, allowed = described(alike, [1, -1]), np.eye(3, dtype=bool)[[0, 2]]
    corrected = correct(tiny, np.ones(3, bool), [regions], allowed, [regions], settings)
    assert words(corrected, regions) == ["grass", "sky"]
    assert words(corrected, described(alike, [1, -1], outdoors=-1)) == [None, None]
    anchored = replace(settings, anchor=100)
    kept = correct(tiny, np.ones(3, bool), [regions], allowed, [regions], anchored)
    assert words(kept, regions) == [None, None]


def test_the_shipped_vocabulary_is_large_and_takes_dog_or_fox_for_a_canine():
    vocabulary = shipped_namer().vocabulary
    assert len(set(vocabulary.senses)) >= 600 and "Princeton University" in vocabulary.notice

    def answer(*concepts):
        probabilities = np.zeros((1, len(vocabulary.vectors)))
        for concept in concepts:
            probabilities[0, (vocabulary.senses == concept).argmax()] = 1 / len(concepts)
        return vocabulary.names(probabilities)[0].concept

    assert answer("dog.n.01", "fox.n.01", "wolf.n.01") == "canine.n.02"
    assert answer("dog.n.01", "sky.n.01", "car.n.01") is None
    assert all(sense in vocabulary.parents for own in CLASSES for sense in own.senses)


@pytest.mark.parametrize("shape", [(1, 1), (2, 640), (640, 1), (427, 640)])
def test_no_shape_of_photo_costs_many_more_patches_than_asked_for(shape):
    height, width, _ = to_patches(np.zeros((*shape, 3), np.uint8), 400).shape
    assert height % 16 == width % 16 == 0 and 300 <= height * width / 16**2 <= 500


def test_a_landscape_is_cut_into_a_few_connected_regions_with_right_names(finder, landscape):
    found = finder.find(landscape)
    ids, parents = found.to_array(), shipped_namer().vocabulary.parents
    concepts = {region.id: region.concept for region in found.regions}
    for (x, y), kind in {(500, 60): "sky", (180, 200): "structure", (520, 380): "plant"}.items():
        assert kind in [node.partition(".")[0] for node in lineage(concepts[ids[y, x]], parents)]
    assert 3 <= len(concepts) <= 16 and list(concepts) == np.unique(ids).tolist()
    for region in found.regions:
        assert ndimage.label(ids == region.id)[1] == 1
        assert region.area == pytest.approx((ids == region.id).mean(), abs=1e-4)


def test_a_blank_sliver_is_one_region(finder):
    found = finder.find(Image.new("RGB", (900, 2), "grey"))
    assert found.to_array().tolist() == [[1] * 900] * 2 and found.regions[0].area == 1


def test_the_command_writes_upright_full_size_ids_and_goes_on_past_a_bad_file(cli, tmp_path):
    (photos := tmp_path / "photos").mkdir()
    flower, exif = Image.fromarray(load_sample_image("flower.jpg")), Image.Exif()
    exif[0x0112] = 6
    turned = flower.resize((1280, 854)).transpose(Image.Transpose.ROTATE_90)
    turned.save(photos / "turned.jpg", exif=exif)
    (photos / "empty.jpg").touch()
    status, (row,), message = cli("regions", photos, "--out", "ids", "--draw")
    assert status == 1 and "empty.jpg: the file is empty" in message
    ids = np.asarray(Image.open(row["output"]))
    assert ids.shape == (854, 1280) and Image.open(row["drawing"]).width == 640
    (petals,) = (region for region in row["regions"] if region["id"] == ids[300, 640])
    assert petals["name"] in ("flower", "dahlia")


def test_finding_regions_imports_no_torch():
    code = "import sys, semline.cli.regions; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_each_large_true_region_is_judged_by_the_concept_that_covers_most_of_it(tmp_path):
    numbers = {own.name: number for number, own in enumerate(CLASSES, 1)}
    strips = [  # ten rows each, in which the first concept covers 40% and the other 60%
        ("dog", "cat.n.01", "poodle.n.01"),
        ("grass", "sky.n.01", "field.n.01"),
        ("dog", "dog.n.01", "canine.n.02"),
        ("sky", "sky.n.01", None),
        ("cow", "cow.n.01", "sheep.n.01"),
    ]
    classes = np.repeat([numbers[strip[0]] for strip in strips], 100).reshape(50, 10)
    classes[:2, :2] = numbers["car"]  # too small to count
    ids = np.repeat(np.arange(50) // 10 * 3, 10).reshape(50, 10) + np.repeat([1, 2, 3], [4, 3, 3])
    concepts = [c for _, first, other in strips for c in (first, other, other)]
    for name, values in (("images/a", classes), ("labels/a", classes), ("out/a", ids)):
        (tmp_path / name).parent.mkdir()
        Image.fromarray(values.astype(np.uint8)).save(f"{name}.png")
    regions = [{"id": number, "concept": c} for number, c in enumerate(concepts, 1)]
    row = json.dumps({"image": "elsewhere/a.png", "output": "out/a.png", "regions": regions})
    (rows := tmp_path / "rows.jsonl").write_text(row)
    assert evaluate_regions(rows, tmp_path, "all") == {
        "things": {"right": 33.3, "vague": 33.3, "wrong": 33.3, "regions": 3},
        "stuff": {"right": 50, "vague": 50, "wrong": 0, "regions": 2},
        "images": 1,
    }
    for text, cause in (
        (f"{row}\n{row}", "row 2: a second row for a"),
        ('{"image": "a.png"}', "row 1: not a row"),
        (row.replace("poodle.n.01", "poodle"), "poodle is not in the vocabulary"),
    ):
        rows.write_text(text)
        with pytest.raises(SemlineError, match=cause):
            evaluate_regions(rows, tmp_path, "all")


def test_names_keep_their_floor_on_msrc(cli, shared, tmp_path):
    data = shared / "data" / "msrc"
    _, rows, _ = cli("regions", *(i.image for i in read_msrc(data)["val"][::17]), "--out", "ids")
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    scores = evaluate_regions("rows.jsonl", data, "val")
    for kind in ("things", "stuff"):
        assert scores[kind]["right"] >= 65 and scores[kind]["wrong"] <= 20
