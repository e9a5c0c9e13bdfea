"""Give WordNet senses to the segments that people drew on BSDS500's training images."""

import numpy as np
from tqdm import tqdm

from semline.base.errors import exit_on_error
from semline.base.files import write_text
from semline.boundaries.namer import shipped_namer
from semline.datasets.berkeley import typical_segments, write_named_segments
from semline.datasets.segmentations import read_segmented
from semline.images.reading import read_picture
from semline.stages.regions.paths import BSDS500, LABELS, SENSES, read_params


def label() -> None:
    namer, smallest = shipped_namer(), read_params()["labels"]["smallest"]
    rows = ["BSDS500's segments as WordNet senses (model-labelled)", "image,segment,area,sense"]
    for item in tqdm(read_segmented(BSDS500)["train"], "Labelling", disable=None):
        segments = typical_segments(item.labels)
        view = namer.look(read_picture(item.image, max(segments.shape)).pixels)
        areas = np.bincount(segments.ravel()) / segments.size
        senses = [
            name.concept if area >= smallest else None
            for name, area in zip(namer.names(view, segments), areas, strict=True)
        ]
        write_named_segments(LABELS / item.labels.name, segments, senses)
        rows += [
            f"{item.image.stem},{segment},{areas[segment]:.4f},{sense}"
            for segment, sense in enumerate(senses)
            if sense
        ]
    write_text(SENSES, "\n".join(rows) + "\n")


if __name__ == "__main__":
    with exit_on_error():
        label()
