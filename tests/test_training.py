"""Real trainings of a tiny network, including killed and distributed ones."""

import os
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import TINY
from mlflow import MlflowClient
from PIL import Image
from safetensors.numpy import load_file

import semline
from semline.base.files import read_json
from semline.datasets.records import Record, read_records, write_records
from semline.geometry.lines import as_lines, points_along
from semline.metrics.evaluation import count_lines
from semline.metrics.lines import scores
from semline.stages.augment import augment
from semline.stages.paths import Run
from semline.stages.prepare import prepare
from semline.stages.train import train
from semline.training.config import compose_config, save_config
from semline.training.views import Augmenter


def prepared(name, data, *overrides):
    run = Run(Path(name), Path(name), data)
    save_config(run.work / "config.yaml", compose_config([*TINY, *overrides]))
    prepare(run)
    augment(run)
    return run


def start(run, **environment):
    command = [sys.executable, "-m", "semline.stages.train", run.work, run.results, run.data]
    return subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL)


def tracked(store="mlflow.db"):
    client = MlflowClient(f"sqlite:///{Path(store).resolve()}")
    return client, client.search_runs([client.get_experiment_by_name("semline").experiment_id])


def test_a_sweep_learns_and_is_tracked_where_the_user_says(cli, scenes, tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/own.db")
    status, rows, _ = cli(
        "train",
        "-m",
        *TINY,
        "trainer.max_epochs=12",
        "trainer.validate_every=12",
        "regression=true,false",
        "--data",
        scenes,
    )
    assert status == 0 and not Path("mlflow.db").exists()
    client, runs = tracked("own.db")
    assert sorted(run.data.params["regression"] for run in runs) == ["False", "True"]
    for row in rows:
        assert (
            row["auc_f"] > read_json(Path(row["run"], "details.json"))["centre_line"]["auc_f"] + 15
        )
    assert {run.data.metrics["test_auc_f"] for run in runs} == {row["auc_f"] for row in rows}
    assert "gallery.jpg" in [file.path for file in client.list_artifacts(runs[0].info.run_id)]
    history = read_json(Path(rows[0]["run"], "training.json"))["history"]
    assert history[-1]["train_regression"] < 0.9 * history[0]["train_regression"]
    assert cli("detect", scenes / "0000.jpg", "--model", rows[0]["run"])[1][0]["lines"]


def test_a_killed_training_resumes_to_the_same_weights_in_the_same_mlflow_run(scenes):
    run = prepared("killed", scenes, "trainer.max_epochs=8")
    process = start(run)
    while not list(run.work.glob("checkpoints/*/last.ckpt")):
        assert process.poll() is None
        time.sleep(0.01)
    process.kill()
    process.wait()
    assert not run.weights.exists()

    changed = prepared("killed", scenes, "trainer.max_epochs=1", "optim.lr=0.002")
    train(changed)
    assert [row["epoch"] for row in read_json(changed.training)["history"]] == [1]

    train(prepared("killed", scenes, "trainer.max_epochs=8"))
    client, runs = tracked()
    (resumed,) = [r for r in runs if r.data.params["trainer.max_epochs"] == "8"]
    steps = [m.step for m in client.get_metric_history(resumed.info.run_id, "seconds")]
    assert steps.count(1) == 1 and set(steps) == set(range(1, 9))

    unbroken = prepared("unbroken", scenes, "trainer.max_epochs=8")
    train(unbroken)
    ours, theirs = load_file(run.weights), load_file(unbroken.weights)
    assert all(np.array_equal(ours[name], theirs[name]) for name in ours)


@pytest.mark.parametrize("layout", ["two processes", "two nodes"])
def test_distributed_validation_counts_each_image_once(layout, scenes):
    settings = ["hardware.precision=fp32", "trainer.max_epochs=1"]
    if layout == "two processes":
        semline.train([*TINY, "trainer=ddp_cpu", *settings], data=scenes, name="ddp")
        run = Run(Path("runs/ddp"), Path("runs/ddp"), scenes)
    else:
        run = prepared(
            "ddp", scenes, "trainer=cpu", "hardware.nodes=2", "backbone=mobilenetv3", *settings
        )
        with socket.create_server(("127.0.0.1", 0)) as free:
            meeting = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free.getsockname()[1])}
        nodes = [start(run, NODE_RANK=rank, GLOO_SOCKET_IFNAME="lo", **meeting) for rank in "01"]
        try:
            assert [node.wait(180) for node in nodes] == [0, 0]
        finally:
            for node in nodes:
                node.kill()
    labels, training = read_records(run.split("val")), read_json(run.training)
    assert len(labels) % 2 == 1 and training["devices"] == 2 and len(tracked()[1]) == 1
    results = semline.Detector(run.work, precision="fp32").detect_many(
        scenes / r.image for r in labels
    )
    alone = scores(
        count_lines([(r.to_record(), t) for r, t in zip(results, labels, strict=True)]).sum(0)
    )
    assert training["history"][-1]["val_hiou"] == pytest.approx(alone["hiou"], abs=0.05)


