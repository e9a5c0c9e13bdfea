"""Does choosing the best set of lines beat a threshold? On SEL's training images.

Two small networks each propose lines for the half of the images that they have not seen. A selector
scores every subset of an image's candidates, and is fitted and judged in five folds of the images.
Last, it is fitted on all of them and tried on the validation images of the shipped `default`.
"""

import time
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer, StandardScaler

import semline
from semline.core.model_header import Decoding
from semline.datasets.layouts import complete_splits
from semline.datasets.records import read_records
from semline.datasets.splits import hold_out_fold
from semline.detection.decoding import calibrate, decode, score_logits
from semline.detection.selection import FAINTEST, MOST_CANDIDATES, pair_features, select
from semline.geometry.cells import cut_frame_bits
from semline.geometry.lines import angles, side_of, to_frame
from semline.geometry.overlap import miou
from semline.metrics.lines import TAUS, count_image
from semline.metrics.lines import scores as line_scores
from semline.metrics.paired import paired_differences
from semline.metrics.reliability import fit_calibration, is_marked
from semline.photos.reading import read_picture
from semline.training.config.composing import compose_config
from semline.training.config.saving import save_config
from semline.training.lines.prepare import prepare
from semline.training.lines.train import train
from semline.training.run import Run

WORK = Path("runs/set_selection")
RECIPE = (
    "experiment=frozen head.image_size=168 head.symmetry=false trainer.max_epochs=8 "
    "augment.views=2 augment.sideways=0 augment.symmetric.share=0 augment.strong_turn=0 "
    "augment.blank=0 augment.colour=0 augment.recompress=0 "
    "split.validation=0 split.folds=2 decoding.threshold=0.3"
)
FAINT = Decoding(threshold=0, primary_threshold=0, overlap=0.88, rank_by="score")
CANDIDATES, THUMBNAIL, SELECTOR_FOLDS = 6, 32, 5
SHOWN = ("auc_f", "hiou", "ea_f")

# A subset is a number with a bit for each candidate, the surest lowest. None is empty, as every
# image of SEL has a line. Subset `s` has row `s - 1` in every table.
SUBSETS = np.arange(1, 2**CANDIDATES)
MEMBERS = (SUBSETS[:, None] >> np.arange(CANDIDATES) & 1).astype(bool)
SIZES = MEMBERS.sum(1)
SUREST = 2 ** np.arange(1, CANDIDATES + 1) - 2  # the rows of the surest one, two, three...
FIRST, SECOND = np.triu_indices(CANDIDATES, 1)
PAIRS = MEMBERS[:, FIRST] & MEMBERS[:, SECOND]
PAIR_ROWS = 2**FIRST + 2**SECOND - 1


# Proposals


def trained(fold):
    config = compose_config([*RECIPE.split(), f"split.fold={fold}"])
    config.name = f"frozen-{fold}"
    run = Run(WORK / config.name, WORK / config.name)
    if not (run.work / "proposals.npz").exists():
        save_config(run.config_file, config)
        prepare(run)
        train(run)
    return run


def proposals(model, data, labels, path):
    """All that a model proposes for each image, and a thumbnail. They are kept in `path`."""
    if not path.exists():
        detector, rows = semline.Detector(model), []
        for true in labels:
            pixels = read_picture(data / true.image, detector.image_size, square=True).pixels
            thumbnail = read_picture(pixels, THUMBNAIL, square=True).pixels
            rows.append(detector.model.propose(pixels) | {"thumbnail": thumbnail})
        np.savez(path, **{name: np.stack([row[name] for row in rows]) for name in rows[0]})
    stored = dict(np.load(path))
    return [{name: values[i] for name, values in stored.items()} for i in range(len(labels))]


# The two metrics, between many subsets of one image's lines at once


def subset_hiou(lines, ours, theirs):
    """[ours, theirs] HIoU. Every subset's cells are unions of the pieces that all lines make."""
    pieces, sides = zip(*cut_frame_bits(lines), strict=True)
    areas = np.array([piece.area for piece in pieces], np.float32)
    separating = np.bitwise_xor.outer(sides, sides)
    # [subsets, pieces, pieces]: whether two pieces lie in one cell.
    in_ours, in_theirs = (separating & subsets[:, None, None] == 0 for subsets in (ours, theirs))
    shared = np.einsum("sab,tab->sta", in_ours * areas, in_theirs, optimize=True)
    iou = shared / ((in_ours @ areas)[:, None] + in_theirs @ areas - shared)
    # A cell counts once, however many pieces it has.
    our_weights, their_weights = 1 / in_ours.sum(2), 1 / in_theirs.sum(2)
    our_best = np.einsum("sab,stb->bsta", in_ours, iou).max(0)
    their_best = np.einsum("tab,stb->bsta", in_theirs, iou).max(0)
    total = (our_best * our_weights[:, None] + their_best * their_weights).sum(2)
    return total / (our_weights.sum(1)[:, None] + their_weights.sum(1))


