import numpy as np
import pytest

from geoexp.optimizers import Objective, Optimizer, minimize_objective

SEARCHES = ["pso", "ga", "gapso", "gwo", "optuna"]
# Off the centre and the corners, where a biased optimizer would find it for nothing.
SHIFT = np.array([0.83, 0.21, 0.67, 0.12, 0.39])


def compute_sphere(points):
    return ((points - SHIFT) ** 2).sum(1)


def compute_ackley(points):
    x = 20 * (points - SHIFT)
    ripples = np.exp(np.cos(2 * np.pi * x).mean(1))
    return 20 + np.e - 20 * np.exp(-0.2 * np.sqrt((x**2).mean(1))) - ripples


def run_search(name, cost, seed=0, levels=(None,) * 5, iterations=20):
    method = Optimizer(name=name, population=12, iterations=iterations)
    return minimize_objective(Objective(cost, levels), method, np.random.default_rng(seed))


@pytest.mark.parametrize("cost", [compute_sphere, compute_ackley])
@pytest.mark.parametrize("name", SEARCHES)
def test_beats_random_search_at_the_same_budget(name, cost):
    optimizer_cost, random_cost = (
        np.median([run_search(method, cost, seed).cost for seed in range(5)])
        for method in (name, "random")
    )
    assert optimizer_cost < 0.8 * random_cost


@pytest.mark.parametrize("name", [*SEARCHES, "random", "grid"])
def test_keeps_its_budget_and_bounds_and_repeats_itself(name):
    populations = []

    def record_costs(points):
        populations.append(points.copy())
        return np.where(points[:, 0] < 0.3, np.nan, compute_sphere(points))

    actual = run_search(name, record_costs, iterations=5)
    points = np.vstack(populations)
    assert len(points) <= 60 and points.min() >= 0 and points.max() <= 1
    assert actual.cost == compute_sphere(points[points[:, 0] >= 0.3]).min()
    assert actual.history == sorted(actual.history, reverse=True)
    assert (run_search(name, record_costs, iterations=5).position == actual.position).all()


def test_grid_visits_each_level_once():
    populations = []
    run_search("grid", lambda points: populations.append(points) or points.sum(1), levels=[3, 4])
    cells = (np.vstack(populations) * [3, 4]).astype(int)
    assert sorted(map(tuple, cells)) == [(i, j) for i in range(3) for j in range(4)]


def test_a_swarm_leaves_the_global_generator_and_the_directory_alone(tmp_path):
    np.random.seed(1)
    run_search("pso", compute_sphere)
    assert np.random.random() == np.random.RandomState(1).random()
    assert not list(tmp_path.iterdir())
