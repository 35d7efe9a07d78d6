"""Benchmarks of swarms: over a net's weights, and over a forest's settings."""

from collections.abc import Iterator

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import root_mean_squared_error
from sklearn.preprocessing import scale
lazy from metaperceptron import MhaMlpRegressor
lazy from pyswarms.single import GlobalBestPSO

from geoexp.arrays import Floats
from geoexp.estimators.forest import Forest
from geoexp.estimators.neural.multilayer import Net
from geoexp.optimizers import Objective, Optimizer, minimize_objective
from geoexp.training.tuning import tune_pipeline
from scripts.bench.comparison import PeerComparison, measure_time, read_synthetic, set_up_first_job

PARTICLES, ITERATIONS, WEIGHT_RANGE = 450, 100, 1.0


def compare_swarm() -> Iterator[PeerComparison]:
    piles = read_synthetic("pile")[:230]
    X, y = scale(piles[["D", "W", "H", "S", "L"]]), scale(piles["Qu"])

    def run_geoexp() -> float:
        net = Net(hidden=10, ranks=False, members=1, epochs=1, weight_range=WEIGHT_RANGE)
        net.set_params(
            scaling="standard",
            weight_optimizer=Optimizer(name="pso", population=PARTICLES, iterations=ITERATIONS),
        )
        return net.fit(X, y).convergence_[-1]

    def run_metaperceptron() -> float:
        budget = {"epoch": ITERATIONS - 1, "pop_size": PARTICLES}
        net = MhaMlpRegressor(
            (10,),
            "Tanh",
            None,
            None,
            "OriginalPSO",
            budget,
            "RMSE",
            0,
            False,
            -WEIGHT_RANGE,
            WEIGHT_RANGE,
        )
        return float(net.fit(X, y).loss_train[-1])

    def run_pyswarms_loop() -> float:
        def compute_error(w: Floats) -> float:
            predicted = np.tanh(X @ w[:50].reshape(5, 10) + w[50:60]) @ w[60:70] + w[70]
            return float(np.sqrt(np.mean((predicted - y) ** 2)))

        np.random.seed(0)
        options = {"c1": 1.49445, "c2": 1.49445, "w": 0.729}
        bounds = (np.full(71, -WEIGHT_RANGE), np.full(71, WEIGHT_RANGE))
        optimizer = GlobalBestPSO(PARTICLES, 71, options, bounds, bh_strategy="nearest")
        costs = lambda particles: np.array([compute_error(w) for w in particles])  # noqa: E731
        return float(optimizer.optimize(costs, ITERATIONS, verbose=False)[0])

    work, measurement = (
        "Swarm search of a 5-10-1 net, 450 × 100, 230 rows",
        measure_time(run_geoexp),
    )
    yield PeerComparison(
        work, "pyswarms, NumPy loop", 4, measurement, measure_time(run_pyswarms_loop), 0.05
    )
    yield PeerComparison(
        work, "MetaPerceptron", 100, measurement, measure_time(run_metaperceptron), 0.05
    )


def compare_forest() -> Iterator[PeerComparison]:
    plain = ["prepare.impute=median", "prepare.outliers=keep", "prepare.select_p=null"]
    study = ["experiment=pressuremeter_paper", "model=pso_rf", "data.features=null", *plain]
    setup = set_up_first_job(*study)
    train, held_out = (
        setup.dataset.select_rows(setup.splits[0].parts[part]) for part in ("train", "test")
    )
    trainer, chosen = setup.make_trainer(), {}
    space, method = trainer.search.space, trainer.search.optimizer
    seed = trainer.pipeline.estimator.random_state

    # The peer gets the same scaled values, so that ties between splits resolve alike.
    forest = Forest(trees=1).fit(train.frame, train.y)
    scaled = forest.scale_rows(forest.make_rows(train.frame, train.y))
    held_out_inputs = forest.scale_inputs(held_out.frame.to_numpy())

    def run_geoexp() -> float:
        tuned = tune_pipeline(trainer.pipeline, trainer.search, [(train, held_out)])
        chosen["ours"] = list(tuned.settings.values())
        return tuned.convergence[-1]

    def decode_point(point: Floats) -> list[int]:
        return [
            dimension.decode_coordinate(x)
            for dimension, x in zip(space.values(), point, strict=True)
        ]

    def score_refit(point: Floats) -> float:
        trees, leaf = decode_point(point)
        model = RandomForestRegressor(trees, min_samples_leaf=leaf, random_state=seed)
        predicted = model.fit(scaled.X, scaled.y).predict(held_out_inputs) * forest.target_scale_
        return float(root_mean_squared_error(held_out.y, predicted))

    def run_peer() -> float:
        assert method is not None
        objective = Objective(lambda points: np.array([*map(score_refit, points)]), [None, None])
        result = minimize_objective(objective, method, np.random.default_rng(seed))
        chosen["theirs"] = decode_point(result.position)
        return result.cost

    measurements = measure_time(run_geoexp), measure_time(run_peer)
    if chosen["ours"] != chosen["theirs"]:
        raise AssertionError(f"the two searches chose different forests: {chosen}")
    yield PeerComparison(
        "The paper's PSO-RF, 600 forests", "scikit-learn, refitted", 100, *measurements, 1e-6
    )
