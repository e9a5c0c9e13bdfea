"""Trainings that are killed, distributed, or started from a script."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import ROOT, TINY, slow, tracked_runs
from safetensors.numpy import load_file

import semline
from semline import SemlineError
from semline.core.files import read_json
from semline.core.model_files import SHIPPED
from semline.datasets.records import read_records
from semline.metrics.evaluation import count_lines
from semline.metrics.lines import scores
from semline.training import provenance
from semline.training import train_run as training
from semline.training.config.composing import compose_config
from semline.training.config.saving import save_config
from semline.training.devices import placement
from semline.training.lines.augment import augment
from semline.training.lines.prepare import prepare
from semline.training.lines.train import train
from semline.training.run import Run

pytestmark = pytest.mark.usefixtures("store")
STAGE = [sys.executable, "-m", "semline.stages", "train"]


def prepared(name, data, *overrides):
    run = Run(Path(name), Path(name))
    save_config(
        run.config_file,
        compose_config([*TINY, *overrides], {"name": name, "data.folder": str(data)}),
    )
    prepare(run)
    augment(run)
    return run


def start(*command, **environment):
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"} | environment
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)


def finish(*processes):
    try:
        return [process.wait(240) for process in processes]
    finally:
        for process in processes:
            process.kill()


def meeting():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free.getsockname()[1])}


def test_a_terminated_training_fails_and_then_resumes_on_any_devices(scenes, store, caplog):
    run = prepared("killed", scenes, "trainer.max_epochs=8")
    process = start(*STAGE, run.work.resolve())
    while not list(run.work.glob("checkpoints/*/last.ckpt")):
        assert process.poll() is None
        time.sleep(0.01)
    process.terminate()
    assert finish(process) == [128 + signal.SIGTERM] and not run.weights.exists()
    assert tracked_runs(store)["killed"].info.status == "KILLED"
    shutil.copytree("killed", "wider")

    changed = prepared("killed", scenes, "trainer.max_epochs=1", "optim.lr=0.002")
    train(changed)
    assert len(read_json(changed.training)["history"]) == 1 and "afresh" in caplog.text

    train(prepared("killed", scenes, "trainer.max_epochs=8"))
    assert "Resuming after epoch" in caplog.text
    resumed = tracked_runs(store)["killed"]
    assert resumed.info.status == "FINISHED" and "resumed_after_epochs" in resumed.data.tags
    assert set(tracked_runs(store)) == {"killed", "killed (2)"}

    unbroken = prepared("unbroken", scenes, "trainer.max_epochs=8")
    train(unbroken)
    ours, theirs = load_file(run.weights), load_file(unbroken.weights)
    assert all(np.array_equal(ours[name], theirs[name]) for name in ours)

    wider = prepared("wider", scenes, "trainer.max_epochs=8", "trainer=ddp_cpu")
    assert finish(start(*STAGE, wider.work.resolve())) == [0]
    ours, theirs = read_json(wider.training), read_json(unbroken.training)
    assert ours["devices"] == 2 and ours["resumed_after"]
    assert [row["lr"] for row in ours["history"]] == pytest.approx(
        [row["lr"] for row in theirs["history"]]
    )


def test_other_code_or_other_contents_of_an_input_make_another_training(scenes, monkeypatch):
    folders = []
    monkeypatch.setattr(training, "fit", lambda *arguments: folders.append(arguments[3]))
    monkeypatch.setattr("semline.training.lines.train._build", lambda _: (None, None))
    shutil.copytree(ROOT / "src/semline", "semline", ignore=shutil.ignore_patterns("models"))
    monkeypatch.setattr(provenance, "_SOURCE", Path.cwd())
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("my_callbacks.py").touch()
    run = prepared("run", scenes, "init=start.onnx", "+callbacks.own._target_=my_callbacks.Own")
    shutil.copy(SHIPPED / "default.onnx", "start.onnx")
    for changed in (
        "semline/cli/main.py",
        "start.onnx",
        "semline/geometry/lines.py",
        "my_callbacks.py",
    ):
        train(run)
        with Path(changed).open("a") as file:
            file.write("\n")
    train(run)
    assert folders[0] == folders[1] and len(set(folders)) == 4


@pytest.mark.parametrize("launcher", ["torchrun", slow("srun"), slow("by hand")])
def test_launched_processes_train_together_and_count_each_image_once(launcher, scenes, store):
    settings = ["trainer.precision=32", "trainer.max_epochs=1", "trainer.accelerator=cpu"]
    command = ["-m", "semline", "train", *TINY, *settings, "--data", scenes, "--name", "ddp"]
    run, place = Run(Path("runs/ddp"), Path("runs/ddp")), meeting()
    if launcher == "torchrun":
        options = [
            "--nproc-per-node=2",
            "--master-addr=127.0.0.1",
            f"--master-port={place['MASTER_PORT']}",
        ]
        processes = [start(sys.executable, "-m", "torch.distributed.run", *options, *command)]
    elif launcher == "srun":
        job = place | {"SLURM_NTASKS": "2", "SLURM_NNODES": "1", "SLURM_NODEID": "0"}
        processes = [
            start(sys.executable, *command, SLURM_PROCID=rank, SLURM_LOCALID=rank, **job)
            for rank in "01"
        ]
    else:
        prepared("runs/ddp", scenes, "hardware.nodes=2", "backbone=mobilenetv3", *settings)
        processes = [start(*STAGE, run.work.resolve(), NODE_RANK=rank, **place) for rank in "01"]
    assert not any(finish(*processes))
    labels, account = read_records(run.split("val")), read_json(run.training)
    assert len(labels) % 2 == 1 and account["devices"] == 2
    assert len(tracked_runs(store)) == 1 and len(list(Path("runs").iterdir())) == 1
    results = semline.Detector(run.weights, precision="fp32").detect_many(
        scenes / r.image for r in labels
    )
    pairs = [(found.to_record(), true) for found, true in zip(results, labels, strict=True)]
    alone = scores(count_lines(pairs).sum(0))
    assert account["history"][-1]["val_hiou"] == pytest.approx(alone["hiou"], abs=0.05)


@pytest.mark.parametrize(("visible", "expected"), [(1, [0] * 4), (4, [0, 1, 2, 3])])
def test_under_srun_each_task_takes_its_own_gpu(visible, expected, monkeypatch):
    job = {"SLURM_NTASKS": "8", "SLURM_NNODES": "2", "SLURM_NTASKS_PER_NODE": "4"}
    for name, value in job.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: visible)
    arguments = placement(compose_config([]).hardware)
    assert [device.index for device in arguments["strategy"].parallel_devices] == expected
    assert arguments["num_nodes"] == 2
    with pytest.raises(SemlineError, match="do not fit the 8 processes"):
        placement(compose_config(["trainer.devices=3"]).hardware)


@pytest.mark.slow
def test_a_script_without_a_main_guard_trains_under_spawn_with_lasting_workers(scenes):
    Path("sitecustomize.py").write_text(
        "import multiprocessing, sys\n"
        "multiprocessing.set_start_method('spawn', force=True)\n"
        "if '--multiprocessing-fork' in sys.orig_argv: print(file=open('workers', 'a'))\n"
    )
    overrides = [
        *TINY,
        "hardware.workers=1",
        "trainer.limit_train_batches=2",
        "trainer.limit_val_batches=0",
    ]
    Path("script.py").write_text(
        f"import semline\nsemline.train({overrides}, data={str(scenes)!r}, name='x')"
    )
    assert finish(start(sys.executable, "script.py", PYTHONPATH=str(Path.cwd()))) == [0]
    assert len(read_json(Path("runs/x/training.json"))["history"]) == 4
    assert Path("workers").read_text() == "\n" and len(list(Path("runs").iterdir())) == 1
