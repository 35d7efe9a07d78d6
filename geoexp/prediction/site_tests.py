"""Reads a file of site tests, and gives each row the update from its own site's tests."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from geoexp.config.data import Data
from geoexp.data.cells import format_row_numbers
from geoexp.data.new_rows import NewRows
from geoexp.data.test_rows import TestRows, read_label_column, read_test_rows
from geoexp.errors import UserError
from geoexp.prediction.predictor import Predictor
from geoexp.prediction.site_update import SiteUpdater, UpdatedSite
from geoexp.schema import Target

_UNLIKE_SITE_REASON = "no design value: the site's tests are unlike those of any training site"
_MAX_LISTED = 10


@dataclass(frozen=True)
class SiteTests:
    """`row_sites` has the index in `sites` of each row to predict, or -1 if it has no tests.

    `inputs` has the labels and the inputs of each row of the tests' file, and `table` the
    `tests` of all `sites`.
    """

    sites: list[UpdatedSite]
    row_sites: pd.Series
    inputs: pd.DataFrame
    table: pd.DataFrame | None
    notes: list[str]

    @classmethod
    def from_source(
        cls,
        source: Path | list[Path] | pd.DataFrame,
        options: Data,
        predictor: Predictor,
        rows: NewRows,
        row_options: Data,
    ) -> Self:
        updater, schema, column = SiteUpdater(predictor), predictor.schema, predictor.site_column
        identifiers = [
            n for n, spec in schema.specs.items() if spec.text and n not in schema.required
        ]
        label_columns = list(dict.fromkeys([*identifiers, *filter(None, [column])]))
        tests = read_test_rows(source, schema, predictor.target, label_columns, options)
        values, notes = _select_usable_tests(tests, predictor)
        row_labels = read_label_column(rows, schema, column, row_options) if column else None
        test_labels = tests.labels.get(column or "")
        if test_labels is None or row_labels is None:
            notes += _describe_merged_sites(column, test_labels, row_labels)
            test_keys, row_keys = pd.Series("", values.index), pd.Series("", rows.frame.index)
        else:
            test_keys, row_keys = map(_normalize_labels, (test_labels[values.index], row_labels))
        test_keys = test_keys.where(test_keys.isin(row_keys.dropna()))
        if len(unmatched := test_keys.index[test_keys.isna()]):
            notes.append(
                f"Left out {format_row_numbers(unmatched)} of the tests: no row to predict has "
                f"their {column}. The tests have {_list_labels(test_labels)}, and the rows "
                f"{_list_labels(row_labels)}."
            )
        members = values.groupby(test_keys).groups
        row_sites = pd.Series(pd.Index(list(members)).get_indexer(row_keys), rows.frame.index)
        if len(untested := row_sites.index[row_sites < 0]):
            notes.append(
                f"Not updated: {format_row_numbers(untested)}, whose {column} has no test."
            )
        sites = [
            updater.condition_on_tests(tests.frame.loc[index], values.loc[index])
            for index in members.values()
        ]
        labels = pd.DataFrame(tests.labels, tests.frame.index)
        inputs = labels.assign(**tests.frame[list(schema.required)])
        table = pd.concat([site.tests for site in sites]).sort_index() if sites else None
        notes += [] if table is None else _describe_unexpected(table, labels, predictor.target)
        return cls(sites, row_sites, inputs, table, notes)

    def update_estimate(self, frame: pd.DataFrame, estimate: pd.DataFrame) -> pd.DataFrame:
        """`frame` is indexed like the rows to predict, and may repeat them."""
        site_indices, parts = self._get_sites(frame), []
        members = site_indices.groupby(site_indices).indices
        for site, indices in members.items():
            part = estimate.iloc[indices]
            is_tested = site >= 0
            parts.append(
                self.sites[site].update_estimate(frame.iloc[indices], part) if is_tested else part
            )
        return pd.concat(parts).iloc[np.argsort(np.concatenate(list(members.values())))]

    def annotate_predictions(self, predictions: pd.DataFrame) -> pd.DataFrame:
        """Adds the number of tests behind each row, and the reason where they rule out a φ."""
        site_indices = self._get_sites(predictions).to_numpy()
        counts = np.array([*(len(site.tests) for site in self.sites), 0])
        predictions = predictions.assign(tests=counts[site_indices])
        if "factored" in predictions:
            is_unlike = np.array([*(site.is_unlike_training_sites for site in self.sites), False])
            reasons = predictions["reason"]
            is_withheld = is_unlike[site_indices] & (reasons == "")
            predictions["reason"] = reasons.mask(is_withheld, _UNLIKE_SITE_REASON)
        return predictions

    def _get_sites(self, frame: pd.DataFrame) -> pd.Series:
        return self.row_sites.loc[frame.index]


def _select_usable_tests(tests: TestRows, predictor: Predictor) -> tuple[pd.DataFrame, list[str]]:
    """The `measured` and `expected` value of each test that the model can predict, and notes."""
    estimate, names = predictor.estimate_values(tests.frame), list(predictor.schema.required)
    is_missing = tests.frame[names].isna()
    is_usable = ~estimate["is_guarded"] & estimate["predicted"].notna()
    # A design value rests on no imputed input.
    is_usable &= ~(is_missing.any(axis=1) if predictor.design else is_missing.all(axis=1))
    notes = list(tests.notes)
    if not is_usable.all():
        problem = f"{format_row_numbers(is_usable.index[~is_usable])} of the tests"
        problem += ": an input is missing, or the model has no value there"
        if not is_usable.any():
            raise UserError(f"Cannot use {problem}.")
        notes.append(f"Left out {problem}.")
    reasons = predictor.domain.check_rows(tests.frame[is_usable])
    if len(reasons := reasons[reasons != ""]):
        notes.append(
            f"Used although out of range: {format_row_numbers(reasons.index)} of the tests. "
            f"In row {reasons.index[0]}: {reasons.iloc[0]}."
        )
    values = pd.DataFrame({"measured": tests.observed, "expected": estimate["predicted"]})
    return values[is_usable], notes


def _normalize_labels(labels: pd.Series) -> pd.Series:
    return labels.str.casefold().str.split().str.join(" ")


def _list_labels(labels: pd.Series | None) -> str:
    names = [] if labels is None else list(labels.dropna().unique())
    return ", ".join(f"'{name}'" for name in names[:3]) + (", ..." if len(names) > 3 else "")


def _describe_merged_sites(column: str | None, *labels: pd.Series | None) -> Iterator[str]:
    for values in labels:
        if values is not None and _normalize_labels(values).nunique() > 1:
            yield (
                f"Only one file has the column {column}, so all rows are taken as one {column}, "
                f"although it has {_list_labels(values)}. Give both files the column."
            )


def _describe_unexpected(
    tests: pd.DataFrame, labels: pd.DataFrame, target: Target
) -> Iterator[str]:
    unexpected = tests[tests["is_unexpected"]]
    for row, test in unexpected.head(_MAX_LISTED).iterrows():
        measured = f"{test['measured']:.5g} {target.unit}".strip()
        names = ", ".join(labels.loc[row].dropna())
        name = f"row {row} ({names})" if names else f"row {row}"
        yield (
            f"The test in {name} is far from expectation: {target.name} is {measured}, and the "
            f"model predicts {test['expected']:.5g}. Its weight is {test['weight']:.0%}. "
            "Check the record."
        )
    if len(remaining := unexpected.index[_MAX_LISTED:]):
        yield f"Also far from expectation: {format_row_numbers(remaining)} of the tests."
