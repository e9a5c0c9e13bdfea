"""One call from a photo to its named regions."""

from semline.boundaries.model import BoundaryModel
from semline.photos.reading import Source, read_picture
from semline.regions.grouping import main_regions
from semline.regions.namer import shipped_namer
from semline.regions.results import Regions
from semline.segmentation.partition import edge_regions


class RegionFinder:
    """Cuts a photo into its few main regions, and names each with a WordNet sense."""

    def __init__(self) -> None:
        self._namer, self._settings = shipped_namer(), BoundaryModel.load().regions

    def find(self, image: Source) -> Regions:
        """The regions of a path, a PIL image or an RGB array."""
        picture = read_picture(image, self._settings.side)
        view = self._namer.look(picture.pixels)
        fine = edge_regions(view.edges, self._settings)
        partition = main_regions(fine, view, self._namer.vocabulary)
        return Regions(picture, partition, self._namer.names(view, partition))
