"""Convolutional and recurrent nets. Each reads one row's inputs as a sequence, and no other row."""

from collections.abc import Iterator
from math import ceil
from typing import Annotated, Any, Literal

import numpy as np
import torch
from pydantic import Field, PositiveFloat
from torch import Tensor, nn

from geoexp.arrays import Floats
from geoexp.config.evaluation import Fraction
from geoexp.estimators.fit_types import FitDescription, TrainingRows
from geoexp.estimators.neural.base import ScaledNet, make_training_table
from geoexp.estimators.neural.gradient import GradientSettings, GradientTrainer
from geoexp.estimators.sizes import EpochCount, LayerCount, RowCount, UnitCount
from geoexp.results.result_table import ResultTable

# Convergence is tested on the mean loss of this many steps, since dropout makes each noisy.
_WINDOW_STEPS = 40
_MIN_IMPROVEMENT = 0.02
_RATE_DROPS = 2


class _SequenceNet(ScaledNet):
    """Trained by Adam. Each time the loss levels off, the rate falls by `rate_drop`, twice at
    most; the next time, training ends if `stop_early`.
    """

    layers: LayerCount = 1
    epochs: EpochCount = 1000
    batch: RowCount = 100
    learning_rate: PositiveFloat = 0.01
    rate_drop: Annotated[float, Field(gt=0, le=1)] = 0.2
    gradient_clip: PositiveFloat | None = 1.0
    stop_early: bool = True

    state_keys = ("outputs", "state")

    @property
    def uses_torch(self) -> bool:
        return True

    def make_result_tables(self, X: Any, y: Any, error_label: str) -> Iterator[ResultTable]:
        epochs = range(1, len(self.losses_) + 1)
        yield make_training_table({"epoch": epochs, "training": self.losses_})

    def _build_module(self, outputs: int) -> nn.Module:
        raise NotImplementedError

    def fit_arrays(self, rows: TrainingRows) -> None:
        self._fit_scalers(rows)
        inputs, targets, weights = map(
            self._make_array,
            (
                self.scaling_.transform(rows.X),
                self._encode_targets(rows),
                self._compute_row_weights(rows)[:, None],
            ),
        )
        self.outputs_ = targets.shape[1]
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.random_state)
            module = self._build_module(self.outputs_).to(self.device)

            def compute_loss(batch: Tensor) -> Tensor:
                outputs = module(inputs[batch])
                if rows.class_count:
                    return nn.functional.cross_entropy(outputs, targets[batch] * weights[batch])
                return ((outputs - targets[batch]).square() * weights[batch]).mean()

            settings = GradientSettings(
                "adam", self.learning_rate, 0.9, self.batch, self.gradient_clip
            )
            self._run_training(
                GradientTrainer(list(module.parameters()), compute_loss, len(inputs), settings)
            )
        self.state_ = {name: value.cpu().numpy() for name, value in module.state_dict().items()}

    def _run_training(self, trainer: GradientTrainer) -> None:
        window = max(2, ceil(_WINDOW_STEPS / ceil(trainer.row_count / self.batch)))
        self.losses_: list[float] = []
        best, drop_count = np.inf, 0
        for loss in trainer.run_epochs(self.epochs):
            self.losses_.append(loss)
            if len(self.losses_) % window:
                continue
            recent = float(np.mean(self.losses_[-window:]))
            # Measured against the first loss too, or one that tends to zero would never level off.
            if best - recent < _MIN_IMPROVEMENT * max(recent, self.losses_[0] / 4):
                if drop_count == _RATE_DROPS and self.stop_early:
                    return
                if drop_count < _RATE_DROPS:
                    trainer.scale_learning_rate(self.rate_drop)
                    drop_count += 1
            best = min(best, recent)

    @torch.no_grad()
    def predict_arrays(self, X: Floats) -> Floats:
        with torch.random.fork_rng(devices=[]):
            module = self._build_module(self.outputs_).double().eval()
        module.load_state_dict({name: torch.tensor(value) for name, value in self.state_.items()})
        blocks = torch.tensor(self.scaling_.transform(X)).split(2000)
        outputs = torch.cat([module(block) for block in blocks])
        return (
            self._decode_outputs(outputs[None].numpy())
            if self.target_
            else outputs.softmax(1).numpy()
        )


class Convolutional(_SequenceNet):
    """A kernel or a pool that is longer than the row is cut to its length."""

    filters: UnitCount = 32
    kernel: UnitCount = 3
    pool: UnitCount = 1
    learning_rate: PositiveFloat = 0.004

    def describe_fit(self) -> FitDescription:
        method = "a one-dimensional convolutional network over a row's inputs, trained by Adam"
        return FitDescription(method=method, libraries=("torch",))

    def _build_module(self, outputs: int) -> nn.Module:
        length = self.n_features_in_
        kernel, pool = min(self.kernel, length), min(self.pool, length)
        stack: list[nn.Module] = [nn.Unflatten(1, (1, length))]
        for depth in range(self.layers):
            padding = nn.ZeroPad1d(((kernel - 1) // 2, kernel // 2))
            stack += [
                padding,
                nn.Conv1d(self.filters if depth else 1, self.filters, kernel),
                nn.ReLU(),
            ]
        head = nn.Linear(self.filters * ceil(length / pool), outputs)
        return nn.Sequential(*stack, nn.MaxPool1d(pool, ceil_mode=True), nn.Flatten(), head)


class Recurrent(_SequenceNet):
    cell: Literal["gru", "lstm"] = "gru"
    units: UnitCount = 16
    dense: UnitCount = 4
    dropout: Fraction = 0.2

    def describe_fit(self) -> FitDescription:
        method = f"a recurrent network ({self.cell.upper()}) over a row's inputs, trained by Adam"
        return FitDescription(method=method, libraries=("torch",))

    def _build_module(self, outputs: int) -> nn.Module:
        cell = nn.GRU if self.cell == "gru" else nn.LSTM
        return nn.Sequential(
            _LastState(cell(1, self.units, self.layers), self.dropout),
            nn.Linear(self.units, self.dense),
            nn.Linear(self.dense, outputs),
        )


class _LastState(nn.Module):
    def __init__(self, cell: nn.Module, dropout: float) -> None:
        super().__init__()
        self.cell, self.dropout = cell, dropout

    def forward(self, rows: Tensor) -> Tensor:
        state = self.cell(rows.T[..., None])[0][-1]
        if not self.training:
            return state
        # nn.Dropout draws from MKL where there is one, so a refit elsewhere would differ.
        return state * (torch.rand_like(state) >= self.dropout) / (1 - self.dropout)
