"""Time SLNet beside the same network built the way its authors' is."""

import argparse
import copy
import tempfile
from pathlib import Path

import numpy as np
import torch
from timing import seconds
from torch.nn import functional

import semline
from semline.datasets.records import Record, read_records
from semline.detection.torch_model import TorchModel
from semline.metrics.evaluation import count_lines, summarise_lines
from semline.metrics.lines import hiou, scores
from semline.metrics.pairing import pair_records
from semline.network.allocator import reuse_freed_memory
from semline.network.precision import autocast
from semline.network.weights import build_network, save_network
from semline.training.config.composing import compose_config

CPU = torch.device("cpu")


def plain_logits(network, image, lines):
    """fp32, the feature maps expanded for each line, and 200 lines a call."""
    maps, outputs = network.backbone(network.backbone.normalise(image).contiguous()), []
    share = torch.linspace(0, 1, network.spec.pooling.points)[:, None]
    for part in lines[0].split(200):
        grid = (part[:, None, :2] * (1 - share) + part[:, None, 2:] * share)[:, None] * 2 - 1
        pooled = [
            functional.grid_sample(
                m.expand(len(part), -1, -1, -1), grid, padding_mode="border", align_corners=False
            )
            for m in maps
        ]
        joined = torch.cat([functional.normalize(p.flatten(1)) for p in pooled], 1)
        outputs.append(network.classify(network.fc2(network.fc1(joined).relu()).relu()))
    return torch.cat(outputs)


def step_seconds(network, logits_of, fused):
    optimiser = torch.optim.SGD(
        network.parameters(), 1e-6, momentum=0.9, weight_decay=5e-4, fused=fused
    )

    def step():
        optimiser.zero_grad()
        functional.cross_entropy(logits_of(), torch.arange(200) % 2).backward()
        optimiser.step()

    return seconds(step, 3)


def time_networks():
    config = compose_config(["experiment=slnet_paper"])
    ours = build_network(config.network, load_pretrained=False)
    plain = copy.deepcopy(ours).to(memory_format=torch.contiguous_format)
    image, lines = torch.randint(256, (1, 400, 400, 3), dtype=torch.uint8), ours.candidates[None]
    with torch.no_grad():
        plain_detection = seconds(lambda: plain_logits(plain, image, lines))
    plain_step = step_seconds(plain, lambda: plain_logits(plain, image, lines[:, :200]), False)
    reuse_freed_memory()  # as our commands do; it cannot be undone, so the baseline came first
    with tempfile.TemporaryDirectory() as folder:
        save_network(path := Path(folder, "model.safetensors"), ours, config.validation)
        model = TorchModel(path, None, "auto")
    our_detection = seconds(lambda: model.propose(image[0].numpy()))
    our_step = step_seconds(
        ours, autocast(CPU, "auto")(lambda: ours(image, lines[:, :200])[0][0]), True
    )
    print("| what | ours, s | baseline, s | faster by |\n|---|---|---|---|")
    for what, a, b in (
        ("detection", our_detection, plain_detection),
        ("training step", our_step, plain_step),
    ):
        print(f"| {what} | {a:.2f} | {b:.2f} | {b / a:.1f}x |")


def time_scoring():
    rng = np.random.default_rng(0)
    for images in (174, 1740):
        pairs = [[Record("", 1, 1, rng.random((n, 4)), 0) for n in (3, 2)] for _ in range(images)]
        time = seconds(lambda pairs=pairs: summarise_lines(pairs, count_lines(pairs)), 1)
        print(f"Scoring {images} images, with intervals: {time:.2f} s")
    for count in (200, 500):
        time = seconds(lambda n=count: hiou(rng.random((n, 4)), rng.random((2, 4))), 1)
        print(f"HIoU of {count} lines: {time:.2f} s")
    for count in (1000, 10000):
        namesakes = [Record(f"s{i}/frame.jpg", 1, 1, np.empty((0, 4))) for i in range(count)]
        time = seconds(lambda rows=namesakes: pair_records(rows, rows), 1)
        print(f"Pairing {count} images of one name: {time:.2f} s")


def compare_precisions(run, data):
    labels = read_records(run / "splits/test.jsonl")
    for precision in ("bf16", "fp32"):
        detector = semline.Detector(run, precision=precision)
        pairs = [(detector.detect(data / label.image).to_record(), label) for label in labels]
        found = scores(count_lines(pairs).sum(0))
        print(precision, {name: round(found[name], 2) for name in ("auc_a", "auc_p", "auc_r")})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--run", type=Path, help="also score this trained run in bf16 and in fp32")
    parser.add_argument("--data", type=Path, default=Path("data/sel"))
    options = parser.parse_args()
    time_scoring()
    if options.run:
        compare_precisions(options.run, options.data)
    time_networks()
