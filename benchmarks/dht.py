"""The Deep Hough Transform at its paper's size against the default detector, a photo at a time.

Its weights are untrained, which changes nothing in its time.
"""

import json
import tempfile
from pathlib import Path

from inputs import grainy_photo
from timing import seconds, trunk_seconds

import semline
from semline.network.allocator import reuse_freed_memory
from semline.network.weights import build_network, save_network
from semline.training.config.composing import compose_config


def main():
    reuse_freed_memory()
    config = compose_config(["model=dht"])
    with tempfile.TemporaryDirectory() as folder:
        photo, weights = Path(folder, "photo.jpg"), Path(folder, "dht.safetensors")
        grainy_photo((1152, 864), 0).save(photo, quality=90)
        network = build_network(config.network, load_pretrained=False)
        save_network(weights, network, config.validation)
        detectors = {
            "dht, fp32": semline.Detector(weights, precision="fp32"),
            "dht, bf16": semline.Detector(weights, precision="bf16"),
            "default": semline.Detector(),
        }
        times = {name: seconds(lambda d=d: d.detect(photo)) for name, d in detectors.items()}
    times["ResNet-50 trunk"] = trunk_seconds()
    print(json.dumps({name: round(1000 * time, 1) for name, time in times.items()}))


if __name__ == "__main__":
    main()
