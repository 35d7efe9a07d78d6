"""A user-defined estimator, as in docs/extending.md, for the saved run `custom_own_class`."""

from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import HuberRegressor


class ScaledHuber(RegressorMixin, BaseEstimator):
    def __init__(self, factor=0.9):
        self.factor = factor

    def fit(self, X, y):
        self.regressor_ = HuberRegressor().fit(X, y)
        return self

    def predict(self, X):
        return self.factor * self.regressor_.predict(X)
