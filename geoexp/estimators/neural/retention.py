"""Nets that predict a soil's retention curve. Suction is no input of theirs, so none can rise."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import NonNegativeFloat, PositiveFloat
from scipy.special import expit, logit

from geoexp.arrays import Floats, Ints
from geoexp.config.evaluation import Fraction
from geoexp.dataset import CURVE_COLUMN
from geoexp.estimators.fit_types import FitDescription, TrainingRows
from geoexp.estimators.neural.backend import (
    Array,
    convert_like,
    convert_to_numpy,
)
from geoexp.estimators.neural.base import DeviceEstimator, make_training_table
from geoexp.estimators.neural.curve_fit import (
    Points,
    compute_log_ratio,
    compute_paper_parameters,
    compute_van_genuchten_parameters,
    fit_curves,
    get_shape_parameters,
)
from geoexp.estimators.neural.layers import Layers
from geoexp.estimators.neural.levenberg_marquardt import run_levenberg_marquardt
from geoexp.estimators.neural.multilayer import (
    Net,
    TrainerName,
    describe_nets,
    get_weight_decay,
)
from geoexp.estimators.neural.stopping import EarlyStopping
from geoexp.estimators.sizes import EpochCount, MemberCount, UnitCount
from geoexp.evaluation.splits import encode_labels, encode_rows
from geoexp.physics import retention
from geoexp.preprocessing.scaling import Scaler, ScalingKind
from geoexp.results.result_table import ResultTable

# Regularizes the parameters that a curve barely determines, which the net would overfit.
REGULARIZATION_STRENGTH = 0.1


class _RetentionNet(DeviceEstimator):
    hidden: UnitCount = 5
    members: MemberCount = 4
    epochs: EpochCount = 15
    weight_decay: NonNegativeFloat = 0.0
    scaling: ScalingKind = "unskewed"

    tasks = ("regression",)
    predicted_column = ("Sr", "")
    required_columns = ("s", "e")
    optional_columns = ("T", "C", CURVE_COLUMN)

    def predict_curve_parameters(self, X: ArrayLike) -> tuple[Floats, Floats]:
        """For each row: ln scale, ln b1, ln n, b and N; and Sr at zero suction."""
        return self._compute_curve_parameters(self._validate_inputs(X))

    def _compute_curve_parameters(self, inputs: Floats) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def predict_parameters(self, X: ArrayLike) -> dict[str, Floats]:
        """The curve in the form of Eq. 6, and of Eq. 1 under the row's own e, T and C."""
        (parameters, max_saturation), points = (
            self.predict_curve_parameters(X),
            self._make_points(self._validate_inputs(X)),
        )
        curve = compute_paper_parameters(parameters, points.e).join(
            compute_van_genuchten_parameters(parameters, points.T, points.C)
        )
        return {
            f"vg_{name}": values.to_numpy()
            for name, values in curve.assign(Sr0=max_saturation).items()
        }

    def predict_arrays(self, X: Floats) -> Floats:
        return _compute_saturation(*self._compute_curve_parameters(X), self._make_points(X))

    def _make_points(self, X: Floats, Sr: Floats | float = np.nan) -> Points:
        T, C = self._get_column(X, "T", retention.ROOM_TEMPERATURE), self._get_column(X, "C", 0.0)
        return Points(
            self._get_column(X, "s"), self._get_column(X, "e"), T, C, Sr + np.zeros(len(X))
        )

    def _select_soil_inputs(self, X: Floats) -> Floats:
        """The net's inputs: every column except the suction and the curve's identifier."""
        return X[:, [name not in ("s", CURVE_COLUMN) for name in self.column_names]]

    def _group_curves(self, X: Floats) -> tuple[Ints, Ints]:
        """Each row's curve, identified by the net's inputs, and the first row of each curve."""
        curves = encode_rows(self._select_soil_inputs(X))
        return curves, np.unique(curves, return_index=True)[1]


