"""One call from a photo to its named regions."""

from semline.photos.reading import Source, read_picture
from semline.regions.grouping import main_regions
from semline.regions.namer import shipped_namer
from semline.regions.results import Regions
from semline.segmentation.edges import shipped_edge_network
from semline.segmentation.partition import edge_regions


class RegionFinder:
    """Cuts a photo into its few main regions, and names each with a WordNet sense."""

    def __init__(self) -> None:
        self._namer = shipped_namer()
        _, self._settings = shipped_edge_network()

    def find(self, image: Source) -> Regions:
        """The regions of a path, a PIL image or an RGB array."""
        picture = read_picture(image, self._settings.side)
        maps = self._namer.encode(picture.pixels)
        fine = edge_regions(maps.edges, self._settings)
        partition = main_regions(fine, maps, self._namer.vocabulary)
        return Regions(picture, partition, self._namer.names(maps, partition))
