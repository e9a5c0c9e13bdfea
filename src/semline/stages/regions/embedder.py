"""Round the vision tower until it fits in the package, and export it."""

from semline.base.errors import exit_on_error
from semline.base.files import write_bytes
from semline.datasets.segmentations import read_segmented
from semline.images.reading import read_picture
from semline.naming.embedding import EMBEDDER_FILE, pack_graph, to_patches
from semline.network.siglip import export_embedder, load_embedder
from semline.stages.regions.paths import BSDS500, WORK, read_params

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


if __name__ == "__main__":
    with exit_on_error():
        export()