def subset_matches(overlaps, ours, theirs):
    """[ours, theirs] what the greedily matched lines add to the numerator of AUC_P and AUC_R."""
    credit = ((overlaps - TAUS[0]) / (TAUS[-1] - TAUS[0])).clip(0, 1)
    our_free, their_free = np.meshgrid(ours, theirs, indexing="ij")
    total = np.zeros(our_free.shape)
    for flat in np.argsort(-overlaps, axis=None):
        row, column = divmod(flat, overlaps.shape[1])
        matched = (our_free >> row) & (their_free >> column) & 1
        total += matched * credit[row, column]
        our_free, their_free = our_free - (matched << row), their_free - (matched << column)
    return total


# What a selector may know of a subset


def over_members(values, members):
    """[subsets, 3 * kinds]: the least, mean and most of [items, kinds] values; 0 for no item."""
    inside = members[..., None]
    least, most = np.where(inside, values, np.inf).min(1), np.where(inside, values, -np.inf).max(1)
    mean = members @ values / members.sum(1, keepdims=True).clip(1)
    return np.nan_to_num(np.hstack([least, mean, most]), posinf=0, neginf=0)


def geometry(lines, overlaps):
    """The places of a subset's lines, and how its pairs lie to each other."""
    slopes, middles = angles(lines), (lines[:, :2] + lines[:, 2:]) / 2
    lengths = np.linalg.norm(lines[:, 2:] - lines[:, :2], axis=1)
    of_lines = np.column_stack([np.abs(slopes), middles[:, 1], lengths])
    between = np.abs((slopes[FIRST] - slopes[SECOND] + 90) % 180 - 90)
    gaps = np.linalg.norm(middles[FIRST] - middles[SECOND], axis=1)
    cross = side_of(lines[FIRST], lines[SECOND, :2]) * side_of(lines[FIRST], lines[SECOND, 2:]) < 0
    of_pairs = np.column_stack([overlaps[FIRST, SECOND], between, gaps, cross])
    return np.hstack([over_members(of_lines, MEMBERS), over_members(of_pairs, PAIRS)])


def regions(lines, thumbnail):
    """Of a subset's cells: the share of the colours' variance that they explain, the least that
    any one line adds to it, the most that one more would, and their number and smallest size."""
    centres = (np.indices(thumbnail.shape[:2])[::-1].reshape(2, -1).T + 0.5) / THUMBNAIL
    sides = (side_of(lines, centres[:, None]) > 0) @ 2 ** np.arange(CANDIDATES)
    colours = thumbnail.reshape(-1, 3) - thumbnail.mean((0, 1))
    cells = (sides & SUBSETS[:, None]) + 2**CANDIDATES * SUBSETS[:, None]  # the empty set is 0

    def cell_sums(weights):
        sums = np.bincount(cells.ravel(), np.tile(weights, len(SUBSETS)), 4**CANDIDATES)
        return sums.reshape(2**CANDIDATES, -1)

    counts = cell_sums(np.ones(len(colours)))
    between = sum(cell_sums(channel) ** 2 for channel in colours.T) / counts.clip(1)
    explained = between.sum(1) / np.square(colours).sum()
    changes = np.abs(explained[SUBSETS[:, None] ^ 2 ** np.arange(CANDIDATES)] - explained[1:, None])
    weakest, best_left = np.where(MEMBERS, changes, 1).min(1), np.where(MEMBERS, 0, changes).max(1)
    smallest = np.where(counts > 0, counts, len(colours)).min(1)
    return np.column_stack(
        [explained[1:], weakest, best_left, (counts > 0).sum(1)[1:], smallest[1:]]
    )


def describe(proposed, true):
    """One image's tables. Those named `true_` come from its labels, and are only for fitting."""
    lines, chosen = decode(proposed, proposed["thumbnail"], FAINT)
    padding = np.arange(CANDIDATES).clip(max=len(lines) - 1)
    scores = proposed["scores"][chosen][padding] * (np.arange(CANDIDATES) < len(lines))
    lines, labels = lines[padding], true.unit_lines
    overlaps, all_labels = miou(lines, lines), np.array([2 ** len(labels) - 1])
    together = np.vstack([lines, labels])
    return {
        "lines": lines,
        "scores": scores,
        "overlaps": overlaps[FIRST, SECOND],
        "hiou": subset_hiou(lines, SUBSETS, SUBSETS),
        "matches": subset_matches(overlaps, SUBSETS, SUBSETS),
        "geometry": geometry(lines, overlaps),
        "regions": regions(lines, proposed["thumbnail"]),
        "true_count": len(labels),
        "true_marks": is_marked(lines, labels),
        "true_hiou": subset_hiou(together, SUBSETS, all_labels << CANDIDATES)[:, 0],
        "true_matches": subset_matches(miou(lines, labels), SUBSETS, all_labels)[:, 0],
    }


