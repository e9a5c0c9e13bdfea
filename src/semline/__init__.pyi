from .applications.objects import ObjectFinder as ObjectFinder
from .applications.simplified import Simplified as Simplified
from .applications.simplify import simplify as simplify
from .base.errors import SemlineError as SemlineError
from .boundaries.detector import BoundaryDetector as BoundaryDetector
from .boundaries.own_model import fit_boundaries as fit_boundaries
from .boundaries.results import Boundaries as Boundaries
from .datasets.review import check_data as check_data
from .datasets.review import export_labelme as export_labelme
from .detection.detector import Detector as Detector
from .detection.results import Line as Line
from .detection.results import Result as Result
from .levelling.folder import level_photos as level_photos
from .levelling.horizon import Horizon as Horizon
from .levelling.horizon import find_horizon as find_horizon
from .levelling.plan import Levelling as Levelling
from .levelling.plan import plan_level as plan_level
from .metrics.boundary_evaluation import evaluate_boundaries as evaluate_boundaries
from .metrics.evaluation import evaluate_horizon as evaluate_horizon
from .metrics.evaluation import evaluate_lines as evaluate_lines
from .metrics.region_evaluation import evaluate_regions as evaluate_regions
from .network.export import export as export
from .regions.finder import RegionFinder as RegionFinder
from .regions.results import Region as Region
from .regions.results import Regions as Regions
from .stages.single_run import train as train

__version__: str
