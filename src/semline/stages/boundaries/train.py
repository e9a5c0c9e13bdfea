"""Train the edge network on people's boundaries, and export it."""

import hashlib

from semline.base.files import write_bytes
from semline.network.edge_export import export_edge_network
from semline.network.edgenet import EdgeNet
from semline.network.plugins import import_plugins
from semline.stages.boundaries.data import splits_of
from semline.stages.run import Run, run_stage
from semline.stages.training import train_run
from semline.tasks.edges.module import EdgeModule
from semline.tasks.edges.samples import EdgeSamples, EdgeValidation
from semline.training.loaders import Loaders


def train(run: Run) -> None:
    config = run.edge_config
    splits, digest = splits_of(run, config.data.name), hashlib.sha256()
    for item in splits["train"] + splits["val"]:
        digest.update(item.image.read_bytes() + item.labels.read_bytes())
    plugins = import_plugins([config.backbone.target] if config.backbone.target else [])

    def build() -> tuple[EdgeModule, Loaders]:
        network = EdgeNet(config.backbone.spec, config.edges.width, config.edges.crop)
        samples, images = (
            EdgeSamples(config, splits["train"]),
            EdgeValidation(config, splits["val"]),
        )
        # Validation images differ in shape, so they come one at a time.
        return EdgeModule(network.train(), config, splits["val"]), Loaders(
            config, samples, images, 1
        )

    def save(network: EdgeNet) -> None:
        write_bytes(run.edge_network, export_edge_network(network))

    train_run(run, "semline.stages.boundaries.train", digest.hexdigest(), plugins, build, save)


if __name__ == "__main__":
    run_stage(train)
