"""Fits a Predictor to training rows. Test rows never reach this module, so they cannot leak."""

from dataclasses import dataclass

import numpy as np

from geoexp.arrays import Ints
from geoexp.config.job import Job
from geoexp.dataset import CURVE_COLUMN, Dataset
from geoexp.evaluation.splits import encode_labels, get_inner_groups, make_k_folds
from geoexp.expressions import quote_name
from geoexp.prediction.calibration import Calibration, HeldOut
from geoexp.prediction.domain import Domain, DomainSettings
from geoexp.prediction.pipeline import Pipeline
from geoexp.prediction.predictor import Predictor
from geoexp.prediction.resistance import MIN_SITES
from geoexp.preprocessing.preprocessor import Preprocessor
from geoexp.schema import InputSchema, TableSchema
from geoexp.training.tuning import Search, Settings, TuningResult, tune_pipeline


def get_calibration_sites(dataset: Dataset) -> Ints:
    """The unit that calibration holds out: the site, or the group where there are no sites."""
    return dataset.groups if dataset.sites is None else dataset.sites


@dataclass(frozen=True)
class TrainingResult:
    predictor: Predictor
    tuning: TuningResult


@dataclass(frozen=True)
class Trainer:
    """An unfitted pipeline, with the search and the calibration that `job` asks for."""

    job: Job
    table: TableSchema
    pipeline: Pipeline
    search: Search

    @property
    def needs_calibration(self) -> bool:
        target = self.table.target
        return self.job.evaluation.intervals and (target.ordered or not target.classes)

    def fit(
        self, dataset: Dataset, validation: Dataset | None = None, refit_count: int | None = None
    ) -> TrainingResult:
        """Tunes once, on `validation` if given, fits, then calibrates with the settings fixed.

        Calibration takes `refit_count` refits. With 0, the caller may calibrate the predictor on
        held-out predictions that it already has. The default suits a fold's predictor, which needs
        no prediction for every row: `evaluation.inner_folds` refits, or one on a large table.
        """
        inner_folds = self.job.evaluation.inner_folds
        splits = [(dataset, validation)] if validation else None
        splits = splits or [
            (dataset.select_rows(train), dataset.select_rows(test))
            for train, test in self._make_group_folds(dataset, inner_folds)
        ]
        tuning = tune_pipeline(self.pipeline, self.search, splits)
        pipeline = self.pipeline.clone_with_settings(tuning.settings).fit(dataset, validation)
        tuning.settings |= pipeline.fitted_estimator.describe_fit().chosen_settings
        predictor = self._make_predictor(pipeline, dataset)
        # The rows of one site cannot show the error on another.
        if (
            refit_count != 0
            and self.needs_calibration
            and np.ptp(get_calibration_sites(dataset)) > 0
        ):
            held_out = self._predict_held_out(tuning.settings, dataset, validation, refit_count)
            predictor = predictor.apply_held_out(held_out)
        return TrainingResult(predictor, tuning)

    def _predict_held_out(
        self,
        settings: Settings,
        dataset: Dataset,
        validation: Dataset | None,
        fold_count: int | None,
    ) -> HeldOut:
        make_folds = self._make_group_folds if dataset.sites is None else self._make_site_folds
        folds, outputs = make_folds(dataset, fold_count or self.job.evaluation.inner_folds), []
        # φ and a rare class's threshold rest on fewer rows than an interval does.
        is_partial = not fold_count and dataset.sites is None and not self.table.target.classes
        if is_partial and dataset.select_rows(folds[0][1]).is_large_sample:
            folds = folds[:1]
        for train, test in folds:
            refit = self.pipeline.clone_for_calibration(settings)
            refit.fit(dataset.select_rows(train), validation)
            outputs.append(refit.predict_guarded(dataset.frame.iloc[test]))
        return HeldOut.from_folds(
            [test for _, test in folds], outputs, get_calibration_sites(dataset)
        )

    def _make_group_folds(self, dataset: Dataset, fold_count: int) -> list[tuple[Ints, Ints]]:
        inputs = self.pipeline.preprocessor
        frame = dataset.frame[[*inputs.numeric_columns, *inputs.categorical_columns]]
        rng = np.random.default_rng(self.pipeline.estimator.random_state)
        strata = dataset.y if self.table.target.classes else None
        return make_k_folds(get_inner_groups(dataset.groups, frame), fold_count, rng, strata)

    def _make_site_folds(self, dataset: Dataset, fold_count: int) -> list[tuple[Ints, Ints]]:
        """Sites go to the folds in turn, by size and then by their inputs. So φ depends on neither
        the seed, nor the order of the rows, nor the names of sites and groups.
        """
        sites = encode_labels(get_calibration_sites(dataset))
        inputs = dataset.frame[sorted(self.pipeline.preprocessor.numeric_columns)]
        medians = inputs.groupby(sites).median().to_numpy()
        order = np.lexsort([*medians.T[::-1], -np.bincount(sites)])
        folds = (np.argsort(order) % fold_count)[sites]
        return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds)]

    def _make_predictor(self, pipeline: Pipeline, dataset: Dataset) -> Predictor:
        case, table = self.job.case, self.table
        assumed = case.design.assumed if case.design else {}
        products = (
            "*".join(f"{quote_name(n)}^{power:g}".removesuffix("^1") for n, power in term.items())
            for term in case.physics.terms
        )
        terms = {text: text for text in products} | (case.design.limits if case.design else {})
        schema = self._make_schema(dataset, pipeline.fitted_preprocessor)
        settings = DomainSettings(target=table.target.name, terms=terms, assumed=assumed)
        return Predictor(
            estimator_name=self.job.model.learner,
            schema=schema,
            target=table.target,
            design=case.design,
            is_synthetic=table.is_synthetic,
            monotone=case.physics.monotone | (self.job.model.settings.get("monotone") or {}),
            pipeline=pipeline,
            training=dataset,
            domain=Domain(dataset, schema, settings),
            calibration=Calibration(missing_factor_reason=self._explain_missing_factor()),
        )

    def _explain_missing_factor(self) -> str | None:
        """The reason that holds until a calibration on sites gives φ or another reason."""
        if not (design := self.job.case.design):
            return None
        if self.table.is_synthetic:
            return "the data is synthetic"
        if self.table.target.name != self.job.case.target:
            return f"it applies to {self.job.case.target}, not to {self.table.target.name}"
        if not self.job.evaluation.intervals:
            return "evaluation.intervals is false"
        return f"it needs {MIN_SITES} sites, as given by column {' or '.join(design.sites)}"

    def _make_schema(self, dataset: Dataset, preprocessor: Preprocessor) -> InputSchema:
        design, specs = self.job.case.design, self.job.case.columns | self.table.specs
        assumed = [name for name in (design.assumed if design else ()) if name in specs]
        columns = dict.fromkeys([*dataset.frame.columns, *assumed])
        frame = dataset.frame.reindex(columns=[name for name in columns if name != CURVE_COLUMN])
        required = (*preprocessor.selected_, *preprocessor.categorical_columns)
        return InputSchema.from_frame(frame, specs, required)
