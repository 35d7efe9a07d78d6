"""Which differences between models are real. See docs/evaluation.md."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
lazy from scipy.special import stdtr

from geoexp.evaluation import jackknife
from geoexp.evaluation.metrics import Scorer
from geoexp.evaluation.scores import SCORE_PROPERTIES

ALPHA = 0.05
# Groups' errors are not independent, since folds share most of their training rows.
VARIANCE_INFLATION = 1.5


def compare_with_best(
    best: pd.DataFrame, others: Mapping[str, pd.DataFrame], scorer: Scorer
) -> dict[str, float]:
    """Adjusted p for each model that shares a split with the best. The frames hold test rows."""
    p_values = {name: compute_p_value(rows, best, scorer) for name, rows in others.items()}
    p_values = {name: p for name, p in p_values.items() if not np.isnan(p)}
    # The best was picked from the same scores, so in effect every pair was tested.
    return apply_holm_adjustment(p_values, len(p_values) * (len(p_values) + 1) // 2)


def compute_p_value(first: pd.DataFrame, second: pd.DataFrame, scorer: Scorer) -> float:
    """Two-sided p for an equal primary metric, by a jackknife over groups.

    It is NaN where the models share no split, and 1 where there are too few groups to test.
    """
    first_keys, second_keys = _hash_splits(first), _hash_splits(second)
    first, second = first[first_keys.isin(second_keys)], second[second_keys.isin(first_keys)]
    if first.empty:
        return np.nan
    group_by_row = first.groupby("row")["group"].first()
    blocks = pd.Series(jackknife.assign_blocks(group_by_row), group_by_row.index)
    if blocks.nunique() < jackknife.MIN_GROUPS:
        return 1.0
    # On the same rows, R² orders models as the RMSE does, which is defined more often.
    name = "rmse" if scorer.primary_metric == "r2" else scorer.primary_metric
    first_scores, second_scores = (
        scorer.compute_jackknife_scores(rows, blocks[rows["row"]].to_numpy())
        .reindex(columns=[name])
        .pipe(lambda table: table[name].to_numpy())
        for rows in (first, second)
    )
    scale = SCORE_PROPERTIES[name].scale
    differences = jackknife.transform_scores(first_scores, scale)
    differences = differences - jackknife.transform_scores(second_scores, scale)
    if not abs(differences[0]) > 1e-9 or np.isnan(differences).any():
        return 1.0
    error = np.sqrt(VARIANCE_INFLATION * jackknife.compute_variance(differences))
    degrees = jackknife.count_degrees_of_freedom(blocks.to_numpy())
    return float(2 * stdtr(degrees, -abs(differences[0]) / max(error, 1e-300)))


def apply_holm_adjustment(p_values: Mapping[str, float], test_count: int) -> dict[str, float]:
    """Holm's step-down adjustment, for the smallest p-values of `test_count` tests."""
    ranked = sorted(p_values, key=p_values.__getitem__)
    scaled = [min(1, (test_count - rank) * p_values[name]) for rank, name in enumerate(ranked)]
    return dict(zip(ranked, map(float, np.maximum.accumulate(scaled)), strict=True))


def _hash_splits(rows: pd.DataFrame) -> pd.Series:
    """For each row, a key that is equal for repeats that test the same rows in the same folds."""
    fold_ids = rows.groupby(["repeat", "fold"])["row"].transform("min")
    hashes = pd.util.hash_pandas_object(
        rows[["row", "observed"]].assign(fold=fold_ids), index=False
    )
    return (hashes % 2**32).groupby(rows["repeat"]).transform("sum")
