"""The multilayer net behind bpnn, dnn and brnn."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import Any, Literal

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat
from sklearn.utils import Tags
lazy import torch

from geoexp.arrays import Floats, Ints
from geoexp.config.evaluation import Fraction
from geoexp.dataset import Dataset
from geoexp.errors import UserError
from geoexp.estimators.fit_types import FitDescription, TrainingRows, Trial, TrialRunner
from geoexp.estimators.neural.backend import (
    Array,
    convert_to_numpy,
)
from geoexp.estimators.neural.base import ScaledNet, make_training_table
from geoexp.estimators.neural.batch import NetBatch
from geoexp.estimators.neural.gradient import GradientSettings, GradientTrainer, UpdateRule
from geoexp.estimators.neural.layers import Activation, Layers
from geoexp.estimators.neural.levenberg_marquardt import run_levenberg_marquardt
from geoexp.estimators.neural.stopping import EarlyStopping, SuccessiveHalvingPruner
from geoexp.estimators.sizes import EpochCount, LayerSizes, MemberCount, UnitCount
from geoexp.evaluation.splits import assign_groups_to_partitions, get_inner_groups
from geoexp.optimizers import Objective, Optimizer, minimize_objective
from geoexp.preprocessing.scaling import RankTransformer
from geoexp.results.result_table import FINAL_MODEL, ResultTable, make_convergence_table

TrainerName = Literal["lm", "bayesian", UpdateRule]
_TRAINER_LABELS = {
    "lm": "Levenberg-Marquardt",
    "bayesian": "Levenberg-Marquardt with Bayesian regularisation",
    "gd": "gradient descent",
    "momentum": "gradient descent with momentum",
    "adam": "Adam",
    "rprop": "Rprop",
    "lbfgs": "L-BFGS",
}
_JACOBIAN_BLOCK = 6_000_000
_MAX_ROWS_PER_NET = 2000
# A swarm only picks where training starts, which a sample of the rows shows well enough.
_MAX_SWARM_ROWS = 500
_MIN_CALIBRATION_MEMBERS = 6
_MAX_JACOBIAN_SIZE = 200_000_000
_MAX_SWARM_SIZE = 20_000_000


class Net(ScaledNet):
    """The mean of `members` nets.

    With `validation_share`, each net holds out different groups, and keeps its best weights on
    them. With `weight_optimizer`, each starts from the best weights that a search finds within
    ±`weight_range`. `hidden="rule"` leaves the size to be chosen from √(inputs + outputs) + 1…10.
    With `ranks`, a net reads each input's rank beside its value.
    """

    hidden: UnitCount | LayerSizes | Literal["rule"] = 20
    ranks: bool = True
    activation: Activation = "tanh"
    trainer: TrainerName = "bayesian"
    members: MemberCount = 12
    epochs: EpochCount = 12
    validation_share: Fraction = 0.0
    weight_decay: NonNegativeFloat = 0.0
    learning_rate: PositiveFloat = 0.01
    momentum: Fraction = 0.9
    weight_range: PositiveFloat = 3.0
    weight_optimizer: Optimizer | None = None

    state_keys = ("ranks", "layers", "weights")

    def get_open_settings(self, input_count: int) -> dict[str, list[Any]]:
        sizes = [round(sqrt(input_count + 1)) + extra for extra in range(1, 11)]
        return {"hidden": sizes} if self.hidden == "rule" else {}

    def get_inactive_settings(self) -> tuple[str, ...]:
        inactive = {"momentum": (), "adam": (), "gd": ("momentum",), "rprop": ("momentum",)}
        return inactive.get(self.trainer, ("learning_rate", "momentum"))

    def get_calibration_settings(self) -> dict[str, Any]:
        return {"members": min(self.members, max(self.members // 2, _MIN_CALIBRATION_MEMBERS))}

    def create_trial_runner(self, train: Dataset, test: Dataset) -> TrialRunner:
        """One net represents the ensemble, and is pruned if it is worse than earlier candidates."""
        errors_by_epoch: dict[int, list[float]] = defaultdict(list)

        def run_trial(settings: dict[str, Any], allow_pruning: bool) -> Trial:
            net = self.clone_with_settings(settings | {"members": 1})
            rows = net.start_fit(train.frame, train.y, train.groups)
            pruner = SuccessiveHalvingPruner(errors_by_epoch, net.max_stale_epochs)
            test_rows = net.make_rows(test.frame, test.y)
            net.train_members(rows, pruner if allow_pruning else None, test_rows)
            return Trial(net.predict_raw(test.frame), pruner.is_pruned)

        return run_trial

    def describe_fit(self) -> FitDescription:
        return FitDescription(
            convergence=getattr(self, "convergence_", []),
            method=describe_nets(self.members, self.layers_, self.trainer),
            libraries=self._list_libraries(),
            unreported_settings=("members", "hidden", "activation", "trainer"),
        )

    def make_result_tables(self, X: Any, y: Any, error_label: str) -> Iterator[ResultTable]:
        if self.history_:
            yield make_training_table(self.history_)
        if self.weight_optimizer:
            caption = f"Convergence of the search for starting weights, {FINAL_MODEL}"
            yield make_convergence_table(caption, self.convergence_, "RMSE on the scaled target")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = self.task == "regression"
        return tags

    @property
    def uses_torch(self) -> bool:
        return self.trainer not in ("lm", "bayesian") or super().uses_torch

    @property
    def max_stale_epochs(self) -> int:
        """Epochs without gain before a net stops. A gradient step does far less than an LM step."""
        return 6 if self.trainer in ("lm", "bayesian") else 60

    def fit_arrays(self, rows: TrainingRows) -> None:
        self.train_members(rows)

    def predict_arrays(self, X: Floats) -> Floats:
        outputs = self.layers_.predict_outputs(self.weights_, self._make_inputs(X))
        if self.task == "regression":
            return self._decode_outputs(outputs)
        # Least squares on 0 and 1 estimates probabilities, though it can stray outside them.
        outputs = outputs.mean(0).clip(min=1e-3)
        return outputs / outputs.sum(1, keepdims=True)

    def _make_inputs(self, X: Floats) -> Floats:
        scaled = self.scaling_.transform(X)
        return np.hstack([scaled, self.ranks_.transform(X)]) if self.ranks_ else scaled

    def train_members(
        self,
        rows: TrainingRows,
        pruner: SuccessiveHalvingPruner | None = None,
        pruning_rows: TrainingRows | None = None,
    ) -> None:
        if self.hidden == "rule":
            raise ValueError("hidden='rule' is resolved only in a run; give a number of units")
        self._fit_scalers(rows)
        self.ranks_ = RankTransformer.from_values(rows.X) if self.ranks else None
        outputs = self._encode_targets(rows).shape[1]
        sizes = (
            self._make_inputs(rows.X[:1]).shape[1],
            *np.atleast_1d(self.hidden).tolist(),
            outputs,
        )
        self.layers_ = Layers(sizes, self.activation)
        self._check_memory_limits(outputs * self._get_rows_per_net(rows))
        block = max(1, _JACOBIAN_BLOCK // (self.layers_.weight_count * outputs * len(rows.X)))
        block = block if self.trainer in ("lm", "bayesian") else 1
        generators = np.random.default_rng(self.random_state).spawn(self.members)
        trained = []
        # Backwards, so that the curves which are kept are those of the first net.
        for first in reversed(range(0, self.members, block)):
            rngs = generators[first : first + block]
            training, validation = self._split_rows(rows, rngs)
            starts = [self._initialize_weights(training, net, rng) for net, rng in enumerate(rngs)]
            start = self._make_array(np.array(starts))
            pruning_batch = (
                self._make_batch(pruning_rows, [np.arange(len(pruning_rows.X))])
                if pruning_rows
                else None
            )
            stopping = EarlyStopping(
                start, validation, self.max_stale_epochs, pruner, pruning_batch
            )
            self._optimize_weights(training, start, stopping)
            trained.append(convert_to_numpy(stopping.best))
        self.weights_, self.history_ = np.concatenate(trained), stopping.get_history()

    def _get_rows_per_net(self, rows: TrainingRows) -> int:
        """On a large table each net gets a sample, so that a row is used by about two nets."""
        return min(len(rows.X), max(_MAX_ROWS_PER_NET, 2 * len(rows.X) // self.members))

    def _check_memory_limits(self, residual_count: int) -> None:
        weight_count = self.layers_.weight_count
        prefix = f"model.hidden={self.hidden} gives {weight_count:,} weights, and"
        max_weights = _MAX_JACOBIAN_SIZE // residual_count
        if self.trainer in ("lm", "bayesian") and weight_count > max_weights:
            raise UserError(
                f"{prefix} model.trainer={self.trainer} allows {max_weights:,} on this table. Use "
                "fewer units, or model.trainer=adam."
            )
        max_population = _MAX_SWARM_SIZE // weight_count
        if self.weight_optimizer and self.weight_optimizer.budget.population > max_population:
            raise UserError(f"{prefix} so optimizer.population is at most {max_population:,}.")

    def _split_rows(
        self, rows: TrainingRows, rngs: list[np.random.Generator]
    ) -> tuple[NetBatch, NetBatch | None]:
        """Each net's training rows, and its validation rows if it stops on any."""
        training: list[Ints] = [np.arange(len(rows.X))] * len(rngs)
        validation = None
        if self.validation_share and rows.validation is not None:
            given = [np.arange(len(rows.validation.X))] * len(rngs)
            validation = self._make_batch(rows.validation, given)
        elif self.validation_share:
            shares = [1 - self.validation_share, self.validation_share]
            groups = get_inner_groups(rows.groups, rows.X)
            parts = [assign_groups_to_partitions(groups, shares, rng, rows.strata) for rng in rngs]
            training = [np.flatnonzero(part == 0) for part in parts]
            validation = self._make_batch(rows, [np.flatnonzero(part == 1) for part in parts])
        max_rows = self._get_rows_per_net(rows)
        training = [
            rng.choice(net_rows, max_rows, replace=False) if len(net_rows) > max_rows else net_rows
            for net_rows, rng in zip(training, rngs, strict=True)
        ]
        return self._make_batch(rows, training), validation

    def _make_batch(self, rows: TrainingRows, indices: Sequence[Ints]) -> NetBatch:
        longest = max(map(len, indices))
        picked = np.array([np.pad(net_rows, (0, longest - len(net_rows))) for net_rows in indices])
        is_valid = np.arange(longest) < np.array([[len(net_rows)] for net_rows in indices])
        inputs, targets = self._make_inputs(rows.X)[picked], self._encode_targets(rows)[picked]
        root_weights = (np.sqrt(self._compute_row_weights(rows))[picked] * is_valid)[:, None]
        return NetBatch(self.layers_, *map(self._make_array, (inputs.mT, targets.mT, root_weights)))

    def _initialize_weights(self, training: NetBatch, net: int, rng: np.random.Generator) -> Floats:
        init_scale = self.weight_range * self.layers_.get_init_scales()
        if self.weight_optimizer is None:
            return init_scale * rng.uniform(-1, 1, len(init_scale))
        span, batch = self._make_array(2 * init_scale), training.select_net(net, _MAX_SWARM_ROWS)

        def compute_costs(positions: Floats) -> Floats:
            swarm = (self._make_array(positions) - 0.5) * span
            return convert_to_numpy(batch.compute_swarm_errors(swarm))

        result = minimize_objective(
            Objective(compute_costs, [None] * len(init_scale)), self.weight_optimizer, rng
        )
        self.convergence_ = result.history
        return init_scale * (2 * result.position - 1)

    def _optimize_weights(self, training: NetBatch, start: Array, stopping: EarlyStopping) -> None:
        if self.trainer == "lm" or self.trainer == "bayesian":
            decay = get_weight_decay(self.trainer, self.weight_decay)
            run_levenberg_marquardt(training, start, self.epochs, decay, on_epoch=stopping)
            return
        weights, selection = start.clone().requires_grad_(), torch.arange(1, device=start.device)

        def compute_loss(_: Array) -> Array:
            error = training.compute_squared_error(weights, selection) / training.counts
            return error.sum() + self.weight_decay * weights.square().sum()

        settings = GradientSettings(self.trainer, self.learning_rate, self.momentum)
        for error in GradientTrainer([weights], compute_loss, 1, settings).run_epochs(self.epochs):
            if not weights.isfinite().all() or not stopping(
                weights.detach(), start.new_tensor([error]), selection
            ):
                break


def describe_nets(member_count: int, layers: Layers, trainer: str) -> str:
    nets = f"the mean of {member_count} neural networks" if member_count > 1 else "a neural network"
    shape = "-".join(map(str, layers.sizes))
    return f"{nets} ({shape}, {layers.activation}) trained by {_TRAINER_LABELS[trainer]}"


def get_weight_decay(trainer: str, weight_decay: float) -> float | Literal["bayesian"]:
    return "bayesian" if trainer == "bayesian" else weight_decay
