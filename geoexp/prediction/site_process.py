"""A Gaussian process for the residuals within one site, on batches of sites."""

from dataclasses import dataclass
from typing import Self

import numpy as np
lazy from scipy.special import logsumexp

from geoexp.arrays import Floats, Mask
from geoexp.prediction.site_features import Points

# The prior share of the residual variance for each term of `_compute_kernel_terms`.
_KERNEL_SHARES = np.array([0.18, 0.01, 0.02, 0.08, 0.25, 0.1])
# Length scales, in standard deviations.
LEVEL_LENGTH = 1
INPUT_LENGTHS = (1.4, 0.5)
# The noise variance is a sum of these powers of a row's magnitude.
NOISE_POWERS = np.array([-1, 0, 1, 2, 3])
_NOISE_SHARE = 0.2
_PRIOR_DEGREES = 4
# In RMS residuals, so that one wrong training row does not set the variances.
_MAX_FIT_RESIDUAL = 3.5
_ITERATION_COUNT = 12
_CONTRAST_PRIOR = (0.35, 100)
# Sites differ in how far they depart from the model. Each kind has a multiplier of the kernel, an
# added variance of its offset as a share of the residual variance, and a prior probability.
_SITE_KINDS = ((0.25, 0, 0.45), (1.3, 0, 0.42), (4, 0, 0.08), (2, 6, 0.05))
# They also differ in their scatter: {multiplier of the noise: prior probability}.
_NOISE_MULTIPLIERS = {0.5: 0.55, 2: 0.45}
_OUTLIER_ODDS = 0.03
_OUTLIER_WIDTH = 3
# In prior SDs. Further out, a residual would only cost precision.
_MAX_RESIDUAL = 1000
_UNUSED_VARIANCE = 1e12


def compute_matern_kernel(distances: Floats, length: float) -> Floats:
    scaled = np.sqrt(3) / length * distances
    return (1 + scaled) * np.exp(-scaled)


def compute_distances(left: Floats, right: Floats) -> Floats:
    """Euclidean distances between the rows of each pair of matrices."""
    norms = np.vecdot(left, left)[..., :, None] + np.vecdot(right, right)[..., None, :]
    return np.sqrt((norms - 2 * left @ right.mT).clip(min=0))


def _compute_kernel_terms(left: Points, right: Points) -> Floats:
    """Each term depends on the level or on the inputs, never on both."""
    distances = compute_distances(left.inputs, right.inputs)
    left_level, right_level = left.level[..., :, None], right.level[..., None, :]
    return np.stack(
        [
            np.ones_like(distances),
            left_level * right_level,
            compute_matern_kernel(np.abs(left_level - right_level), LEVEL_LENGTH),
            left.inputs @ right.inputs.mT,
            *(compute_matern_kernel(distances, length) for length in INPUT_LENGTHS),
        ],
        axis=-1,
    )


def _embed_diagonal(values: Floats) -> Floats:
    return values[..., None] * np.eye(values.shape[-1])