def test_the_shipped_model_is_fine_tuned_without_a_download_and_no_run_is_replaced(scenes):
    overrides = ["experiment=finetune", "trainer.max_epochs=1", "trainer.limit_train_batches=2"]
    rows = [semline.train(overrides, data=scenes, name="mine") for _ in range(2)]
    assert [row["run"] for row in rows] == ["runs/mine", "runs/mine-2"]
    assert rows[0]["auc_f"] > 85


def test_a_teacher_stands_in_for_labels_that_mark_nothing(scenes):
    shutil.copytree(scenes, "unlabelled")
    records = [
        replace(r, lines=as_lines([]), primary=None) for r in read_records(scenes / "labels.jsonl")
    ]
    write_records(Path("unlabelled/labels.jsonl"), records)
    overrides = [
        "experiment=finetune",
        "head.image_size=84",
        "optim.lr=0.004",
        "trainer.max_epochs=3",
        "loss.teacher_share=1",
    ]

    def best_score(*more):
        run = semline.train([*overrides, *more], data="unlabelled")["run"]
        return semline.Detector(run, threshold=0).detect(scenes / "0000.jpg").primary.score

    assert best_score("teacher=default") > 0.3 > 3 * best_score()


def test_lines_follow_their_pixels_through_crops_turns_and_flips(tmp_path):
    y, x = np.indices((200, 300)) + 0.5
    Image.fromarray((128 + 6 * (y - 80 - x / 6)).clip(0, 255).astype(np.uint8)).save("ramp.png")
    record = Record("ramp.png", 300, 200, as_lines([0, 80, 300, 130]))
    config = compose_config(
        ["experiment=grid", "augment.colour=0", "augment.blank=0", "augment.strong_turn=0.4"]
    )
    for seed in range(20):
        view = Augmenter(config.augment, 200)(tmp_path, record, np.random.default_rng(seed))
        columns, rows = points_along(view.lines[0] * 200, 50).astype(int).T
        assert view.pixels[rows, columns].mean() == pytest.approx(128, abs=3)


def test_slnet_hlw_trains_on_horizons_even_outside_the_frame(scenes):
    shutil.copytree(scenes, "hlw/images")
    records = read_records(scenes / "labels.jsonl")[:12]
    centred = [(r.lines[0] - [r.width / 2, r.height / 2] * 2) * [1, -1, 1, -1] for r in records]
    centred[0] += [0, 500, 0, 500]
    rows = [",".join([r.image, *map(str, line)]) for r, line in zip(records, centred, strict=True)]
    Path("hlw/metadata.csv").write_text("\n".join(rows))
    Path("hlw/split").mkdir()
    for split, part in (("train", records[:6]), ("val", records[6:9]), ("test", records[9:])):
        Path(f"hlw/split/{split}.txt").write_text("\n".join(r.image for r in part))
    small = [
        "backbone=resnet18",
        "backbone.pretrained=false",
        "head.image_size=64",
        "head.width=16",
    ]
    run = semline.train(["experiment=slnet_hlw", "trainer=short", *small], data="hlw")["run"]
    assert [len(r.lines) for r in read_records(Path(run, "predictions.jsonl"))] == [1] * 3
    assert semline.evaluate_horizon(Path(run, "predictions.jsonl"), "hlw")["images"] == 3
