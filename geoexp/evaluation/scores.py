"""The formula of each score, from sums over rows where it can be, which groups add up."""

from typing import Literal, NamedTuple

import numpy as np

from geoexp.arrays import Floats, Ints

type Scale = Literal["log", "r2", "correlation", "proportion"]


class ScoreProperties(NamedTuple):
    """The sampling error is about symmetric on `scale`. Higher is better if `is_gain`."""

    scale: Scale
    is_gain: bool = False


SCORE_PROPERTIES = {
    "r2": ScoreProperties("r2", is_gain=True),
    **dict.fromkeys(["r", "mcc"], ScoreProperties("correlation", is_gain=True)),
    **dict.fromkeys(
        ["rmse", "mae", "mse", "mape", "log_rmse", "bias", "cov", "width", "brier"],
        ScoreProperties("log"),
    ),
    **dict.fromkeys(
        ["a20", "coverage", "accuracy", "macro_precision", "macro_recall", "macro_f1", "auc"],
        ScoreProperties("proportion", is_gain=True),
    ),
    **dict.fromkeys(["unsafe", "miss_rate"], ScoreProperties("proportion")),
}


def compute_regression_terms(
    observed: Floats, predicted: Floats, bounds: Floats | None = None
) -> dict[str, Floats]:
    """Each row's terms. Those of a score that some row leaves undefined are absent."""
    error = predicted - observed
    # Centred, so that a large offset does not swamp the sums of squares.
    y, p = observed - observed.mean(), predicted - observed.mean()
    terms = {"n": np.ones(len(y)), "y": y, "yy": y**2, "p": p, "pp": p**2, "yp": y * p}
    terms |= {"squared": error**2, "absolute": np.abs(error)}
    if (observed != 0).all():
        terms["relative"] = np.abs(error / observed)
    if (observed >= 0).all() and (predicted > 0).all():
        factor = observed / predicted
        terms |= {"m": factor, "mm": factor**2, "near": 1.0 * ((factor >= 0.8) & (factor <= 1.2))}
        if (observed > 0).all():
            terms["log"] = np.log(factor) ** 2
    if bounds is not None and (has_interval := ~np.isnan(bounds).any(1)).any():
        lower, upper = bounds.T
        terms["bounded"] = 1.0 * has_interval
        terms["inside"] = 1.0 * ((lower <= observed) & (observed <= upper))
        terms["width"] = np.where(has_interval, upper - lower, 0)
    return terms


def score_regression(sums: dict[str, Floats]) -> dict[str, Floats]:
    mean = {name: total / sums["n"] for name, total in sums.items()}

    def compute_variance(term: str) -> Floats:
        variance = mean[term * 2] - mean[term] ** 2
        return np.where(variance > 1e-12 * mean[term * 2], variance, 0)

    covariance = mean["yp"] - mean["y"] * mean["p"]
    scores = {
        "r2": 1 - mean["squared"] / compute_variance("y"),
        "rmse": np.sqrt(mean["squared"]),
        "mae": mean["absolute"],
        "mse": mean["squared"],
        "r": covariance / np.sqrt(compute_variance("y") * compute_variance("p")),
    }
    if "relative" in mean:
        scores["mape"] = mean["relative"]
    if "log" in mean:
        scores["log_rmse"] = np.sqrt(mean["log"])
    if "m" in mean:
        sample_sd = np.sqrt(compute_variance("m") * sums["n"] / (sums["n"] - 1))
        scores |= {"bias": mean["m"], "cov": sample_sd / mean["m"], "a20": mean["near"]}
    if "inside" in mean:
        scores["coverage"] = sums["inside"] / sums["bounded"]
        scores["width"] = sums["width"] / sums["bounded"]
    return scores


def compute_class_rates(confusion: Floats) -> dict[str, Floats]:
    """Precision, recall and F1 for each class. A class never seen or never predicted scores 0."""
    correct = np.diagonal(confusion, axis1=-2, axis2=-1)
    observed, predicted = confusion.sum(-1), confusion.sum(-2)
    return {
        "precision": correct / predicted.clip(min=1),
        "recall": correct / observed.clip(min=1),
        "f1": 2 * correct / (observed + predicted).clip(min=1),
    }


def score_confusion(
    confusion: Floats, is_ordered: bool, positive_index: int | None
) -> dict[str, Floats]:
    """`confusion` is indexed by sample, observed class and predicted class."""
    observed, predicted = confusion.sum(2), confusion.sum(1)
    total, correct = observed.sum(1), np.trace(confusion, axis1=1, axis2=2)
    # As in scikit-learn, a macro mean runs over the classes that were seen or predicted.
    present_count = (observed + predicted > 0).sum(1)
    scores = {"accuracy": correct / total}
    for name, rates in compute_class_rates(confusion).items():
        scores[f"macro_{name}"] = rates.sum(1) / present_count
    variances = (total**2 - (observed**2).sum(1)) * (total**2 - (predicted**2).sum(1))
    scores["mcc"] = (correct * total - (observed * predicted).sum(1)) / np.sqrt(variances.clip(1))
    if is_ordered:
        scores["unsafe"] = np.tril(confusion, -1).sum((1, 2)) / total
    if positive_index is not None:
        true_positive_count = confusion[:, positive_index, positive_index]
        scores["miss_rate"] = 1 - true_positive_count / observed[:, positive_index]
    return scores


def compute_auc(outcomes: Floats, ranks: Ints) -> float:
    """The mean over the observed classes of the area under the one-against-rest ROC curve.

    `outcomes` is one-hot, and `ranks` orders each class's probabilities, with ties equal.
    """
    areas = []
    for is_positive, rank in zip(outcomes.T, ranks.T, strict=True):
        if 0 < is_positive.sum() < len(rank):
            positives, negatives = (np.bincount(rank, w) for w in (is_positive, 1 - is_positive))
            concordant_count = positives @ (negatives.cumsum() - negatives / 2)
            areas.append(concordant_count / (positives.sum() * negatives.sum()))
    return float(np.mean(areas)) if areas else np.nan
