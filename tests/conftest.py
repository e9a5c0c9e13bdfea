import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from PIL import Image

from semline import Detector
from semline.cli.main import main
from semline.datasets.synthetic import write_scenes

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent
TINY = ["experiment=quickstart", "head.image_size=48", "backbone.layers=[0,1]", "head.width=64"]


def slow(*values):
    """A case of a parametrised test that only `make test-slow` runs."""
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Every test works in a folder of its own, with no hub and no outside data or tracking."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("DVC_NO_ANALYTICS", "1")
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path / ".dvc-site"))
    for name in ("SEMLINE_DATA", "MLFLOW_TRACKING_URI", "DVC_ROOT"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    from mlflow import MlflowClient

    path = tmp_path_factory.mktemp("store") / "mlflow.db"
    MlflowClient(f"sqlite:///{path}").search_experiments()
    return path


@pytest.fixture
def store(empty_store, tmp_path):
    """The project's MLflow store, copied because making one takes seconds."""
    from mlflow import MlflowClient

    return MlflowClient(f"sqlite:///{shutil.copy(empty_store, tmp_path)}")


def tracked_runs(client, experiment="semline"):
    found = client.get_experiment_by_name(experiment).experiment_id
    return {run.info.run_name: run for run in client.search_runs([found])}


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the real data sets are not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def detector():
    return Detector()


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    write_scenes(folder, 60)
    return folder


@pytest.fixture(scope="session")
def landscape():
    """A real photo, which scikit-learn ships."""
    from sklearn.datasets import load_sample_image

    return Image.fromarray(load_sample_image("china.jpg"))


def seascape(angle=0.0, width=600, height=400, level=0.45):
    """Sky over a rippled sea, with the horizon rising to the right by `angle` degrees."""
    y, x = np.mgrid[:height, :width] + 0.5
    turn = np.radians(angle)
    below = (y - level * height) * np.cos(turn) + (x - width / 2) * np.sin(turn)
    along = (x - width / 2) * np.cos(turn) - (y - level * height) * np.sin(turn)
    sky = np.array([190, 212, 236]) + below[..., None] / height * [190, 130, 40]
    grain = np.random.default_rng(0).normal(0, 12, (300, 80))
    ripples = grain[(below / height * 200).astype(int) % 300, (along / width * 50).astype(int) % 80]
    sea = np.array([25, 85, 135]) + ripples[..., None]
    water = (below[..., None] + 0.5).clip(0, 1)
    return Image.fromarray((sky * (1 - water) + sea * water).clip(0, 255).astype(np.uint8))


@pytest.fixture
def cli(capsys):
    """Run a command. Returns its exit status, its rows and its messages."""

    def run(*arguments):
        message = ""
        try:
            status = main([os.fspath(word) for word in arguments])
        except SystemExit as stop:
            status, message = (1, stop.code) if isinstance(stop.code, str) else (stop.code, "")
        captured = capsys.readouterr()
        return (
            status,
            [json.loads(row) for row in captured.out.splitlines()],
            captured.err + message,
        )

    return run
