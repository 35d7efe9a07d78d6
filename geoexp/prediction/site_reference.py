"""A smooth regression that gives the site update a second estimate of a site's shape.

A model is chosen for its error on new sites, most of which is their offset. Once tests have
removed the offset, the variation within the site matters, and a smooth fit often follows it better.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from geoexp.arrays import Floats, Ints
from geoexp.prediction.site_process import compute_distances, compute_matern_kernel

_MAX_ROW_COUNT = 3000
_MAX_BLOCK_ROWS = 10_000
_CENTRE_COUNT = 150
LENGTH = 1.3
_NOISE_VARIANCE = 0.2
# The variance of a site's offset over that of the noise.
_OFFSET_RATIO = 2


@dataclass(frozen=True)
class ReferenceRegression:
    """Kernel ridge regression with a linear and a Matérn term on Nyström features, and a random
    offset for each site. `features` and `levels` are decorrelated, so each site adds its own sums.
    """

    centres: Floats
    whitening: Floats
    features: Floats
    levels: Floats
    sites: Ints

    @classmethod
    def from_rows(cls, inputs: Floats, levels: Floats, sites: Ints) -> Self:
        indices = np.random.default_rng(0).permutation(len(levels))[:_MAX_ROW_COUNT]
        centres = inputs[indices[:_CENTRE_COUNT]]
        kernel = compute_matern_kernel(compute_distances(centres, centres), LENGTH)
        whitening = np.linalg.inv(np.linalg.cholesky(kernel + 1e-4 * np.eye(len(centres)))).T
        features = _make_features(inputs[indices], centres, whitening)
        table = pd.DataFrame(np.column_stack([features, levels[indices]]))
        by_site = table.groupby(sites[indices])
        shares = 1 - (1 + _OFFSET_RATIO * by_site[0].transform("size")) ** -0.5
        values = (table - by_site.transform("mean").mul(shares, axis=0)).to_numpy()
        return cls(centres, whitening, values[:, :-1].copy(), values[:, -1], sites[indices])

    def fit_weights(self, held_out_site: int | None = None) -> Floats:
        """The intercept, a slope for each input, and a weight for each Nyström feature."""
        removed = self.features[self.sites == held_out_site]
        moments = self.features.T @ (self.levels * (self.sites != held_out_site))
        return np.linalg.solve(self._gram - removed.T @ removed, moments)

    def predict_levels(self, inputs: Floats) -> Floats:
        weights = self._weights
        blocks = np.array_split(inputs, len(inputs) // _MAX_BLOCK_ROWS + 1)
        return np.concatenate(
            [_make_features(b, self.centres, self.whitening) @ weights for b in blocks]
        )

    def predict_held_out(self, inputs: Floats, sites: Ints) -> Floats:
        """Each row is predicted without the training rows of its site."""
        features, levels = (
            _make_features(inputs, self.centres, self.whitening),
            np.empty(len(inputs)),
        )
        for site in np.unique(sites):
            levels[sites == site] = features[sites == site] @ self.fit_weights(int(site))
        return levels

    @cached_property
    def _gram(self) -> Floats:
        return self.features.T @ self.features + _NOISE_VARIANCE * np.eye(self.features.shape[1])

    @cached_property
    def _weights(self) -> Floats:
        return self.fit_weights()


def _make_features(inputs: Floats, centres: Floats, whitening: Floats) -> Floats:
    kernel = compute_matern_kernel(compute_distances(inputs, centres), LENGTH)
    return np.column_stack([np.ones(len(inputs)), inputs, kernel @ whitening])