class TwoStageNet(_RetentionNet):
    """Fits Eq. 6 to each soil, then predicts the parameters: three without salt, five with it."""

    hidden: UnitCount = 25
    members: MemberCount = 2
    trainer: TrainerName = "bayesian"
    learning_rate: PositiveFloat = 0.01
    validation_share: Fraction = 0.0

    state_keys = ("nets",)

    @property
    def uses_torch(self) -> bool:
        return Net(trainer=self.trainer, device=self.device).uses_torch

    def describe_fit(self) -> FitDescription:
        net = next(iter(self.nets_.values())).describe_fit()
        method = f"van Genuchten fits of each soil, with parameters predicted by {net.method}"
        return FitDescription(method=method, libraries=net.libraries)

    def fit_arrays(self, rows: TrainingRows) -> None:
        points, (curves, first_indices) = (
            self._make_points(rows.X, rows.y),
            self._group_curves(rows.X),
        )
        curve_ids = self._get_column(rows.X, CURVE_COLUMN)
        soils = curves if np.isnan(curve_ids).any() else encode_labels(curve_ids)
        fits = fit_curves(points, soils, REGULARIZATION_STRENGTH)
        first_indices = np.unique(np.column_stack([soils, curves]), axis=0, return_index=True)[1]
        parameters = fits.shift_to_void_ratio(soils[first_indices], points.e[first_indices])
        is_saline = (np.bincount(soils, points.C) > 0)[soils[first_indices]]
        self.nets_ = {}
        for kind, chosen, count in (("plain", ~is_saline, 3), ("saline", is_saline, 5)):
            if chosen.any():
                net = Net(target="standard", ranks=False, weight_range=1, **self.get_params())
                soil = rows.select_rows(first_indices[chosen])
                self.nets_[kind] = net.fit(
                    self._select_soil_inputs(soil.X), parameters[chosen, :count], soil.groups
                )

    def _compute_curve_parameters(self, inputs: Floats) -> tuple[Floats, Floats]:
        is_saline = self._get_column(inputs, "C", 0.0) > 0
        is_saline = (
            is_saline if len(self.nets_) == 2 else np.full(len(inputs), "saline" in self.nets_)
        )
        parameters = np.zeros((len(inputs), 5))
        for kind, net in self.nets_.items():
            if (chosen := is_saline == (kind == "saline")).any():
                predicted = net.predict(self._select_soil_inputs(inputs[chosen]))
                parameters[chosen, : predicted.shape[1]] = predicted
        return parameters, np.ones(len(inputs))


class CurveNet(_RetentionNet):
    """A net gives ln scale, ln b1, ln n and Sr at zero suction; its error is the curve's."""

    trainer: Literal["bayesian", "lm"] = "bayesian"

    state_keys = ("scaling", "layers", "median_outputs", "weights")

    def describe_fit(self) -> FitDescription:
        nets = describe_nets(self.members, self.layers_, self.trainer)
        method = f"a van Genuchten curve whose parameters are {nets}, on the measured points"
        return FitDescription(method=method, libraries=self._list_libraries())

    def fit_arrays(self, rows: TrainingRows) -> None:
        points, (curves, first_indices) = (
            self._make_points(rows.X, rows.y),
            self._group_curves(rows.X),
        )
        soil = self._select_soil_inputs(rows.X[first_indices])
        self.scaling_ = Scaler.from_values(soil, self.scaling)
        self.layers_ = Layers((soil.shape[1], self.hidden, 4), "tanh")
        # The outputs are departures from the median curve, which starts 95 % saturated.
        curve_parameters = fit_curves(points, curves, REGULARIZATION_STRENGTH).parameters[:, :3]
        self.median_outputs_ = np.append(np.median(curve_parameters, axis=0), logit(0.95))
        inputs = self._make_array(self.scaling_.transform(soil).T[None])
        problem = _CurveNetProblem(self.layers_, inputs, self.median_outputs_, points, curves)
        rng, init_scale, trained = (
            np.random.default_rng(self.random_state),
            self.layers_.get_init_scales(),
            [],
        )
        for _ in range(self.members):
            start = self._make_array(0.3 * init_scale * rng.uniform(-1, 1, (1, len(init_scale))))
            stopping = EarlyStopping(start, None, self.epochs)
            decay = get_weight_decay(self.trainer, self.weight_decay)
            run_levenberg_marquardt(problem, start, self.epochs, decay, on_epoch=stopping)
            trained.append(convert_to_numpy(stopping.best))
        self.weights_, self.history_ = np.concatenate(trained), stopping.get_history()

    def _compute_curve_parameters(self, inputs: Floats) -> tuple[Floats, Floats]:
        soil = self.scaling_.transform(self._select_soil_inputs(inputs))
        return _decode_outputs(
            self.layers_.predict_outputs(self.weights_, soil).mean(0) + self.median_outputs_
        )

    def make_result_tables(self, X: Any, y: Any, error_label: str) -> Iterator[ResultTable]:
        yield make_training_table(self.history_)


