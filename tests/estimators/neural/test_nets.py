import numpy as np
import pandas as pd
import pytest
import torch
from pytest import approx

from geoexp.config.model import Optimizer
from geoexp.estimators.neural.batch import NetBatch
from geoexp.estimators.neural.curve_fit import Points, compute_paper_parameters, fit_curves
from geoexp.estimators.neural.gradient import GradientSettings, GradientTrainer
from geoexp.estimators.neural.layers import Layers
from geoexp.estimators.neural.levenberg_marquardt import run_levenberg_marquardt
from geoexp.estimators.neural.multilayer import Net
from geoexp.estimators.neural.retention import CurveNet, TwoStageNet
from geoexp.physics import retention


def make_random_problem(sizes, activation, rows, convert=torch.asarray):
    torch.manual_seed(0)
    layers = Layers(sizes, activation)
    shapes = [(2, sizes[0], rows), (2, sizes[-1], rows), (2, 1, rows), (2, layers.weight_count)]
    *arrays, weights = (convert(torch.randn(shape, dtype=torch.float64)) for shape in shapes)
    return NetBatch(layers, *arrays), weights


@pytest.mark.parametrize(("sizes", "activation"), [((5, 7, 1), "tanh"), ((3, 4, 6, 2), "sigmoid")])
def test_jacobian_matches_autograd(sizes, activation):
    samples, weights = make_random_problem(sizes, activation, 9)

    def compute_outputs(flat):
        values, start = samples.inputs[1].T, 0
        for depth, units in enumerate(sizes[1:], 2):
            middle = start + units * values.shape[1]
            values = values @ flat[start:middle].view(units, -1).T + flat[middle : middle + units]
            values = getattr(torch, activation)(values) if depth < len(sizes) else values
            start = middle + units
        return (values.T * samples.root_weights[1]).flatten()

    jacobian, _ = samples.compute_linearization(weights, torch.arange(2))
    torch.testing.assert_close(jacobian[1].T, torch.func.jacrev(compute_outputs)(weights[1]))


@pytest.mark.parametrize("rows", [8, 400], ids=["in row space", "in weight space"])
@pytest.mark.parametrize("inputs", [20, 250])
def test_weight_decay_on_a_linear_net_is_ridge_regression(inputs, rows):
    samples, _ = make_random_problem((inputs, 1), "tanh", rows)
    arrays = make_random_problem((inputs, 1), "tanh", rows, torch.Tensor.numpy)
    actual = torch.tensor(run_levenberg_marquardt(*arrays, 60, decay=0.01, tolerance=0)[0])
    X = (torch.vstack([samples.inputs[0], torch.ones(rows)]) * samples.root_weights[0]).T
    y = (samples.targets[0] * samples.root_weights[0])[0]
    ridge = X.T @ X + 0.01 * samples.counts[0] * torch.eye(inputs + 1)
    torch.testing.assert_close(actual, torch.linalg.solve(ridge, X.T @ y), atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize(
    "net",
    [
        Net(hidden=3, members=2, epochs=8),
        Net(hidden=[4, 3], members=2, activation="sigmoid", trainer="lm", validation_share=0.2),
        Net(
            members=2, epochs=5, weight_optimizer=Optimizer(name="pso", population=9, iterations=3)
        ),
        CurveNet(members=1, epochs=5),
    ],
    ids=["bayesian", "validation", "swarm", "curve"],
)
def test_torch_which_serves_a_gpu_trains_the_same_nets_as_numpy(net, monkeypatch):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"s": 10 ** rng.uniform(0, 4, 120), "e": rng.uniform(0.4, 1, 20).repeat(6)})
    y = (1 + (rows["s"] * rows["e"] / 50) ** 2) ** -0.3
    expected = net.fit(rows, y).predict(rows)
    monkeypatch.setattr(type(net), "uses_torch", True)
    assert net.fit(rows, y).predict(rows) == approx(expected, abs=0.003)


def test_bayesian_regularisation_does_not_learn_the_noise():
    rng = np.random.default_rng(0)
    X, new = rng.uniform(-2, 2, (60, 2)), rng.uniform(-2, 2, (500, 2))
    y = np.sin(X[:, 0]) + rng.normal(0, 0.3, 60)
    net = Net(hidden=15, members=1, epochs=100, ranks=False)
    errors = {
        name: np.std(
            net.clone_with_settings({"trainer": name}).fit(X, y).predict(new) - np.sin(new[:, 0])
        )
        for name in ("bayesian", "lm")
    }
    assert errors["bayesian"] < 0.2 < 0.4 < errors["lm"]


