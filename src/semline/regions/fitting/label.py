"""Give WordNet senses to the segments that people drew on BSDS500's training images."""

import numpy as np
from tqdm import tqdm

from semline.core.files import write_text
from semline.datasets.berkeley import SENSES_FILE, typical_segments
from semline.datasets.segmentations import read_segmented
from semline.photos.reading import read_picture
from semline.regions.fitting.paths import BSDS500, WORK, read_params
from semline.regions.namer import shipped_namer


def label() -> None:
    namer, smallest = shipped_namer(), read_params()["labels"]["smallest"]
    rows = ["BSDS500's segments as WordNet senses (model-labelled)", "image,segment,area,sense"]
    for item in tqdm(read_segmented(BSDS500)["train"], "Labelling", disable=None):
        segments = typical_segments(item.labels)
        view = namer.look(read_picture(item.image, max(segments.shape)).pixels)
        areas = np.bincount(segments.ravel()) / segments.size
        rows += [
            f"{item.image.stem},{segment},{areas[segment]:.4f},{name.concept}"
            for segment, name in enumerate(namer.names(view, segments))
            if name.concept and areas[segment] >= smallest
        ]
    write_text(WORK / SENSES_FILE, "\n".join(rows) + "\n")
