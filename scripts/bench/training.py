"""Benchmarks of trainers: Levenberg-Marquardt, the topology search, the GRU and curve fits."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from time import perf_counter
from typing import Any

import numpy as np
import torch
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from torch import Tensor, nn
lazy from mealpy import GWO, IntegerVar
lazy from torch_levenberg_marquardt.training import LevenbergMarquardtModule
lazy from unsatfit import Fit

from geoexp.arrays import Floats, Ints, Mask
from geoexp.estimators.neural.batch import NetBatch
from geoexp.estimators.neural.curve_fit import Points, fit_curves
from geoexp.estimators.neural.layers import Layers
from geoexp.estimators.neural.levenberg_marquardt import run_levenberg_marquardt
from geoexp.training.tuning import tune_pipeline
from scripts.bench.comparison import (
    Measurement,
    PeerComparison,
    measure_time,
    read_synthetic,
    set_up_first_job,
)

STEPS, STARTS = 60, 5


def compare_levenberg() -> Iterator[PeerComparison]:
    """From the same starts, to the least loss that both reach in `STEPS` steps."""
    points = read_synthetic("bevameter").sample(860, random_state=0)
    X, y = _make_tensor(scale(points[["P", "b", "V"]])), _make_tensor(scale(points[["Z"]]))
    for sizes in ((3, 8, 15, 10, 1), (3, 30, 30, 30, 1)):
        totals = np.zeros((2, 2))
        for seed in range(-1, STARTS):
            net = _make_peer_net(sizes, seed)
            traces = [_trace_geoexp(net, sizes, X, y), _trace_peer(net, X, y)]
            goal = max(trace[-1][1] for trace in traces)
            # The first start only warms both up.
            totals += (seed >= 0) * np.array([next(p for p in t if p[1] <= goal) for t in traces])
        measurements = (Measurement(seconds, loss / STARTS) for seconds, loss in totals)
        work = f"Levenberg-Marquardt, {'-'.join(map(str, sizes))}, 860 rows"
        yield PeerComparison(
            work, "torch-levenberg-marquardt", 2, next(measurements), next(measurements), 0.05
        )


def compare_topology() -> Iterator[PeerComparison]:
    setup = set_up_first_job(
        "experiment=bevameter_paper", "model=gwo_dnn", "optimizer.population=5"
    )
    train, held_out = (
        setup.dataset.select_rows(setup.splits[0].parts[p]) for p in ("train", "validation")
    )
    trainer, inputs = setup.make_trainer(), StandardScaler().fit(train.frame)
    X, X_held = (_make_tensor(inputs.transform(part.frame)) for part in (train, held_out))
    y, y_held = (
        _make_tensor((part.y[:, None] - train.y.mean()) / train.y.std())
        for part in (train, held_out)
    )

    def compute_validation_error(layers: Sequence[int]) -> float:
        net = _make_peer_net((3, *map(int, layers), 1), 0)
        trainer, errors = _make_peer_trainer(net), [np.inf]
        while len(errors) <= 500 and len(errors) - np.argmin(errors) <= 6:
            trainer.training_step(X, y)
            errors.append((net(X_held) - y_held).square().mean().sqrt().item())
        return float(min(errors) * train.y.std())

    def run_peer() -> float:
        problem = {"obj_func": compute_validation_error, "bounds": IntegerVar([1] * 3, [30] * 3)}
        wolves = GWO.OriginalGWO(epoch=19, pop_size=5)
        return float(
            wolves.solve(problem | {"minmax": "min", "log_to": None}, seed=0).target.fitness
        )

    def run_geoexp() -> float:
        return tune_pipeline(trainer.pipeline, trainer.search, [(train, held_out)]).convergence[-1]

    work = "Grey wolf topology search, 5 × 20"
    yield PeerComparison(
        work, "mealpy on that trainer", 5, measure_time(run_geoexp), measure_time(run_peer), 0.05
    )


def compare_recurrent() -> Iterator[PeerComparison]:
    setup = set_up_first_job("experiment=tbm_paper", "model=pca_gru", "model.compare={}")
    parts = [
        [setup.dataset.select_rows(rows) for rows in split.parts.values()] for split in setup.splits
    ]

    def run_geoexp(train: Any, test: Any) -> Any:
        return setup.make_trainer().pipeline.fit(train).predict_raw(test.frame).argmax(1)

    def run_peer(train: Any, test: Any) -> Any:
        torch.manual_seed(0)
        pca = make_pipeline(StandardScaler(), PCA(2, whiten=True)).fit(train.frame)
        X, X_test = (_make_tensor(pca.transform(part.frame)).T[..., None] for part in (train, test))
        y, gru = torch.tensor(train.y), nn.GRU(1, 16)
        head = nn.Sequential(nn.Dropout(0.2), nn.Linear(16, 4), nn.Linear(4, 3))
        adam = torch.optim.Adam(weights := [*gru.parameters(), *head.parameters()], 0.01)
        schedule = torch.optim.lr_scheduler.StepLR(adam, 400, 0.2)
        for _ in range(1000):
            for batch in torch.randperm(len(y)).split(100):
                adam.zero_grad()
                nn.functional.cross_entropy(head(gru(X[:, batch])[0][-1]), y[batch]).backward()
                nn.utils.clip_grad_norm_(weights, 1)
                adam.step()
            schedule.step()
        return head.eval()(gru(X_test)[0][-1]).argmax(1).numpy()

    def compute_error_rate(classify: Any) -> float:
        return float(np.mean([(classify(train, test) != test.y).mean() for train, test in parts]))

    measurements = (
        measure_time(partial(compute_error_rate, classify)) for classify in (run_geoexp, run_peer)
    )
    yield PeerComparison(
        "Ten reshuffled PCA-GRU fits",
        "plain torch loop",
        3,
        next(measurements),
        next(measurements),
        0.05,
    )


def compare_curves() -> Iterator[PeerComparison]:
    table = set_up_first_job("case=swcc", "data=unsoda", "model=mean").table
    rows = table.frame.assign(T=22.0, C=0.0, curve=table.frame["soil"].factorize()[0])

    def run_geoexp() -> float:
        points = Points.from_frame(rows)
        fitted = fit_curves(points, rows["curve"].to_numpy()).fitted
        return float(np.sqrt(np.mean((fitted - points.Sr) ** 2)))

    def run_peer() -> float:
        squares = 0.0
        for _, curve in rows.groupby("curve"):
            fit = Fit()
            fit.swrc = (curve["s"].to_numpy(), curve["Sr"].to_numpy())
            fit.ini = (*fit.get_init_vg(), 1)
            fit.set_model("vg", const=["qs=1", "qr=0"])
            fit.optimize()
            result = fit.fitted if fit.success else fit.ini
            squares += ((fit.f_ht(result, fit.swrc[0]) - fit.swrc[1]) ** 2).sum()
        return float(np.sqrt(squares / len(rows)))

    yield PeerComparison(
        "Fitting unsoda's 546 curves",
        "unsatfit",
        50,
        measure_time(run_geoexp),
        measure_time(run_peer),
        0.05,
    )


def _make_tensor(values: Any) -> Tensor:
    return torch.tensor(np.asarray(values), dtype=torch.float32)


def _make_peer_net(sizes: Sequence[int], seed: int) -> nn.Module:
    torch.manual_seed(seed)
    layers = [part for pair in pairwise(sizes) for part in (nn.Linear(*pair), nn.Sigmoid())]
    for linear in layers[::2]:
        nn.init.uniform_(linear.weight, -1, 1)  # type: ignore[arg-type]
    return nn.Sequential(*layers[:-1])


def _make_peer_trainer(net: nn.Module) -> Any:
    # Cholesky is faster than its default, QR.
    return LevenbergMarquardtModule(net, solve_method="cholesky")


def _trace_geoexp(
    net: nn.Module, sizes: tuple[int, ...], X: Tensor, y: Tensor
) -> list[tuple[float, float]]:
    """The seconds spent and the loss, after each step."""
    trace, started = [], perf_counter()

    def record_step(weights: Floats, losses: Floats, active: Ints) -> Mask:
        trace.append((perf_counter() - started, losses.item()))
        return active >= 0

    tensors = (X.T[None], y.T[None], torch.ones(1, 1, len(y)))
    samples = NetBatch(Layers(sizes, "sigmoid"), *(item.contiguous().numpy() for item in tensors))
    start = nn.utils.parameters_to_vector(net.parameters()).detach().numpy()[None]
    run_levenberg_marquardt(samples, start, STEPS, on_epoch=record_step)
    return trace


def _trace_peer(net: nn.Module, X: Tensor, y: Tensor) -> list[tuple[float, float]]:
    trace, started, trainer = [], perf_counter(), _make_peer_trainer(net)
    for _ in range(STEPS):
        trainer.training_step(X, y)
        trace.append((perf_counter() - started, (net(X) - y).square().mean().item()))
    return trace
