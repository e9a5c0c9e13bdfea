"""`semline compare` and `semline evaluate`, on predictions, models, runs and sweeps."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image

import semline
from semline.core.files import write_json
from semline.core.model_files import SHIPPED
from semline.datasets.records import Record, read_records, write_records
from semline.geometry.lines import as_lines
from semline.metrics.paired import _better
from semline.reports.sweeps import sweep_table


@pytest.fixture
def labels():
    heights = np.random.default_rng(0).uniform(10, 50, 40)
    records = [
        Record(f"<i>{i}.jpg", 80, 60, as_lines([0, y, 80, y]), 0) for i, y in enumerate(heights)
    ]
    write_records(Path("set/labels.jsonl"), records)
    for record in records:
        Image.new("RGB", (80, 60), "grey").save(Path("set", record.image))
    return records


def shifted(path, labels, shifts):
    moved = [replace(r, lines=r.lines + [0, s, 0, s]) for r, s in zip(labels, shifts, strict=True)]
    write_records(Path(path), moved)


def test_pairing_shows_a_small_difference_that_separate_intervals_hide(cli, labels):
    noise = np.random.default_rng(1).uniform(0, 8, 40)
    shifted("a.jsonl", labels, noise)
    shifted("b.jsonl", labels, noise + 0.3 + 5 * (np.arange(40) == 7))
    _, (found,), _ = cli("compare", "a.jsonl", "b.jsonl", "--data", "set", "--out", "page")
    a, b = (cli("evaluate", "lines", f"{side}.jsonl", "--data", "set")[1][0] for side in "ab")
    for name in ("auc_a", "auc_f", "hiou", "ea_f"):
        assert found[name]["difference"] == pytest.approx(a[name] - b[name], abs=0.011)
        assert 0 < found[name]["interval"][0] < found[name]["difference"]
        assert a["intervals"][name][0] < b["intervals"][name][1]
    images = [json.loads(row) for row in Path("page/images.jsonl").read_text().splitlines()]
    assert np.argmax([row["a"]["hiou"] - row["b"]["hiou"] for row in images]) == 7
    page = Path("page/index.html").read_text()
    assert page.split("<h4>")[1].startswith("&lt;i&gt;7.jpg") and "<i>" not in page
    assert "exists" in cli("compare", "a.jsonl", "b.jsonl", "--data", "set", "--out", "page")[2]
    same = cli("compare", "a.jsonl", "a.jsonl", "--data", "set")[1][0]["auc_f"]
    assert (same["difference"], same["interval"]) == (0, [0, 0])


def save_run(folder, labels, shift, seed=0, lr=1, started=0):
    """A run whose lines are `shift` pixels off. Returns its scores."""
    folder = Path(folder)
    shifted(folder / "predictions.jsonl", labels, [shift] * len(labels))
    config = {
        "seed": seed,
        "overrides": ["experiment=any", f"optim.lr={lr}", f"seed={seed}"],
        "optim": {"_target_": "torch.optim.SGD", "lr": lr},
        "data": {"name": "own", "folder": "set"},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    scores = semline.evaluate_lines(folder, "set")
    write_json(folder / "details.json", {"images": scores.pop("images")})
    write_json(folder / "metrics.json", scores)
    write_json(folder / "training.json", {"started": started})
    return scores


def test_seeds_give_a_mean_and_a_spread_but_other_settings_do_not(cli, labels):
    each = [save_run(f"sweep/{i}", labels, 1 + 2 * i, seed=i)["auc_f"] for i in range(3)]
    found = cli("compare", "sweep", "sweep/0,sweep/2", "--data", "set")[1][0]
    assert found["seeds"] == [3, 2] and found["auc_f"]["better"] == "unclear"
    assert found["auc_f"]["a"] == pytest.approx(np.mean(each), abs=0.011)
    assert found["auc_f"]["a_spread"] == pytest.approx(np.std(each, ddof=1), abs=0.011)
    assert found["auc_f"]["interval"][0] < -3 < 3 < found["auc_f"]["interval"][1]
    assert "are one seed" in cli("compare", "sweep/0,sweep/0", "sweep/1")[2]

    save_run("sweep/1", labels, 3, seed=1, lr=2)
    for side in ("sweep", "sweep/0,sweep/1"):
        assert "more than their seed" in cli("compare", side, "sweep/0")[2]


def test_one_seed_a_side_gives_no_verdict_but_the_spread_of_the_committed_seeds(cli, labels):
    each = [save_run(f"results/s{i}", labels, 1 + 2 * i, seed=i)["auc_f"] for i in range(3)]
    _, (found,), said = cli("compare", "s0", "s1", "--out", "page")
    assert found["auc_f"]["interval"][0] > 0 and found["auc_f"]["better"] is None
    page = Path("page/index.html").read_text()
    for text in (said, page):
        assert "No verdict" in text and f"{np.std(each, ddof=1):.1f} in auc_f" in text
    assert "<td>A</td>" not in page


def test_two_seeds_a_side_must_lie_further_apart_than_a_bootstrap_asks():
    assert _better(np.array([82.0, 83.0]), np.array([80.0, 81.0]), 1, 3) == "unclear"
    assert _better(np.array([80.0, 81.0]), np.array([88.0, 89.0]), -9, -7) == "b"


def test_a_name_with_two_meanings_is_refused_and_a_path_means_itself(cli, labels):
    committed, swept = save_run("results/frozen", labels, 1), save_run("runs/frozen/a", labels, 9)
    Path("runs/frozen/splits").mkdir()  # DVC has trained the variant there too
    found = cli("compare", "runs/frozen", "results/frozen")[1][0]
    assert [found["auc_f"][side] for side in "ab"] == [swept["auc_f"], committed["auc_f"]]
    assert "could be runs/frozen or results/frozen" in cli("compare", "frozen", "runs/frozen")[2]
    shutil.rmtree("runs/frozen/a")
    assert cli("compare", "runs/frozen", "frozen")[1][0]["sources"] == [["results/frozen"]] * 2
    shutil.rmtree("runs/frozen")
    assert "runs/frozen: not found" in cli("compare", "runs/frozen", "frozen")[2]
    save_run("runs/default", labels, 1)
    assert "default.onnx or runs/default" in cli("compare", "default", "frozen")[2]


def test_a_sweep_has_a_row_and_a_comparison_for_each_arm(cli, labels):
    def train(lr, seed, shift, copy="", started=1):
        folder = f"runs/lr/optim.lr={lr},seed={seed}{copy}"
        return save_run(folder, labels, shift, seed, lr, started)["auc_f"]

    train(2, 0, 20, started=0)  # which is trained again
    baseline = [train(2, 0, 8, copy="-2"), train(2, 1, 8.5)]
    better = [train(1, 0, 1, started=2), train(1, 1, 1.5, started=2)]
    Path("runs/lr/multirun.yaml").touch()
    Path("runs/lr/crashed").mkdir()
    Path("runs/lr/crashed/config.yaml").write_text("seed: 0")

    _, first, second, *notes = sweep_table(Path("runs/lr")).splitlines()
    for row, arm, seeds in ((first, "optim.lr=2", baseline), (second, "optim.lr=1", better)):
        assert row.split()[:3] == [arm, "2", "40"]
        assert f"{np.mean(seeds):.1f} ± {np.std(seeds, ddof=1):.1f}" in row
    assert "crashed" in notes[-1]

    _, (found,), said = cli("compare", "lr", "--out", "pages")
    assert found["arms"] == ["optim.lr=1", "optim.lr=2"] and first in said
    assert found["auc_f"]["better"] == "a" and "<td>A</td>" in Path(found["page"]).read_text()
    listed = "runs/lr/optim.lr=1,seed=0,runs/lr/optim.lr=1,seed=1"
    assert cli("compare", listed, "runs/lr/optim.lr=2")[1][0]["auc_f"] == found["auc_f"]


def test_the_advice_to_skip_unmatched_images_can_be_followed(cli, labels):
    shifted("a.jsonl", labels[:30], [1] * 30)
    shifted("b.jsonl", labels[10:], [2] * 30)
    save_run("a", labels[:30], 1)
    save_run("b", labels[10:], 2)
    for sides in (("a.jsonl", "b.jsonl"), ("a", "b")):
        command = "compare", *sides, "--data", "set"
        assert "--unmatched skip" in cli(*command)[2]
        assert cli(*command, "--unmatched", "skip")[1][0]["images"] == 20


@pytest.fixture
def photos(scenes):
    records = read_records(scenes / "labels.jsonl")[:4]
    write_records(Path("set/labels.jsonl"), records)
    for record in records:
        shutil.copy(scenes / record.image, "set")
    return records


@pytest.mark.parametrize(("task", "command"), [("lines", "detect"), ("horizon", "horizon")])
def test_a_model_scores_as_its_predictions_do(cli, photos, task, command):
    Path("found.jsonl").write_text("\n".join(map(json.dumps, cli(command, "set")[1])))
    saved, live = (
        cli("evaluate", task, name, "--data", "set")[1][0] for name in ("found.jsonl", "default")
    )
    score = "auc" if task == "horizon" else "hiou"
    assert 20 < live[score] == pytest.approx(saved[score], abs=0.05)


def test_a_run_is_scored_on_its_test_images_or_on_other_data_by_its_model(cli, photos):
    saved = save_run("run", photos[:2], 9)
    write_records(Path("run/splits/test.jsonl"), photos[:2])
    shutil.copy(SHIPPED / "default.onnx", "run/model.onnx")
    found = cli("compare", "run", "default", "--data", "set")[1][0]
    assert found["images"] == 2 and found["hiou"]["a"] == saved["hiou"] < found["hiou"]["b"]

    shifted("set/labels.jsonl", photos, [3] * 4)  # another data set, with the same file names
    found = cli("compare", "run", "default", "--data", "set")[1][0]
    assert found["images"] == 4 and found["auc_f"]["difference"] == 0


def save_arrays(*arrays):
    Path("dht").mkdir()
    for index, array in enumerate(arrays):
        np.save(f"dht/{index}.npy", array)


@pytest.fixture
def wide_labels():
    lines = [[0, 50, 800, 100], [200, 0, 400, 200]]
    records = [Record(f"{i}.jpg", 800, 200, as_lines(line), 0) for i, line in enumerate(lines)]
    write_records(Path("set/labels.jsonl"), [*records, Record("2.jpg", 800, 200, as_lines([]))])


@pytest.mark.parametrize(
    "arrays",
    [
        ([[50, 0, 100, 799]], [[0, 200, 199, 400]], []),
        ([[100, 0, 200, 399]], [[0, 100, 399, 200]], [[0, 0, 0, 0]]),
    ],
    ids=["the images' pixels", "400x400"],
)
def test_deep_houghs_arrays_are_read_in_either_frame(wide_labels, arrays):
    save_arrays(*arrays)
    found = semline.evaluate_lines("dht", "set")
    assert (found["ea_f95"], found["images"], found["auc_a"]) == (100, 3, None)
    assert "auc_a" not in semline.compare("dht", "set/labels.jsonl", "set")


@pytest.mark.parametrize(
    ("array", "message"),
    [
        ([[0, 100, 100, 0]], "both their images and a 400x400"),
        ([[0, 50, 799, 100]], "neither their images nor"),
        ({"coords": [[50, 0, 100, 799]]}, "not an array of numbers"),
        ([[1, 2]], "not [N, 4]"),
    ],
)
def test_arrays_of_unknown_meaning_are_refused(cli, wide_labels, array, message):
    save_arrays(array, [], [])
    status, _, said = cli("evaluate", "lines", "dht", "--data", "set")
    assert status == 1 and message in said
