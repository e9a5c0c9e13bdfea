"""Round the vision tower until it fits in the package, and export it."""

from semline.core.files import write_bytes
from semline.datasets.segmentations import read_segmented
from semline.photos.reading import read_picture
from semline.regions.embedding import EMBEDDER_FILE, pack_graph, to_patches
from semline.regions.fitting.paths import BSDS500, WORK, read_params
from semline.regions.fitting.siglip import export_embedder, load_embedder

_SIDE = 640


def export() -> None:
    params = read_params()
    rounding = params["rounding"]
    samples = (
        to_patches(read_picture(item.image, _SIDE).pixels, rounding["patches"])
        for item in read_segmented(BSDS500)["train"][: rounding["photos"]]
    )
    graph = export_embedder(load_embedder(params["tower"]), samples, rounding["step"])
    write_bytes(WORK / EMBEDDER_FILE, pack_graph(graph))
