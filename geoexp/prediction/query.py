"""A user's rows and site tests, read for one predictor."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd

from geoexp.config.data import Data
from geoexp.console import print_message
from geoexp.data.new_rows import NewRows, read_new_rows
from geoexp.prediction.predictor import Predictor
from geoexp.schema import InputSchema
lazy from geoexp.prediction.site_tests import SiteTests


@dataclass(frozen=True)
class TableSource:
    """A file or a frame, with the settings by which it is read."""

    source: Path | list[Path] | pd.DataFrame
    options: Data


@dataclass(frozen=True)
class Query:
    """`estimate_values` and `predict` are the predictor's, updated by `site_tests`. Their frame is
    indexed like `rows.frame`, and may repeat its rows.
    """

    predictor: Predictor
    rows: NewRows
    site_tests: SiteTests | None

    @classmethod
    def from_sources(
        cls,
        predictor: Predictor,
        table: TableSource,
        tests: TableSource | None = None,
        schema: InputSchema | None = None,
    ) -> Self:
        """Prints the notes on both tables. `schema` replaces the predictor's for `table`."""
        if tests:
            table = TableSource(table.source, _remove_target_settings(table.options, predictor))
        rows = read_new_rows(table.source, schema or predictor.schema, table.options)
        site_tests = None
        if tests:
            site_tests = SiteTests.from_source(
                tests.source, tests.options, predictor, rows, table.options
            )
        query = cls(predictor, rows, site_tests)
        for note in query.notes:
            print_message(note)
        return query

    @property
    def notes(self) -> list[str]:
        test_notes = self.site_tests.notes if self.site_tests else []
        return list(dict.fromkeys([*self.rows.notes, *test_notes]))

    def estimate_values(self, frame: pd.DataFrame) -> pd.DataFrame:
        estimate = self.predictor.estimate_values(frame)
        return self.site_tests.update_estimate(frame, estimate) if self.site_tests else estimate

    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        estimate = self.estimate_values(frame)
        predictions = self.predictor.predict(frame, estimate)
        if not self.site_tests:
            return predictions
        # A curve's parameters describe the model's curve, not the updated one.
        parameters = self.predictor.pipeline.predict_parameters(frame.head(1))
        predictions = self.site_tests.annotate_predictions(
            predictions.drop(columns=list(parameters))
        )
        if "factored" in predictions:
            predictions["phi"] = estimate["phi"].where(predictions["factored"].notna())
        return predictions

    def append_results(self, results: pd.DataFrame) -> pd.DataFrame:
        """The user's rows as they were given, followed by the columns of `results`."""
        original = self.rows.original
        collisions = original.columns.intersection(results.columns)
        original = original.rename(columns={name: f"{name} (input)" for name in collisions})
        return pd.concat([original, results.set_axis(original.index)], axis=1)


def _remove_target_settings(options: Data, predictor: Predictor) -> Data:
    """`data.columns` and `data.units` apply to both files, but only the tests have the target."""
    specs = {
        name: spec
        for name, spec in predictor.schema.specs.items()
        if name == predictor.target.name or spec.restates_target
    }
    headers = [text for name, spec in specs.items() for text in (name, spec.label, *spec.aliases)]
    headers += [options.columns[name] for name in specs.keys() & options.columns.keys()]
    known = {header.casefold() for header in headers}
    changes = {
        "columns": {name: text for name, text in options.columns.items() if name not in specs},
        "units": {
            header: unit
            for header, unit in options.units.items()
            if known.isdisjoint([header.casefold(), header.partition(" (")[0].casefold()])
        },
    }
    return options.model_copy(update=changes)
