"""Train the edge network on people's boundaries, and export it."""

import hashlib
import shutil

import lightning

from semline.base.errors import exit_on_error
from semline.base.files import write_bytes, write_json
from semline.network.allocator import reuse_freed_memory
from semline.network.edge_export import export_edge_network
from semline.network.edgenet import EdgeNet
from semline.stages.boundaries.paths import EDGE_NETWORK, TRAINING, WORK, config_of, splits_of
from semline.training.config import fingerprint
from semline.training.edge_module import EdgeModule
from semline.training.edge_samples import EdgeSamples, EdgeValidation
from semline.training.fit import fit
from semline.training.loaders import Loaders


def train() -> None:
    config = config_of()
    splits = splits_of(config, config.data.name)
    digest = hashlib.sha256()
    for item in splits["train"] + splits["val"]:
        digest.update(item.image.read_bytes() + item.labels.read_bytes())
    reuse_freed_memory()
    lightning.seed_everything(config.seed, verbose=False)
    network = EdgeNet(config.backbone, config.edges.width, config.edges.crop)
    module = EdgeModule(network.train(), config, splits["val"])
    # Validation images differ in shape, so they come one at a time.
    data = Loaders(config, EdgeSamples(config, splits["train"]), EdgeValidation(splits["val"]), 1)
    checkpoints = WORK / "checkpoints" / fingerprint(config, digest.hexdigest())
    if training := fit("edges", config, module, data, checkpoints, digest.hexdigest()):
        write_bytes(EDGE_NETWORK, export_edge_network(network))
        write_json(TRAINING, training)
        shutil.rmtree(checkpoints)


if __name__ == "__main__":
    with exit_on_error():
        train()
