"""Logging to a real MLflow server, serving the logged model, and what a run says of its code."""

import base64
import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from conftest import TINY, tracked_runs
from mlflow import MlflowClient

import semline
from semline.training import provenance


@contextmanager
def serving(*arguments, ready):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    command = ["mlflow", *arguments, "--host", "127.0.0.1", "--port", port, "--workers", "1"]
    server = subprocess.Popen(command, env=environment, start_new_session=True)
    try:
        for _ in range(600):
            assert server.poll() is None
            try:
                urllib.request.urlopen(f"http://127.0.0.1:{port}/{ready}").close()
                break
            except OSError:
                time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def test_a_run_on_a_server_has_its_curves_pictures_and_a_model_that_answers(
    scenes, store, monkeypatch
):
    Path("mlflow.db").rename("server.db")
    with serving("server", "--backend-store-uri", "sqlite:///server.db", ready="health") as url:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", url)
        row = semline.train([*TINY, "trainer.max_epochs=1"], data=scenes, name="remote")
        client = MlflowClient(url)
        run = tracked_runs(client)["remote"]
        assert run.data.metrics["test_auc_f"] == row["auc_f"] and not Path("mlflow.db").exists()
        assert len(client.get_metric_history(run.info.run_id, "step_loss")) == 12
        files = {file.path for file in client.list_artifacts(run.info.run_id)}
        assert files >= {"curves.png", "gallery.jpg", "config.yaml", "predictions.jsonl"}

        model = ["-m", run.data.tags["model"], "--env-manager", "local"]
        with serving("models", "serve", *model, ready="ping") as served:
            photo = base64.b64encode((scenes / "0000.jpg").read_bytes()).decode()
            body = json.dumps({"dataframe_records": [{"image": photo}]}).encode()
            request = urllib.request.Request(
                f"{served}/invocations", body, {"Content-Type": "application/json"}
            )
            (answer,) = json.load(urllib.request.urlopen(request))["predictions"]
    expected = semline.Detector(row["run"]).detect(scenes / "0000.jpg").to_row()
    assert answer["lines"][0] == pytest.approx(expected["lines"][0], abs=0.05)


def test_a_run_records_the_patch_that_turns_its_commit_into_its_code(tmp_path, monkeypatch):
    def git(command):
        identity = "-c user.name=test -c user.email=test"
        return subprocess.check_output(f"git {identity} {command}", shell=True, text=True)

    monkeypatch.setattr(provenance, "_SOURCE", tmp_path)
    assert provenance.code_state()["commit"] == "none"
    Path("conf").mkdir()
    Path("conf/old.yaml").write_text("lr: 1\n")
    git("init -q && git add -A")
    git("commit -qm start")
    assert "changes" not in provenance.code_state()

    Path("conf/old.yaml").write_text("lr: 2\n")
    Path("conf/new.yaml").write_text("seed: 3\n")
    Path("private.yaml").write_text("not a recipe\n")
    state = provenance.code_state()
    assert state["commit"] == git("rev-parse HEAD").strip() and "private" not in state["changes"]
    git("stash -qu")
    subprocess.run(["git", "apply"], input=state["changes"], text=True, check=True)
    assert (
        Path("conf/old.yaml").read_text() + Path("conf/new.yaml").read_text() == "lr: 2\nseed: 3\n"
    )
