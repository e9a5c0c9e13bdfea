"""Copies of the project in which the real dvc.yaml files run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from conftest import ROOT


def sh(command, folder):
    names = {
        f"GIT_{role}_{field}": "test"
        for role in ("AUTHOR", "COMMITTER")
        for field in ("NAME", "EMAIL")
    }
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {
        k: v for k, v in os.environ.items() if not k.startswith(("MLFLOW_TRACKING", "DVC_ROOT"))
    }
    done = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=environment | names | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def stages_run(output):
    return re.findall(r"Running stage '(.*)'", output)


def copy_project(folder, *pipelines):
    for name in ("conf", "src/semline", "pipelines/hydra_plugins"):
        shutil.copytree(
            ROOT / name,
            folder / name,
            ignore=shutil.ignore_patterns("*.onnx", "*.gz", "__pycache__"),
        )
    for name in (
        *pipelines,
        "src/stage.py",
        ".gitignore",
        ".dvcignore",
        ".dvc/config",
        ".dvc/.gitignore",
    ):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    return folder
