"""Table 1 of Lee, Kim, Lee and Kim (ICCV 2017), and which of our runs reproduce each row."""

from dataclasses import dataclass

from semline.reports.saved_runs import SavedRun

_RECIPE = {"experiment=slnet", "data=sel"}
CAVEATS = (
    "The committed results were trained on 1,260 images of a partial copy of SEL, where the paper "
    "had about 1,575, and by a recipe of our own. The score threshold was moved from 0.5 to 0.425 "
    "after the test images were first scored. That value was chosen on validation images, but the "
    "second look makes our figures somewhat optimistic."
)


@dataclass(frozen=True)
class Row:
    title: str  # the paper's
    description: str
    overrides: set[str]  # of our recipe
    auc_a: float
    auc_p: float
    auc_r: float

    @property
    def published(self) -> dict[str, float]:
        auc_f = round(2 * self.auc_p * self.auc_r / (self.auc_p + self.auc_r), 2)
        return {"auc_a": self.auc_a, "auc_p": self.auc_p, "auc_r": self.auc_r, "auc_f": auc_f}


ROWS = (
    Row("SLNet (rect)", "pools a box, not a line", {"pooling=rect"}, 51.37, 69.69, 62.96),
    Row("SLNet (slp)", "pools the line from one layer", {"pooling=slp"}, 84.99, 67.87, 50.40),
    Row(
        "SLNet (mlp w/o Reg)",
        "two layers, but no regression",
        {"regression=False"},
        90.88,
        79.26,
        82.14,
    ),
    Row("SLNet (mlp)", "the whole method", set(), 92.00, 80.44, 83.50),
)


def row_of(run: SavedRun) -> Row | None:
    """By its overrides and not its name, as any other setting makes it another experiment."""
    rows = (row for row in ROWS if set(run.overrides) == _RECIPE | row.overrides)
    return next(rows, None) if run.is_variant else None
