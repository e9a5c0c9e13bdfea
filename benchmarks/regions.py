"""Time boundaries and naming against the ResNet-50 trunk: `python benchmarks/regions.py`.

All of it runs on one thread, and is counted in processor time.
"""

import statistics
import time
from functools import partial

import cv2
import timm
import torch
from PIL import Image
from sklearn.datasets import load_sample_image

import semline


def processor_seconds(work, repeats=3):
    times = []
    for _ in range(repeats + 1):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times[1:])


def main():
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    trunk = timm.create_model("resnet50", features_only=True).eval()
    with torch.inference_mode():
        baseline = processor_seconds(lambda: trunk(torch.zeros(1, 3, 400, 400)), 7)
    start = time.process_time()
    finder = semline.RegionFinder()
    opening, detector = time.process_time() - start, semline.BoundaryDetector()
    print(f"The trunk: {1000 * baseline:.0f} ms. Opening the namer: {1000 * opening:.0f} ms.\n")
    print("| trunk passes | 1 MP | 24 MP |\n|---|---|---|")
    scene = Image.fromarray(load_sample_image("china.jpg"))
    photos = [scene.resize(size) for size in ((1224, 816), (6000, 4000))]
    for name, work in {
        "boundaries": lambda photo: detector.detect(photo).to_png(),
        "boundaries, explained": lambda photo: detector.detect(photo).to_html(),
        "regions": lambda photo: finder.find(photo).to_png(),
    }.items():
        passes = (processor_seconds(partial(work, photo)) / baseline for photo in photos)
        print(f"| {name} | {' | '.join(f'{value:.1f}' for value in passes)} |")


if __name__ == "__main__":
    main()
