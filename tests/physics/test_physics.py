import numpy as np
import pandas as pd
import pytest
from pytest import approx

import geoexp
from geoexp.physics import pressuremeter, reliability, retention, sinkage, soil


@pytest.mark.parametrize(
    ("model", "set_mm", "expected"),
    [
        ("danish", 3, 3268.5),
        ("hiley", 3, 1478.2),
        ("modified_hiley", 3, 2000),
        ("modified_hiley", 0, 2800),
        ("winkler", 5, 2000),
        ("winkler", 0, np.nan),
    ],
)
def test_driving_formulas_match_a_worked_example(model, set_mm, expected):
    pile = pd.DataFrame({"D": [0.5], "W": 50, "H": 1, "S": set_mm, "L": 20, "EMX": 21})
    predicted = geoexp.estimator(model, calibrate=False).fit(pile, [1]).predict(pile)
    assert predicted == approx([expected], abs=0.05, nan_ok=True)


def test_bekkers_law_matches_a_worked_example():
    modulus = sinkage.compute_modulus(0.1, 0.99, 1528.43)
    assert sinkage.compute_pressure(0.05, modulus, 1.1) == approx(57.005, abs=5e-4)


def test_motor_speed():
    assert sinkage.compute_motor_speed(30, 19) == approx(456)


@pytest.mark.parametrize(("beta", "phi"), [(2.33, 0.5453), (3.0, 0.4263)])
def test_resistance_factor_matches_a_worked_example(beta, phi):
    loads = reliability.Loads(1.25, 1.75, 1.05, 1.15, 0.1, 0.2, 2, beta)
    assert reliability.compute_resistance_factor(1, 0.3, loads) == approx(phi, abs=5e-5)


def test_menards_relation_on_the_papers_layers():
    E0 = np.array([27.4, 33.9, 28.7, 30, 33.4])
    Em = pressuremeter.compute_menard_modulus(E0, pressuremeter.get_sand_alpha(9))
    assert Em == approx([9.04, 11.19, 9.47, 9.90, 11.02], abs=0.005)
    assert pressuremeter.get_sand_alpha(13) == 0.5
    with pytest.raises(ValueError, match="below 7"):
        pressuremeter.get_sand_alpha(6)


def test_oedometer_moduli():
    assert pressuremeter.compute_compression_modulus(0.692, 0.143) == approx(11.83, abs=0.005)
    # Elasticity's own form: E = M(1 + μ)(1 − 2μ)/(1 − μ).
    assert pressuremeter.compute_deformation_modulus(10, 0.3) == approx(10 * 1.3 * 0.4 / 0.7)


def test_cavity_meets_its_boundary_conditions():
    assert pressuremeter.compute_cavity_stresses(300, 100, 0.05, 0.05) == approx((300, -100))
    assert pressuremeter.compute_cavity_stresses(300, 100, 0.05, 1e4) == approx((100, 100))
    # At the wall, the strain is Δp/2G.
    assert pressuremeter.compute_cavity_displacement(300, 100, 0.05, 0.05, 1e4) / 0.05 == approx(
        0.01
    )


@pytest.mark.parametrize(
    ("arguments", "Sr"),
    [
        ((0.622, 3.653636, 0.393699, 0.731296), 0.67379),
        ((0.564, 12.96582, 0.685902, 0.601168, 40), 0.44206),
        ((0.7, 2.18159, 0.3205, 4.62404, 22, 0.5, -0.817475, 0.73667), 0.69293),
        ((0.6875, 60.35245, 1.9717287, 0.4015235, 6, 1, 0, -6.9401843), 0.49213),
    ],
)
def test_retention_curve_on_the_papers_four_soils(arguments, Sr):
    assert retention.compute_coupled_saturation(100, *arguments) == approx(Sr, abs=5e-6)


def test_van_genuchten_and_gallipoli_at_their_scale():
    assert retention.compute_van_genuchten_saturation(30, np.log(30), 2, 0.5) == approx(2**-0.5)
    log_a = retention.compute_gallipoli_log_scale(0.8, np.log(0.02), 3)
    assert retention.compute_van_genuchten_saturation(1 / (0.02 * 0.8**3), log_a, 2, 0.5) == approx(
        2**-0.5
    )


def test_retention_curve_is_stable_at_extreme_suctions():
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        Sr = retention.compute_coupled_saturation(np.array([0, 1e12]), 0.7, 1e-4, 0.005, 40)
    assert np.isfinite(Sr).all() and 1 >= Sr[0] >= Sr[1] >= 0
    assert retention.compute_coupled_saturation(0, 0.7, 3.65, 0.39, 0.73) == 1


def test_air_entry_and_slope_match_a_drawn_tangent():
    decades = np.linspace(-2, 6, 200_001)
    Sr = retention.compute_van_genuchten_saturation(10**decades, np.log(50), 2, 0.3)
    slopes = -np.gradient(Sr, decades)
    steepest = slopes.argmax()
    entry = 10 ** (decades[steepest] - (1 - Sr[steepest]) / slopes[steepest])
    actual = retention.compute_air_entry_and_slope(np.log(50), 0.6, 2)
    assert actual == approx((entry, slopes[steepest]), rel=1e-3)


def test_phase_relations():
    assert soil.compute_saturation_from_volumetric(0.25, 1) == 0.5
    assert (soil.compute_uniformity(0.1, 0.6), soil.compute_curvature(0.1, 0.3, 0.6)) == approx(
        (6, 1.5)
    )
