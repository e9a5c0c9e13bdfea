"""Fit the colour words of simplification on a run's training images."""

import json

import numpy as np
from scipy.cluster.vq import kmeans2

from semline.core.files import write_text
from semline.datasets.records import read_records
from semline.photos.colour import to_lab
from semline.photos.reading import read_picture
from semline.simplification.colour_words import WORDS, WORDS_FILE
from semline.training.run import Run

_SIDE, _PIXELS_AN_IMAGE = 64, 50


def fit_colour_words(run: Run) -> None:
    rng, samples = np.random.default_rng(0), []
    for record in read_records(run.split("train")):
        pixels = read_picture(run.data / record.image, _SIDE, square=True).pixels
        samples.append(rng.choice(pixels.reshape(-1, 3), _PIXELS_AN_IMAGE))
    colours = to_lab(np.vstack(samples)).astype(float)
    start = rng.choice(np.unique(colours, axis=0), WORDS, replace=False)
    words, _ = kmeans2(colours, start, iter=30, minit="matrix")
    write_text(run.work / WORDS_FILE.name, json.dumps(words.round(1).tolist()) + "\n")
