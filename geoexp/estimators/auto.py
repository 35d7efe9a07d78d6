"""`model=auto`: diverse estimators, blended by their errors on held-out groups."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from geoexp.arrays import Floats, Ints, Mask
from geoexp.errors import UserError, suggest_name
from geoexp.estimators.base import Estimator
from geoexp.estimators.blend_weights import compute_blend_weights
from geoexp.estimators.fit_types import FitDescription, TrainingRows
from geoexp.estimators.forest import Forest
from geoexp.estimators.gaussian_process import LeastSquaresProcess
from geoexp.estimators.monotonicity import find_directions
from geoexp.estimators.physical_features import MEMBER_SEED, PhysicalFeatures
from geoexp.estimators.trend import CorrectedTrend, LogisticTrend, TrendAsInput
from geoexp.evaluation.splits import make_k_folds

_BLEND_FOLDS = 5
_LARGE_ROW_COUNT = 2000
# The members that are fitted only to weigh them have this share of the usual size.
_BLEND_EFFORT = 0.25
_PRIOR_WEIGHTS = {"extra trees": 2, "random forest": 2}
_MIN_WEIGHT = 0.02
# An equation is no member if it has no value on more of the training rows.
_MAX_UNDEFINED_SHARE = 0.5
_STRICT_MEMBER = "trend"


class Auto(PhysicalFeatures):
    """One recipe for every table.

    `weights` fixes the blend; by default it is chosen on splits of the training rows. `effort`
    multiplies the members' numbers of trees and nets, and the size of the process's kernel matrix.
    `equations` has the settings of an `Equation` for each further physical member.
    """

    weights: dict[str, float] | None = None
    effort: Annotated[float, Field(ge=0.25, le=20)] = 1.0
    equations: dict[str, dict[str, Any]] | None = None

    state_keys = ("weights", "members", "confounded")

    def describe_fit(self) -> FitDescription:
        labels = {name: f"the recalibrated equation {name}" for name in self.equations or ()}
        members = ", ".join(f"{labels.get(n, n)} ({w:.2f})" for n, w in self.weights_.items())
        method = f"a weighted blend of {members}"
        if term_count := len(self.terms_) + len(self.formulas_):
            method += f", on the inputs and {term_count} physical terms"
        if trends := self.input_trends:
            method += f", constrained to be monotone in {', '.join(trends)}"
        libraries = {"scikit-learn"}
        for member in self.members_.values():
            libraries.update(member.describe_fit().libraries)
        return FitDescription(
            chosen_settings={"weights": self.weights_},
            unreported_settings=("physics", "effort") if self.effort == 1 else ("physics",),
            method=method,
            libraries=tuple(sorted(libraries)),
        )

    def get_calibration_settings(self) -> dict[str, Any]:
        return {"effort": max(self.effort / 2, _BLEND_EFFORT)}

    def fit_arrays(self, rows: TrainingRows) -> None:
        self._fit_features(rows)
        features = self._make_features(rows.X)
        self.confounded_ = self._find_confounded_features(features, rows.groups)
        members, physical = self._create_members(rows, self.effort), self._create_physical_members()
        # A refit may lack a physical member's input, which selection has removed.
        known = [*members, *(self.physics.members if self.physics else ()), *(self.equations or ())]
        for name in (self.weights or {}).keys() - known:
            raise UserError(f"model.weights has no member '{name}'. {suggest_name(name, known)}")
        physical = {
            name: member
            for name, member in physical.items()
            if name in (self.weights or physical) and self._fit_physical_member(member, rows)
        }
        weights = self.weights or self._fit_blend_weights(rows, physical)
        self.members_ = {
            name: physical.get(name) or self._fit_member(members[name], rows, features)
            for name in weights
            if name in members | physical
        }
        if not self.members_:
            raise UserError(f"No member of model.weights={self.weights} keeps the case's trends.")
        self.weights_ = {name: weights[name] for name in self.members_}

    def predict_arrays(self, X: Floats) -> Floats:
        features = self._make_features(X)
        total, total_weight = np.zeros(()), np.zeros(())
        for name, member in self.members_.items():
            output = self._predict_member(member, X, features)
            # An equation has no value outside its domain.
            weight = self.weights_[name] * ~np.isnan(output)
            total, total_weight = total + weight * np.nan_to_num(output), total_weight + weight
        return total / total_weight

    def _fit_physical_member(self, member: Estimator, rows: TrainingRows) -> bool:
        """Whether it is usable. It takes no constraints, so it must have the trends itself."""
        frame, class_count = self._make_frame(rows.X), rows.class_count

        def predict_last_output(points: pd.DataFrame) -> Floats:
            return member.predict_encoded(points, class_count).reshape(len(points), -1)[:, -1]

        try:
            member.fit(frame, rows.y, rows.groups)
        except UserError:
            if not member.is_formula:
                raise
            return False
        if np.isnan(predict_last_output(frame)).mean() > _MAX_UNDEFINED_SHARE:
            return False
        # A probe on a grid can miss a jump against a trend.
        if self.input_trends and (formula := member.get_expression()) and formula.has_jumps:
            return False
        return -1 not in find_directions(predict_last_output, frame, self.input_trends)

    def _find_confounded_features(self, features: Floats, groups: Ints) -> Mask:
        """The features that only vary between groups, if there are under two groups for each.

        Together they identify the group, so the data cannot tell their effects apart.
        """
        by_group = pd.DataFrame(features).groupby(groups)
        is_group_level = (by_group.min() == by_group.max()).all().to_numpy()
        levels = by_group.first().to_numpy() * is_group_level
        rank = np.linalg.matrix_rank(levels - levels.mean(0), tol=1e-6)
        is_confounded = len(levels) < 2 * rank and not is_group_level.all()
        is_free = np.array([str(index) not in self.trends_ for index in range(features.shape[1])])
        return is_group_level & is_free & is_confounded

    def _mask_features(self, member: Estimator, features: Floats) -> Floats:
        """A plain forest cannot extrapolate, so it alone reads the confounded features."""
        if isinstance(member, Forest) or not hasattr(self, "confounded_"):
            return features
        return np.where(self.confounded_, 0, features)

    def _create_members(self, rows: TrainingRows, effort: float) -> dict[str, Estimator]:
        row_count, monotone = len(rows.y), self.trends_ or None
        # A tree costs more on a large table, and has less variance there.
        trees = max(4, round(effort * 60 * min(1, 300 / row_count) ** (1 / 3)))
        # A class label is noisier than a measured value, so it needs larger leaves.
        leaf = (
            max(2, round(row_count**0.5 / 4))
            if rows.class_count
            else 1 + row_count // _LARGE_ROW_COUNT
        )
        extra = {
            "extra": True,
            "trees": trees,
            "leaf": leaf,
            "features": 1.0,
            "balance_groups": True,
        }
        if rows.class_count:
            # On a large table, one member is smooth enough for labels that are mostly noise.
            extra["leaf"] = max(leaf, row_count // 70)
        create = self._create_estimator
        forest = create(
            "forest", trees=trees * 2 // 3, leaf=leaf + 1, features=0.7, monotone=monotone
        )
        members = {"random forest": forest}
        if monotone:
            # A constrained trend as an input would constrain the trees in the free inputs too.
            members["extra trees"] = create("forest", monotone=monotone, **extra)
        else:
            members["extra trees"] = create(TrendAsInput, settings=extra | {"features": 0.5})
            members["Gaussian process"] = create(
                LeastSquaresProcess,
                scaling="standard",
                tuning_rows=round(200 * effort**0.5),
                max_rows=round(1000 * effort**0.5),
            )
        if not rows.class_count:
            members[_STRICT_MEMBER] = create(CorrectedTrend, settings=extra, monotone=monotone)
        elif monotone:
            members[_STRICT_MEMBER] = create(LogisticTrend, monotone=monotone)
        else:
            members["linear"] = create("linear", penalty=1.0)
            net_count = max(1, round(effort * (2 if row_count > _LARGE_ROW_COUNT else 4)))
            members["nets"] = create("net", hidden=10, members=net_count, weight_range=2)
        return members

    def _create_physical_members(self) -> dict[str, Estimator]:
        names = self._select_applicable(self.physics.members if self.physics else ())
        members = {name: self._create_estimator(name) for name in names[:1]}
        for name, settings in (self.equations or {}).items():
            equation = self._create_estimator("equation", **settings)
            if not equation.get_skip_reason(self.column_names):
                members[name] = equation
        return members

    def _fit_blend_weights(
        self, rows: TrainingRows, physical: dict[str, Estimator]
    ) -> dict[str, float]:
        rng = np.random.default_rng(MEMBER_SEED)
        rows = rows.select_rows(np.sort(rng.permutation(len(rows.y))[:_LARGE_ROW_COUNT]))
        members = self._create_members(rows, _BLEND_EFFORT) | physical
        # Under constraints, the trend also has the weight of the smooth members that it replaces.
        trend_prior = 3 if rows.class_count else 2
        priors = _PRIOR_WEIGHTS | ({_STRICT_MEMBER: trend_prior} if self.trends_ else {})
        weights = compute_blend_weights(
            self._compute_held_out_residuals(list(members.values()), rows, rng),
            rows,
            np.array([priors.get(name, 1) for name in members], float),
            np.isin(list(members), list(physical)),
        )
        by_name = dict(zip(members, weights.tolist(), strict=True))
        # One member stays whatever its weight: it makes a declared trend strict, and predicts the
        # rows outside an equation's domain.
        learners = [name for name in members if name not in physical]
        required = _STRICT_MEMBER if self.trends_ else max(learners, key=by_name.__getitem__)
        return {
            name: round(max(weight, _MIN_WEIGHT), 2)
            for name, weight in by_name.items()
            if weight >= _MIN_WEIGHT or name == required
        }

    def _compute_held_out_residuals(
        self, members: list[Estimator], rows: TrainingRows, rng: np.random.Generator
    ) -> Floats:
        """As (member, row, output)."""
        features = self._make_features(rows.X)
        targets = np.eye(rows.class_count)[rows.y] if rows.class_count else rows.y
        predicted = np.zeros((len(members), *targets.shape))
        for train, test in make_k_folds(rows.groups, _BLEND_FOLDS, rng, rows.strata):
            for index, member in enumerate(members):
                fitted = self._fit_member(replace(member), rows.select_rows(train), features[train])
                predicted[index, test] = self._predict_member(fitted, rows.X[test], features[test])
        return (predicted - targets).reshape(len(members), len(targets), -1)

    def _fit_member(self, member: Estimator, rows: TrainingRows, features: Floats) -> Estimator:
        features = self._mask_features(member, features)
        inputs = self._make_frame(rows.X) if member.is_physical else features
        return member.fit(inputs, rows.y, rows.groups)

    def _predict_member(self, member: Estimator, X: Floats, features: Floats) -> Floats:
        inputs: Floats | pd.DataFrame = self._mask_features(member, features)
        # A physical member reads the inputs by name, and a member of format 1 the features.
        if hasattr(member, "feature_names_in_"):
            inputs = pd.DataFrame(
                X if member.is_physical else features, columns=member.column_names
            )
        return member.predict_encoded(inputs, len(getattr(self, "classes_", ())))
