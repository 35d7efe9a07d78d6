"""The two models that any other has to beat."""

import numpy as np
from pydantic import NonNegativeFloat
from sklearn.utils import Tags
lazy from scipy.special import softmax
lazy from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge

from geoexp.arrays import Floats
from geoexp.estimators.base import Estimator
from geoexp.estimators.fit_types import FitDescription, TrainingRows
from geoexp.expressions import Expression
from geoexp.expressions.linear import make_linear_expression
from geoexp.preprocessing.scaling import Scaler, ScalingKind

# Without any penalty, the coefficients of separable classes grow for ever.
_MIN_LOGISTIC_PENALTY = 0.1


class Mean(Estimator):
    state_keys = ("mean",)

    def fit_arrays(self, rows: TrainingRows) -> None:
        outcomes = np.eye(rows.class_count)[rows.y] if rows.class_count else rows.y
        self.mean_ = np.average(outcomes, axis=0, weights=rows.weights, keepdims=True)

    def predict_arrays(self, X: Floats) -> Floats:
        return self.mean_.repeat(len(X), axis=0)

    def get_expression(self) -> Expression | None:
        is_numeric = self.task == "regression"
        return make_linear_expression(self.mean_.item(), {}) if is_numeric else None

    def describe_fit(self) -> FitDescription:
        statistic = "mean" if self.task == "regression" else "most frequent class"
        return FitDescription(method=f"the {statistic} of the training rows")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        (tags.regressor_tags or tags.classifier_tags).poor_score = True
        return tags


class Linear(Estimator):
    """Least squares with an optional ridge `penalty`, or multinomial logistic regression."""

    scaling: ScalingKind = "standard"
    penalty: NonNegativeFloat = 0.0

    state_keys = ("scaling", "coef", "intercept")

    def fit_arrays(self, rows: TrainingRows) -> None:
        self.scaling_ = Scaler.from_values(rows.X, self.scaling)
        if rows.class_count:
            strength = max(self.penalty, _MIN_LOGISTIC_PENALTY)
            model = LogisticRegression(alpha=strength, max_iter=2000)
        else:
            model = Ridge(self.penalty) if self.penalty else LinearRegression()
        model.fit(self.scaling_.transform(rows.X), rows.y, sample_weight=rows.weights)
        self.coef_, self.intercept_ = model.coef_, np.asarray(model.intercept_)

    def predict_arrays(self, X: Floats) -> Floats:
        scores = self.scaling_.transform(X) @ self.coef_.T + self.intercept_
        if self.task == "regression":
            return scores
        return softmax(np.hstack([0 * scores, scores]) if scores.shape[1] == 1 else scores, axis=1)

    def get_expression(self) -> Expression | None:
        if self.task == "classification" and len(self.classes_) != 2:
            return None
        slopes = self.coef_.ravel() / self.scaling_.spread
        intercept = self.intercept_.item() - slopes @ self.scaling_.centre
        score = make_linear_expression(intercept, dict(zip(self.column_names, slopes, strict=True)))
        unskewed = {
            name: Expression.from_text(f"asinh(x/{knee})").rename_variables({"x": name})
            for name, knee in zip(self.column_names, self.scaling_.knee, strict=True)
            if knee
        }
        score = score.substitute_variables(unskewed)
        return (
            score
            if self.task == "regression"
            else Expression.from_text("logit > 0").define_terms({"logit": score})
        )

    def describe_fit(self) -> FitDescription:
        method = "a ridge regression" if self.penalty else "a linear regression by least squares"
        return FitDescription(
            method=method if self.task == "regression" else "a logistic regression",
            unreported_settings=("scaling",) if self.scaling == "standard" else (),
            libraries=("scikit-learn",),
        )
