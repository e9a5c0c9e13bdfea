"""Train the edge network on people's boundaries, and export it."""

import hashlib

from semline.core.files import write_bytes
from semline.network.plugins import import_plugins
from semline.segmentation.training.edgenet import EdgeNet
from semline.segmentation.training.export import export_edge_network
from semline.segmentation.training.module import EdgeModule
from semline.segmentation.training.samples import EdgeSamples, EdgeValidation
from semline.segmentation.training.splits import splits_of
from semline.training.loaders import Loaders
from semline.training.parts import build
from semline.training.run import Run
from semline.training.train_run import train_run


def train(run: Run) -> None:
    config, edges = run.edge_config, run.edge_config.edges
    splits, digest = splits_of(run, config.data.name), hashlib.sha256()
    for item in splits["train"] + splits["val"]:
        digest.update(item.image.read_bytes() + item.labels.read_bytes())
    plugins = import_plugins([config.backbone.target] if config.backbone.target else [])

    def build_all() -> tuple[EdgeModule, Loaders]:
        network = build("model", config.model, config.backbone.spec, edges.width, edges.crop)
        module = EdgeModule(network.train(), config, splits["val"])
        samples = EdgeSamples(config, splits["train"])
        images = EdgeValidation(config, splits["val"])
        # Validation images differ in shape, so they come one at a time.
        return module, Loaders(config, samples, images, 1)

    def save(network: EdgeNet) -> None:
        write_bytes(run.edge_network, export_edge_network(network))

    train_run(run, __name__, digest.hexdigest(), plugins, build_all, save)
