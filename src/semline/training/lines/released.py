"""Take an earlier release's detectors from the git history, as the next ones' starting points."""

import subprocess
import tempfile
from pathlib import Path

from semline.core.errors import SemlineError
from semline.network.onnx_weights import load_exported_network
from semline.network.weights import build_network, save_network


def _restore(commit: str, name: str, out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, Path(folder, "model.onnx").open("wb") as file:
        command = ["git", "show", f"{commit}:src/semline/models/{name}.onnx"]
        if subprocess.run(command, stdout=file, check=False).returncode:
            raise SemlineError(f"this clone lacks the commit {commit}; run `git fetch --unshallow`")
        network, header = load_exported_network(Path(file.name))
    # The file has eight bits of each weight. Blocks that were never trained get their exact ones
    # back, so that an ensemble can share them with a frozen backbone.
    pretrained = build_network(network.spec, network.spec.backbone.pretrained).named_parameters()
    exact = {key: p for key, p in pretrained if ".blocks." in key and not p.requires_grad}
    network.load_state_dict(exact, strict=False)
    save_network(out / f"{name}.safetensors", network, header.decoding)


def restore(commit: str, out: Path) -> None:
    for name in ("default", "accurate"):
        _restore(commit, name, out)
