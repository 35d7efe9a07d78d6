"""The coverage of score intervals, and the error rates of the test between models.

python -m scripts.simulate_scores prints the rates in docs/evaluation.md.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from geoexp.evaluation.metrics import Scorer
from geoexp.evaluation.significance import ALPHA, compare_with_best


def simulate_models(
    rng: np.random.Generator, group_count: int, slopes: Sequence[float], between_sd: float = 0.5
) -> list[pd.DataFrame]:
    """Five-fold predictions of a least-squares line on each input, for 5 to 30 rows a group.

    `true_mse` is the expected squared error of the row's fitted line on a new group.
    """
    groups = np.arange(group_count).repeat(rng.integers(5, 31, group_count))
    inputs, folds = rng.normal(size=(len(slopes), len(groups))), groups % 5
    y = (
        slopes @ inputs
        + rng.normal(0, between_sd, group_count)[groups]
        + rng.normal(size=len(groups))
    )
    variance = np.dot(slopes, slopes) + between_sd**2 + 1
    rows = pd.DataFrame({"row": range(len(y)), "group": groups, "fold": folds, "observed": y})
    frames = []
    for x, true_slope in zip(inputs, slopes, strict=True):
        lines = [np.polyfit(x[folds != fold], y[folds != fold], 1) for fold in range(5)]
        slope, intercept = np.array(lines)[folds].T
        true_mse = variance - true_slope**2 + (slope - true_slope) ** 2 + intercept**2
        frames.append(
            rows.assign(
                repeat=0, predicted=intercept + slope * x, true_mse=true_mse, variance=variance
            )
        )
    return frames


def measure_interval_coverage(group_count: int, between_sd: float, draw_count: int) -> pd.Series:
    rng, hits = np.random.default_rng(0), []
    for _ in range(draw_count):
        (rows,) = simulate_models(rng, group_count, [2], between_sd)
        mse, variance = rows[["true_mse", "variance"]].mean()
        truth = pd.Series({"rmse": np.sqrt(mse), "r2": 1 - mse / variance})
        bounds = Scorer().summarize_scores(rows, with_interval=True).loc[truth.index]
        hits.append(truth.between(bounds["low"], bounds["high"]))
    return pd.DataFrame(hits).mean()


def measure_star_rate(group_count: int, slopes: Sequence[float], draw_count: int) -> float:
    """The share of comparisons in which some model is starred as worse than the best."""
    rng, star_count = np.random.default_rng(0), 0
    for _ in range(draw_count):
        frames = simulate_models(rng, group_count, slopes)
        best, *others = sorted(frames, key=lambda rows: Scorer().score_rows(rows)["rmse"])
        p_values = compare_with_best(
            best, {str(i): rows for i, rows in enumerate(others)}, Scorer()
        )
        star_count += min(p_values.values()) < ALPHA
    return star_count / draw_count


if __name__ == "__main__":
    for group_count in (4, 5, 10, 30, 150):
        coverages = [measure_interval_coverage(group_count, sd, 500) for sd in (0.3, 1)]
        print(f"{group_count} groups: coverage {[row.to_dict() for row in coverages]}")
        for slopes in ([1.0, 1.0], [1.0] * 16, [1, 0.6]):
            rate = measure_star_rate(group_count, slopes, 200 if len(slopes) > 2 else 500)
            print(
                f"  starred with {len(slopes)} slopes down to {slopes[-1]}: {rate:.3f}", flush=True
            )