def _decode_outputs(outputs: Floats) -> tuple[Floats, Floats]:
    """Salt is an input of the net and acts through the scale, so b and N are 0."""
    return np.pad(outputs[:, :3], ((0, 0), (0, 2))), expit(outputs[:, 3])


def _compute_saturation(parameters: Floats, max_saturation: Floats, points: Points) -> Floats:
    return max_saturation * retention.compute_saturation(
        compute_log_ratio(parameters, points.s, points.T, points.C),
        *get_shape_parameters(parameters),
    )


class _CurveNetProblem:
    """One net's errors at the measured points, as a problem for the trainer.

    The points of a curve share four outputs, so they are condensed into four equivalent rows.
    """

    _GAIN = 4.0  # brings errors in Sr to the scale of a standardised target

    def __init__(
        self, layers: Layers, inputs: Array, median_outputs: Floats, points: Points, curves: Ints
    ) -> None:
        order = np.argsort(curves, kind="stable")
        self.layers, self.inputs, self.median_outputs = layers, inputs, median_outputs
        # With b and N at 0 salt shifts nothing, and without it no step evaluates that shift.
        self.points, self.curves = replace(points.select_rows(order), C=0 * points.C), curves[order]
        self.first_indices = np.unique(self.curves, return_index=True)[1]
        # Errors within one curve are correlated, so the evidence counts curves rather than points.
        self.counts = convert_like([len(self.first_indices)], inputs)
        self.gain = self._GAIN * np.sqrt(len(self.first_indices) / len(curves))

    def compute_squared_error(self, weights: Array, selection: Array) -> Array:
        saturation = _compute_saturation(*self._compute_point_parameters(weights), self.points)
        residuals = self.gain * (saturation - self.points.Sr)
        return convert_like([residuals @ residuals], weights)

    def compute_linearization(self, weights: Array, selection: Array) -> tuple[Array, Array]:
        (parameters, max_saturation), points = self._compute_point_parameters(weights), self.points
        Sr = _compute_saturation(parameters, max_saturation, points)
        by_shape = retention.compute_saturation_gradient(
            compute_log_ratio(parameters, points.s, points.T), *get_shape_parameters(parameters)
        )
        gradient = self.gain * np.column_stack(
            [max_saturation[:, None] * by_shape, Sr * (1 - max_saturation)]
        )
        gram = np.add.reduceat(gradient[:, :, None] * gradient[:, None], self.first_indices)
        projected = np.add.reduceat(
            gradient * self.gain * (Sr - points.Sr)[:, None], self.first_indices
        )
        root = np.linalg.cholesky(gram + 1e-9 * np.eye(4))
        residuals = np.linalg.solve(root, projected[..., None])[..., 0]
        mixing = convert_like(np.ascontiguousarray(root.transpose(1, 2, 0)[None]), weights)
        _, jacobian = self.layers.compute_jacobian(weights, self.inputs, mixing)
        return jacobian, convert_like(residuals.T.reshape(1, -1), weights)

    def _compute_point_parameters(self, weights: Array) -> tuple[Floats, Floats]:
        outputs = convert_to_numpy(self.layers.compute_outputs(weights, self.inputs))[0].T
        parameters, max_saturation = _decode_outputs(outputs + self.median_outputs)
        return parameters[self.curves], max_saturation[self.curves]
