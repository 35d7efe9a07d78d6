"""Base classes of the nets: the device, and the scaling of inputs and targets."""

from collections.abc import Collection, Mapping, Sequence
from importlib import import_module
from typing import ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
lazy import torch

from geoexp.arrays import Floats
from geoexp.errors import UserError
from geoexp.estimators.base import Estimator
from geoexp.estimators.fit_types import TrainingRows
from geoexp.estimators.neural.backend import (
    Array,
)
from geoexp.preprocessing.scaling import Scaler, ScalingKind
from geoexp.results.result_table import FINAL_MODEL, ResultTable, make_line_table


class DeviceEstimator(Estimator):
    """Trains on `device`. It keeps its weights as arrays, and predicts on the CPU."""

    device: str = "cpu"

    @property
    def uses_torch(self) -> bool:
        """Whether training needs torch. Otherwise it runs on NumPy."""
        return self.device != "cpu"

    def get_skip_reason(self, columns: Collection[str]) -> str | None:
        if self.uses_torch:
            # Before the workers fork, so that they share it and its threads can be limited.
            import_module("torch")
        if self.device != "cpu":
            gpu_count = torch.cuda.device_count() if torch.cuda.is_available() else 0
            if int(self.device.partition(":")[2] or 0) >= gpu_count:
                raise UserError(
                    f"device={self.device} needs a GPU that torch does not find; it finds "
                    f"{gpu_count}, numbered from 0. Use device=cpu."
                )
        return super().get_skip_reason(columns)

    def _list_libraries(self) -> tuple[str, ...]:
        return ("torch",) if self.uses_torch else ()

    def _make_array(self, values: ArrayLike) -> Array:
        array = np.ascontiguousarray(values, dtype=np.float32)
        return torch.tensor(array, device=self.device) if self.uses_torch else array


class ScaledNet(DeviceEstimator):
    scaling: ScalingKind = "unskewed"
    target: ScalingKind = "unskewed"

    state_keys: ClassVar[tuple[str, ...]] = ("scaling", "target", "output_bounds")

    def _fit_scalers(self, rows: TrainingRows) -> None:
        self.scaling_ = Scaler.from_values(rows.X, self.scaling)
        self.target_ = None if rows.class_count else Scaler.from_values(rows.y, self.target)
        # Away from its training rows a net can swing to nothing, or explode.
        self.output_bounds_ = (-np.inf, np.inf)
        if self.target_ and rows.y.ndim == 1 and rows.y.min() >= 0:
            self.output_bounds_ = (rows.y.min() / 2, 1.25 * rows.y.max())

    def _compute_row_weights(self, rows: TrainingRows) -> Floats:
        """After an asinh transform, large targets are upweighted to offset its compression."""
        if self.target_ is None or rows.y.ndim > 1 or not self.target_.knee.any():
            return rows.weights
        slope = np.hypot(rows.y, self.target_.knee)
        return slope / slope.mean()

    def _encode_targets(self, rows: TrainingRows) -> Floats:
        """One column for each output: the scaled targets, or 1 for a row's class."""
        if self.target_ is None:
            return np.eye(rows.class_count)[rows.y]
        return self.target_.transform(rows.y.reshape(len(rows.y), -1))

    def _decode_outputs(self, outputs: Floats) -> Floats:
        """The mean over nets of outputs laid out (net, row, output), in the target's unit."""
        assert self.target_ is not None
        values = self.target_.inverse_transform(outputs).clip(*self.output_bounds_).mean(0)
        return values[:, 0] if values.shape[1] == 1 else values


def make_training_table(history: Mapping[str, Sequence[float]]) -> ResultTable:
    caption, label = f"Training of the first net, {FINAL_MODEL}", "Loss on the scaled target"
    return make_line_table("training", caption, pd.DataFrame(history), y_label=label, log="y")