def tabulate(proposed, labels):
    images = [describe(*pair) for pair in zip(proposed, labels, strict=True)]
    return {name: np.array([image[name] for image in images], np.float32) for name in images[0]}


def with_chances(images, calibration):
    """Adds the calibrated scores, and each subset's expected metrics if they are independent."""
    chances = calibrate(images["scores"], replace(FAINT, calibration=calibration))
    truths = np.where(MEMBERS, chances[:, None], 1 - chances[:, None]).prod(2)
    truths = (truths / truths.sum(1, keepdims=True)).astype(np.float32)
    expected = {
        f"expected_{name}": np.einsum("nst,nt->ns", images[name], truths)
        for name in ("hiou", "matches")
    }
    return images | expected | {"chances": chances, "likelihood": truths}


def score_features(images):
    """[images, subsets, 8], from the calibrated scores."""
    chances, hiou = images["chances"][:, None], images["expected_hiou"]
    auc_f = auc_f_gain(images["expected_matches"])
    columns = [
        SIZES,
        np.where(MEMBERS, chances, 1).min(2),
        np.where(MEMBERS, 0, chances).max(2),
        chances.sum(2),
        chances.max(2),
        images["likelihood"],
        hiou - hiou.max(1, keepdims=True),
        auc_f - auc_f.max(1, keepdims=True),
    ]
    return np.stack(np.broadcast_arrays(*columns), 2)


def features(images, kinds):
    return np.concatenate([score_features(images), *(images[kind] for kind in kinds)], 2)


# What selectors aim at


def auc_f_gain(matches):
    """AUC_F pools all images. Near 0.84, and 1.7 lines an image, this is one image's part in it."""
    return (matches - 0.84 / 2 * SIZES) / 1.7


def true_merits(images):
    merits = images["true_hiou"] + auc_f_gain(images["true_matches"])
    return merits - merits.max(1, keepdims=True)


def tuned(rule, settings, images):
    """`rule` with the setting that gives these images the highest sum of AUC_F and HIoU."""

    def merit(setting):
        rows = rule(setting, images).argmax(1)
        chosen = np.arange(len(rows)), rows
        lines = SIZES[rows].sum() + images["true_count"].sum()
        return 2 * images["true_matches"][chosen].sum() / lines + images["true_hiou"][chosen].mean()

    return partial(rule, max(settings, key=merit))


# Selectors. Each is fitted to some images, and returns a function from images to subsets' scores.

THRESHOLDS = np.arange(0.2, 0.7, 0.02)


def only(kept):
    return (kept[:, None] == MEMBERS).all(2)


def above(threshold, images):
    return only((images["chances"] > threshold) | (np.arange(CANDIDATES) == 0))


def threshold(images):
    return tuned(above, THRESHOLDS, images)


def threshold_and_overlap(images):
    """A control: what a selector could gain only by suppressing more."""

    def rule(setting, images):
        least, overlap = setting
        kept = MEMBERS[above(least, images).argmax(1)]
        for pair, (first, second) in enumerate(zip(FIRST, SECOND, strict=True)):
            kept[:, second] &= ~(kept[:, first] & (images["overlaps"][:, pair] > overlap))
        return only(kept)

    overlaps = (0.88, 0.85, 0.82, 0.79, 0.75, 0.7)
    return tuned(rule, [(least, overlap) for least in THRESHOLDS for overlap in overlaps], images)


def best_expected(images, hiou, auc_f):
    """The subset with the best expected metrics, so weighted, less a price for each line."""

    def rule(price, images):
        gain = auc_f_gain(images["expected_matches"])
        return hiou * images["expected_hiou"] + auc_f * gain - price * SIZES

    return tuned(rule, np.arange(-0.1, 0.2, 0.01), images)


