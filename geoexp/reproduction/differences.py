"""The differences between a stored run and its repetition, one sentence each."""

from collections.abc import Collection, Iterator, Mapping
from math import isclose
from typing import Any

import numpy as np
import pandas as pd

from geoexp.config.flatten import flatten_settings

# Rounding error: of a number read from CSV, and of a score that is 0 in exact arithmetic.
_NOISE = 1e-12
_ROW_KEYS = ["repeat", "fold", "split", "row"]


def compare_scores(
    expected_scores: dict[str, float], actual_scores: dict[str, float], tolerance: float
) -> Iterator[str]:
    for key, expected in expected_scores.items():
        if (value := actual_scores.get(key)) is None:
            yield f"{key} was {expected:.6g}, and is now undefined."
        elif not isclose(value, expected, rel_tol=tolerance, abs_tol=_get_noise(key)):
            yield f"{key} was {expected:.6g}, and is {value:.6g}."
    if "design.phi" in actual_scores.keys() - expected_scores.keys():
        yield f"design.phi was undefined, and is {actual_scores['design.phi']:.6g}."


def compare_predictions(
    stored: pd.DataFrame, actual: pd.DataFrame, tolerance: float
) -> Iterator[str]:
    stored, actual = (rows.set_index(_ROW_KEYS).sort_index() for rows in (stored, actual))
    if not stored.index.equals(actual.index):
        count = len(stored.index.symmetric_difference(actual.index))
        yield f"The splits differ: {count:,} rows of predictions.csv are in one run only."
        return
    for name in stored.columns.intersection(actual.columns).drop("group"):
        expected, values = stored[name], actual[name]
        if pd.api.types.is_float_dtype(values) and pd.api.types.is_numeric_dtype(expected):
            # A probability's error is relative to 1, and that of a value near 0 to its column.
            scale = 1 if name.startswith("p_") else expected.abs().mean() / 1000
            is_equal = np.isclose(
                values, expected, tolerance + _NOISE, tolerance * scale, equal_nan=True
            )
        else:
            texts = [column.astype("str").fillna("").to_numpy() for column in (values, expected)]
            is_equal = texts[0] == texts[1]
        if not is_equal.all():
            first = is_equal.argmin()
            yield (
                f"'{name}' differs on {(~is_equal).sum():,} of {len(values):,} rows of "
                f"predictions.csv: for row {stored.index[first][-1]} it was "
                f"{expected.iloc[first]}, and is {values.iloc[first]}."
            )


def compare_mappings(stored: Mapping[str, Any], actual: Mapping[str, Any]) -> list[str]:
    """For the keys that were stored."""
    actual = flatten_settings(actual)
    return [
        f"{key} was {value}, and is {actual.get(key, 'absent')}"
        for key, value in flatten_settings(stored).items()
        if actual.get(key) != value
    ]


def list_scores(metrics: dict[str, Any], only: Collection[str]) -> dict[str, float]:
    """Every score of metrics.json and φ, or `only` these pooled test scores."""
    if only:
        scores = metrics["scores"]["test"]
        return {
            f"scores.test.{name}.value": scores[name]["value"] for name in only if name in scores
        }
    tree = {
        key: metrics.get(key) or {} for key in ("design", "scores", "random_split", "new_sites")
    }
    tree["folds"] = {str(index): fold["scores"] for index, fold in enumerate(metrics["folds"])}
    return {key: v for key, v in flatten_settings(tree).items() if isinstance(v, int | float)}


def _get_noise(key: str) -> float:
    """0 for a score in the target's unit, whose true value can be arbitrarily small."""
    return 0 if {"rmse", "mae", "mse", "width"} & set(key.split(".")) else _NOISE