@pytest.mark.parametrize("trainer", ["gd", "momentum", "adam", "rprop", "lbfgs", "lm", "bayesian"])
def test_every_trainer_learns_a_smooth_function(trainer):
    X = np.random.default_rng(0).uniform(-1, 1, (80, 2))
    y = X[:, 0] + X[:, 1] ** 2
    net = Net(hidden=6, members=1, epochs=400, trainer=trainer, learning_rate=0.05, weight_range=1)
    assert net.fit(X, y).score(X, y) > 0.9


def make_synthetic_soil(salinities):
    s, e, T, C = (
        grid.ravel()
        for grid in np.meshgrid(np.geomspace(1, 1e5, 12), [0.6, 0.9], [10.0, 50.0], salinities)
    )
    return Points(
        s, e, T, C, retention.compute_coupled_saturation(s, e, 4.0, 0.4, 1.8, T, C, -0.8, 0.7)
    )


def test_a_soils_curves_together_give_back_its_five_parameters():
    points = make_synthetic_soil([0, 0.5, 1.5])
    fits = fit_curves(points, np.zeros(len(points.s), int))
    actual = compute_paper_parameters(fits.parameters, fits.e).iloc[0]
    assert list(actual) == approx([4.0, 0.4, 1.8, -0.8, 0.7], rel=1e-3)


@pytest.mark.parametrize("seen", [slice(3), slice(2, 6), slice(4, None)], ids=["wet", "mid", "dry"])
def test_fits_pass_through_curves_that_were_measured_in_part(seen):
    rng = np.random.default_rng(0)
    b1, n = rng.uniform([[0.3], [1.2]], [[2], [4]], (2, 200))[..., None]
    s = np.geomspace(0.1, 1e4, 9)[seen] * rng.lognormal(0, 0.5, (200, 1))
    Sr = (1 + (s / 10) ** n) ** (-b1 / n)
    points = Points(s.ravel(), *np.full((3, s.size), [[0.7], [22], [0]]), Sr.ravel())
    fitted = fit_curves(points, np.arange(200).repeat(s.shape[1])).fitted
    assert fitted == approx(points.Sr, abs=0.01)


@pytest.mark.parametrize(("salinities", "held"), [([0.5], ["b", "N"]), ([0, 0.5], ["b"])])
def test_salt_parameters_that_cannot_be_told_apart_are_held(salinities, held):
    points = make_synthetic_soil(salinities)
    fits = fit_curves(points, np.zeros(len(points.s), int))
    actual = compute_paper_parameters(fits.parameters, fits.e).iloc[0]
    assert list(actual.index[actual == 0]) == held
    assert fits.fitted == approx(points.Sr, abs=1e-4)


@pytest.mark.parametrize("kind", [CurveNet, TwoStageNet])
def test_predicted_curves_never_rise_even_when_trained_on_noise(kind):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"s": 10 ** rng.uniform(0, 4, 120), "e": rng.uniform(0.4, 1, 20).repeat(6)})
    net = kind().fit(rows, rng.random(120))
    for e in (0.3, 0.7, 2.0):
        Sr = net.predict(pd.DataFrame({"s": [0, *np.geomspace(1e-3, 1e7, 100)], "e": e}))
        assert (np.diff(Sr) <= 1e-12).all() and Sr.min() >= 0 and Sr.max() <= 1


def test_adam_takes_the_steps_of_torchs_own_class():
    actual, reference = (torch.tensor([1.0, -2.0], requires_grad=True) for _ in range(2))
    settings = GradientSettings("adam", 0.1, 0.8)
    trainer = GradientTrainer([actual], lambda _: actual.pow(4).sum(), 1, settings)
    list(trainer.run_epochs(20))
    optimizer = torch.optim.Adam([reference], 0.1, (0.8, 0.999))
    for _ in range(20):
        optimizer.zero_grad()
        reference.pow(4).sum().backward()
        optimizer.step()
    torch.testing.assert_close(actual, reference)