def clique(images):
    """As HSLD: the heaviest clique of the pairs in harmony, or else the surest line."""

    def of_pairs(images):
        logits = score_logits(images["chances"])
        of_lines = [logits[:, FIRST, None], logits[:, SECOND, None]]
        table = np.concatenate(
            [*of_lines, features(images, ["geometry", "regions"])[:, PAIR_ROWS]], 2
        )
        return table.reshape(-1, table.shape[2])

    marks = images["true_marks"]
    model = make_pipeline(SplineTransformer(3, 2), LogisticRegression(C=0.3, max_iter=300))
    model.fit(of_pairs(images), (marks[:, FIRST] * marks[:, SECOND]).ravel())

    def harmonies(images):
        return expit(model.decision_function(of_pairs(images))).reshape(-1, len(FIRST))

    def rule(least, images):
        is_clique = ~((images["harmony"] <= least) @ PAIRS.T)
        return np.where(is_clique, images["harmony"] @ PAIRS.T, -1)

    best = tuned(rule, np.arange(0.1, 0.6, 0.02), images | {"harmony": harmonies(images)})
    return lambda images: best({"harmony": harmonies(images)})


def subset_scorer(images, kinds):
    """As SLCD, with boosted trees for its network: they correct each subset's expected merit."""

    def expected(images):
        merits = images["expected_hiou"] + auc_f_gain(images["expected_matches"])
        return merits - merits.max(1, keepdims=True)

    def contenders(images):
        return expected(images) > -0.5

    # Only differences within an image matter, so each is measured from its favourite subset.
    merits = true_merits(images)
    favourites = np.take_along_axis(merits, expected(images).argmax(1)[:, None], 1)
    errors = merits - favourites - expected(images)
    model = HistGradientBoostingRegressor(
        learning_rate=0.05, max_iter=60, max_depth=4, min_samples_leaf=100, early_stopping=False
    )
    model.fit(features(images, kinds)[contenders(images)], errors[contenders(images)])

    def scores(images):
        corrections = np.full(images["expected_hiou"].shape, -np.inf)
        corrections[contenders(images)] = model.predict(features(images, kinds)[contenders(images)])
        return expected(images) + corrections

    return scores


def count_scorer(images):
    """A forest says how many of the surest lines to keep, by the merit of each number."""

    def image_features(images):
        table = features(images, ["geometry", "regions"])[:, SUREST[:3]]
        return np.hstack([images["chances"], table.reshape(len(table), -1)])

    merits = true_merits(images)[:, SUREST]
    model = ExtraTreesRegressor(100, min_samples_leaf=8, max_features=0.3, random_state=0)
    model.fit(image_features(images), merits - merits[:, 1:2])

    def scores(images):
        counts = 1 + model.predict(image_features(images)).argmax(1)
        return only(np.arange(CANDIDATES) < counts[:, None])

    return scores


def true_count(images):
    return only(np.arange(CANDIDATES) < images["true_count"][:, None])


SELECTORS = {
    "threshold": threshold,
    "threshold and overlap": threshold_and_overlap,
    "best expected AUC_F": partial(best_expected, hiou=0, auc_f=1),
    "best expected HIoU": partial(best_expected, hiou=1, auc_f=0),
    "best expected sum": partial(best_expected, hiou=1, auc_f=1),
    "clique with colours": clique,
    "subset scorer": partial(subset_scorer, kinds=["geometry"]),
    "subset scorer with colours": partial(subset_scorer, kinds=["geometry", "regions"]),
    "count scorer": count_scorer,
    "told the true count": lambda _: true_count,
    "told the best subset": lambda _: true_merits,
}


# The clique that ships, `decoding.selection=harmony`: it is lighter, and has no colours


def fit_harmony(images):
    """Its weights and its threshold."""
    pairs = [
        pair_features(lines, score_logits(chances), miou(lines, lines))[1:, FIRST, SECOND].T
        for lines, chances in zip(images["lines"].astype(float), images["chances"], strict=True)
    ]
    pairs, is_seen = np.array(pairs), images["chances"][:, SECOND] > FAINTEST
    both_marked = images["true_marks"][:, FIRST] * images["true_marks"][:, SECOND]
    scaler, regression = StandardScaler(), LogisticRegression(C=0.3, max_iter=300)
    model = make_pipeline(scaler, PolynomialFeatures(2), regression)
    model.fit(pairs[is_seen], both_marked[is_seen])

    # Fold the scaling into the weights, so that they take the features as they are.
    scaling = np.diag([1, *(1 / scaler.scale_)])
    scaling[1:, 0] = -scaler.mean_ / scaler.scale_
    weights = np.zeros_like(scaling)
    weights[np.triu_indices(len(weights))] = regression.coef_[0]
    weights[0, 0] += regression.intercept_[0]
    weights = scaling.T @ weights @ scaling
    weights = np.triu(weights) + np.tril(weights, -1).T

    harmony = np.zeros(is_seen.shape)
    harmony[is_seen] = model.predict_proba(pairs[is_seen])[:, 1]

    def rule(least, images):
        is_clique = ~((harmony <= least) @ PAIRS.T) & MEMBERS[:, 0]
        return np.where(is_clique, harmony @ PAIRS.T, -1)

    return weights.round(3), tuned(rule, np.arange(0.1, 0.6, 0.02), images).args[0]


