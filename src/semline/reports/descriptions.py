"""What each run is, in words, for the report and for MLflow."""

from semline.reports.saved_runs import SavedRun
from semline.reports.table_1 import row_of

_VARIANTS = {
    "slnet_paper": "SLNet (mlp), by the paper's own recipe",
    "default": "the fast model that ships with semline",
    "accurate": "the larger model that ships with semline, an ensemble",
    "teacher": "an ensemble that labels more photos for default to learn from",
    "pruned": "default before its last training",
    "frozen": "a part of accurate, on a frozen DINOv2 backbone",
    "edges": "the edge network that all boundary variants share",
    "contrast": "colour contrast alone",
    "edges_only": "learnt edges alone, at 16 thresholds",
    "learnt": "learnt edges, and whether the two sides' concepts differ; shipped",
    "flat_concepts": "the same as learnt, at 16 thresholds",
    "wordnet": "learnt edges and WordNet distance, at 16 thresholds",
}


def describe(run: SavedRun) -> str:
    if row := row_of(run):
        return f"{row.title}, seed {run.config['seed']}: {row.description}"
    # A variant's name has more words if a top-level key changed it.
    is_committed = run.folder.parts[0] == "results" and run.config.get("name") in _VARIANTS
    return _VARIANTS[run.config["name"]] if is_committed else " ".join(run.overrides) or "defaults"