@dataclass(frozen=True)
class SiteProcess:
    """A residual is `contrast_weight`·contrast + the site's own function + noise."""

    kernel_variances: Floats
    noise_variances: Floats
    contrast_weight: float
    residual_variance: float

    @classmethod
    def from_sites(cls, points: Points, residuals: Floats, mask: Mask, weights: Floats) -> Self:
        """Maximizes the likelihood of a batch of samples, each of one site, padded under `mask`.

        The updates are multiplicative, so variances stay positive. Where no sample has two rows,
        the prior alone divides the variance between the site and the noise.
        """
        noise_terms = points.magnitude[..., None] ** NOISE_POWERS
        diagonal = np.moveaxis(_embed_diagonal(noise_terms.mT), 1, -1)
        terms = np.concatenate([_compute_kernel_terms(points, points), diagonal], axis=-1)
        terms *= (mask[:, :, None] & mask[:, None, :])[..., None]
        noise_shares = _NOISE_SHARE / len(NOISE_POWERS) / noise_terms[mask].mean(0)
        residual_variance = max(float(np.mean(residuals[mask] ** 2)), 1e-12)
        prior = variances = residual_variance * np.append(_KERNEL_SHARES, noise_shares)
        limit = _MAX_FIT_RESIDUAL * np.sqrt(residual_variance)
        contrast, residuals = points.contrast * mask, residuals.clip(-limit, limit) * mask
        prior_weight, prior_precision = _CONTRAST_PRIOR
        for _ in range(_ITERATION_COUNT):
            precision = np.linalg.inv(terms @ variances + _embed_diagonal(1.0 * ~mask))
            projection = weights[:, None] * np.matvec(precision, contrast)
            weight = np.vdot(projection, residuals) + prior_precision * prior_weight
            weight = np.clip(weight / (np.vdot(projection, contrast) + prior_precision), 0, 1)
            solved = np.matvec(precision, residuals - weight * contrast)
            moments = np.stack([solved[:, :, None] * solved[:, None, :], precision])
            observed, expected = variances * np.tensordot(
                moments * weights[:, None, None], terms, 3
            )
            observed += _PRIOR_DEGREES * prior / variances
            variances = variances * (observed / (expected + _PRIOR_DEGREES)) ** 0.7
        kernel_variances, noise_variances = np.split(variances, [len(_KERNEL_SHARES)])
        return cls(kernel_variances, noise_variances, float(weight), residual_variance)

    def compute_covariance(self, left: Points, right: Points) -> Floats:
        return _compute_kernel_terms(left, right) @ self.kernel_variances

    def compute_variances(self, points: Points) -> tuple[Floats, Floats]:
        """Each row's prior variance: that of the site's function, and that of the noise."""
        single = points.select_rows((*[slice(None)] * points.level.ndim, None))
        noise = points.magnitude[..., None] ** NOISE_POWERS @ self.noise_variances
        return self.compute_covariance(single, single)[..., 0, 0], noise

    def condition_on_tests(self, tests: Points, residuals: Floats, mask: Mask) -> SitePosterior:
        """Averages over the multipliers, and over which test under `mask`, if any, is an outlier.

        Each hypothesis of an outlier is a rank-one downdate of the fit to all tests.
        """
        site_variance, noise = self.compute_variances(tests)
        prior_sd = np.sqrt(site_variance + noise)
        scores = (residuals - self.contrast_weight * tests.contrast) / prior_sd * mask
        scores = scores.clip(-_MAX_RESIDUAL, _MAX_RESIDUAL)
        hypotheses = [
            (site_factor, share * self.residual_variance, noise_factor, np.log(prior * noise_prior))
            for site_factor, share, prior in _SITE_KINDS
            for noise_factor, noise_prior in _NOISE_MULTIPLIERS.items()
        ]
        site_factors, offsets, noise_factors, log_prior = np.array(hypotheses).T[:, :, None, None]
        covariance = site_factors[..., None] * self.compute_covariance(tests, tests)
        covariance += offsets[..., None]
        covariance += _embed_diagonal(np.where(mask, noise_factors * noise, _UNUSED_VARIANCE))
        precision = np.linalg.inv(covariance)
        solved = np.matvec(precision, scores * prior_sd)
        fit = np.vecdot(solved, scores * prior_sd) + np.linalg.slogdet(covariance).logabsdet
        diagonal = np.linalg.diagonal(precision)
        errors = solved / diagonal  # leave-one-out residuals
        cauchy = 1 / (np.pi * _OUTLIER_WIDTH * prior_sd * (1 + (scores / _OUTLIER_WIDTH) ** 2))
        log_odds = np.log(_OUTLIER_ODDS * cauchy / np.sqrt(diagonal / (2 * np.pi)))
        log_odds = np.where(mask, log_odds + errors * solved / 2, -np.inf)
        log_weights = np.insert(log_odds, 0, 0, axis=-1) + log_prior - fit[..., None] / 2
        weights = np.exp(log_weights - logsumexp(log_weights, axis=(0, 2), keepdims=True))
        total, outlier = weights.sum(-1, keepdims=True), weights[..., 1:]

        downdate = np.matvec(precision, outlier * errors)
        # Maps a hypothesis's weights to those of the kernel's values and of a constant.
        size = mask.shape[-1]
        mapping = site_factors[..., None] * np.eye(size + 1, size)
        mapping[..., -1, :] = offsets
        coefficients = np.matvec(mapping, total * solved - downdate).sum(0)
        # The variance within the hypotheses, and that between their means.
        reduction = total[..., None] * precision
        reduction -= precision * (outlier * (1 / diagonal + errors**2))[..., None, :] @ precision
        reduction -= solved[..., None] * (total * solved - downdate)[..., None, :]
        reduction += downdate[..., None] * solved[..., None, :]
        reduction = (mapping @ reduction @ mapping.mT).sum(0)
        return SitePosterior(
            process=self,
            tests=tests,
            coefficients=coefficients,
            reduction=reduction + coefficients[..., None] * coefficients[..., None, :],
            site_factor=(total * site_factors).sum(0),
            offset_variance=(total * offsets).sum(0),
            noise_factor=(total * noise_factors).sum(0),
            outlier_probabilities=outlier.sum(0),
            prior_scores=scores,
        )


@dataclass(frozen=True)
class SitePosterior:
    """The process given each site's tests. `prior_scores` are their residuals in prior SDs.

    `coefficients` and `reduction` apply to a row's covariance with each test, followed by a 1.
    """

    process: SiteProcess
    tests: Points
    coefficients: Floats
    reduction: Floats
    site_factor: Floats
    offset_variance: Floats
    noise_factor: Floats
    outlier_probabilities: Floats
    prior_scores: Floats

    def predict_levels(self, points: Points) -> tuple[Floats, Floats]:
        """The mean and the SD of a new measurement at each point."""
        covariance = self.process.compute_covariance(points, self.tests)
        covariance = np.insert(covariance, covariance.shape[-1], 1, axis=-1)
        site_variance, noise = self.process.compute_variances(points)
        explained = np.vecdot(covariance @ self.reduction, covariance)
        variance = (self.site_factor * site_variance + self.offset_variance - explained).clip(min=0)
        mean = points.level + self.process.contrast_weight * points.contrast
        mean = mean + np.matvec(covariance, self.coefficients)
        return mean, np.sqrt(variance + self.noise_factor * noise)