def in_harmony(proposed, calibration, weights, least):
    """As `decode` does, but with these weights, and always with a line."""
    chances = calibrate(proposed["scores"], replace(FAINT, calibration=calibration))
    count = np.clip((chances > FAINTEST).sum(), 1, MOST_CANDIDATES)
    lines = to_frame(proposed["lines"][:count].astype(float))
    return lines[select(lines, score_logits(chances[:count]), least, FAINT.overlap, weights)]


# Judging


def lines_of(images, subset_scores):
    members = MEMBERS[subset_scores.argmax(1)]
    return [lines[kept] for lines, kept in zip(images["lines"].astype(float), members, strict=True)]


def choices(fitting, judged, proposed, own_calibration=None):
    """Each selector's lines for each judged image, and what `fit_harmony` found."""
    calibration = fit_calibration(fitting["scores"].ravel(), fitting["true_marks"].ravel() > 0)
    fitting = with_chances(fitting, calibration)
    calibration = own_calibration or calibration
    judged = with_chances(judged, calibration)
    chosen = {name: lines_of(judged, fit(fitting)(judged)) for name, fit in SELECTORS.items()}
    fitted = fit_harmony(fitting)
    chosen["harmony"] = [in_harmony(image, calibration, *fitted) for image in proposed]
    return chosen, fitted


def cross_validated(images, proposed):
    everything = range(len(proposed))
    chosen = defaultdict(lambda: [None] * len(proposed))
    for fold in range(SELECTOR_FOLDS):
        parts = hold_out_fold(everything, fold, SELECTOR_FOLDS, seed=0)
        fitting, judged = ({name: table[part] for name, table in images.items()} for part in parts)
        found, _ = choices(fitting, judged, [proposed[index] for index in parts[1]])
        for name, of_images in found.items():
            for index, lines in zip(parts[1], of_images, strict=True):
                chosen[name][index] = lines
    return chosen


def report(title, chosen, labels):
    """The first selector's scores, and the others' leads, by semline's own metrics."""
    truths = [true.unit_lines for true in labels]
    counts = {
        name: np.array([count_image(*pair, None) for pair in zip(lines, truths, strict=True)])
        for name, lines in chosen.items()
    }
    first, *others = counts
    print(f"\n| {title} | {' | '.join(SHOWN)} |")
    print(f"| {first} |", *(f"{line_scores(counts[first].sum(0))[score]:.2f} |" for score in SHOWN))
    for name in others:
        found = paired_differences([counts[name]], [counts[first]])
        cell = "{difference:+.2f} ({interval[0]:.2f} to {interval[1]:.2f}) |"
        print(f"| {name} |", *(cell.format(**found[score]) for score in SHOWN), flush=True)


def main():
    proposed, labels = [], []
    for run in map(trained, range(2)):
        held_out = read_records(run.split("test"))
        proposed += proposals(run.weights, run.data, held_out, run.work / "proposals.npz")
        labels += held_out
    images = tabulate(proposed, labels)
    report(f"{len(labels)} training images", cross_validated(images, proposed), labels)

    labels = complete_splits(run.data, **compose_config([]).split.model_dump())["val"]
    proposed = proposals("default", run.data, labels, WORK / "default.npz")
    shipped = semline.Detector("default").decoding
    chosen, (weights, least) = choices(
        images, tabulate(proposed, labels), proposed, shipped.calibration
    )
    as_shipped = [decode(image, image["thumbnail"], shipped)[0] for image in proposed]
    report(
        f"`default`, {len(labels)} validation images", {"as shipped": as_shipped} | chosen, labels
    )

    print(f"\nHarmony's threshold is {least:.2f}, and its weights:")
    for index, row in enumerate(weights):
        print(*(f"{weight:.3f}," for weight in row[index:]))
    for decoding in (shipped, replace(shipped, selection="harmony", threshold=least)):
        start = time.process_time()
        for image in proposed * 10:
            decode(image, image["thumbnail"], decoding)
        milliseconds = 1000 * (time.process_time() - start) / (10 * len(proposed))
        print(f"Decoding by {decoding.selection}: {milliseconds:.3f} ms a photo")


if __name__ == "__main__":
    main()
