"""Writes the synthetic tables in data/. They follow the papers' ranges and simple mechanics.

They exist so that every case runs offline. Scores on them say nothing about real ground.
"""

from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import ndtr

from geoexp.paths import DATA_DIRECTORY
from geoexp.physics import pressuremeter, retention, sinkage, soil

SEED = 20270102


def make_pile_table(rng: np.random.Generator) -> pd.DataFrame:
    """282 blows on 24 sites. The ground sets a capacity, and the energy balance gives the set."""
    count, sites = 282, 24
    site = np.sort(np.append(np.arange(sites), rng.integers(sites, size=count - sites)))
    D = (rng.uniform(0.3, 1.0, sites)[site] + rng.normal(0, 0.08, count)).clip(0.25, 1.2).round(2)
    L = (rng.uniform(12, 32, sites)[site] * rng.lognormal(0, 0.18, count)).round(1)
    W = 5 * np.round(
        pd.Series(D).groupby(site).transform("mean") * rng.uniform(14, 23, sites)[site]
    )
    H = rng.lognormal(0.05, 0.3, count).clip(0.4, 2.5).round(1)
    Ep = rng.normal(31, 3, count).round(1)
    area = np.pi * D**2 / 4
    ground = rng.lognormal(0, 0.25, sites)[site] * rng.lognormal(0, 0.2, count)
    resistance = ground * (45 * np.pi * D * L + 3500 * area)
    energy = W * H * (rng.uniform(0.4, 0.65, sites)[site] * rng.lognormal(0, 0.1, count))
    quake = rng.uniform(0.002, 0.004, count)
    compliance = L / (2 * area * Ep * 1e6)
    S = (energy / resistance - resistance * compliance - quake).clip(0.0002, 0.025)
    # A light blow mobilises less than the ground can give, and the test measures only that.
    travel = S + quake
    Qu = (np.sqrt(travel**2 + 4 * compliance * energy) - travel) / (2 * compliance)
    columns = {
        "site": [f"S{number + 1:02}" for number in site],
        "region": np.where(site < 16, "A", "B"),
        "pile": [f"P{number + 1:03}" for number in range(count)],
        "D": D, "W": W, "H": H, "S": (S * 1000).round(1), "L": L, "Ep": Ep,
        "EMX": energy.round(1),
        "Qu": (Qu * rng.lognormal(0, 0.1, count)).round(),
    }  # fmt: skip
    return pd.DataFrame(columns)


def make_pressuremeter_table(rng: np.random.Generator) -> pd.DataFrame:
    """208 samples with the quartiles of the paper's Table 1, joined by a Gaussian copula."""
    count = 208
    quartiles = {
        "e": (0.443, 0.534, 0.627, 0.732, 0.926),
        "w": (0.5, 3.8, 20.75, 24.85, 34.2),
        "Gs": (2.63, 2.67, 2.69, 2.71, 2.75),
        "Dr": (0.40, 0.61, 0.76, 0.82, 0.95),
        "H": (16.2, 34.19, 52.25, 100.05, 237.1),
        "Es": (5.21, 10.7, 12.46, 14.79, 21.54),
        "c": (1.4, 9.5, 16, 28, 39.5),
        "phi": (19.7, 27.5, 29.6, 31.2, 35),
        "Em": (6.47, 9.36, 10.89, 12.37, 16.83),
    }

    def draw_correlated(other: np.ndarray, r: float) -> np.ndarray:
        return r * other + np.sqrt(1 - r**2) * rng.normal(size=count)

    z = {"Em": rng.normal(size=count)}
    for name, r in {"H": 0.76, "Es": 0.7, "e": -0.35, "Gs": -0.15, "c": 0.05, "phi": 0.1}.items():
        z[name] = draw_correlated(z["Em"], r)
    z |= {"w": draw_correlated(z["e"], 0.78), "Dr": draw_correlated(z["e"], -0.3)}
    table = pd.DataFrame(
        {
            name: np.interp(pd.Series(z[name]).rank(), np.linspace(1, count, 5), values)
            for name, values in quartiles.items()
        }
    ).round({"e": 3, "Gs": 2})
    table["w"] = np.minimum(table["w"], 100 * table["e"] / table["Gs"])
    table["rho_d"] = table["Gs"] / (1 + table["e"])
    table["rho"] = table["rho_d"] * (1 + table["w"] / 100)
    table["a"] = (1 + table["e"]) / table["Es"]
    table["E0"] = table["Em"] / pressuremeter.get_sand_alpha(9.0) * rng.lognormal(0, 0.15, count)
    table["Pl"] = table["Em"] / rng.uniform(7.5, 11.5, count)
    table["mu"] = rng.uniform(0.25, 0.35, count)
    table.loc[rng.random(count) < 0.25, "Dr"] = np.nan
    order = [
        "rho",
        "rho_d",
        "e",
        "w",
        "Gs",
        "Dr",
        "H",
        "a",
        "Es",
        "c",
        "phi",
        "E0",
        "Pl",
        "mu",
        "Em",
    ]
    return table[order].round(dict.fromkeys(order, 2) | {"rho": 3, "rho_d": 3, "e": 3, "a": 4})


def make_bevameter_table(rng: np.random.Generator) -> pd.DataFrame:
    """1,488 points of 18 tests: Bekker's law with a rate term, and a crust that it lacks."""
    tests = list(product((105, 175), (15, 30, 45), (1, 2, 3)))
    curves = []
    for (b, V, repeat), points in zip(tests, np.array_split(range(1488), len(tests)), strict=True):
        Z = np.linspace(0.8, 70, len(points)) + rng.normal(0, 0.1, len(points))
        modulus = sinkage.compute_modulus(b / 1000, 60, 1300) * sinkage.compute_rate_factor(V, 0.18)
        P = sinkage.compute_pressure(Z / 1000, modulus * rng.lognormal(0, 0.04), 0.75)
        P = P * (1 + 0.25 * np.exp(-Z / 15)) * rng.lognormal(0, 0.01, len(points))
        curves.append(pd.DataFrame({"test": f"b{b}-v{V}-{repeat}", "b": b, "V": V, "P": P, "Z": Z}))
    return pd.concat(curves).round(2)


def make_tbm_table(rng: np.random.Generator) -> pd.DataFrame:
    """150 records from 30 stretches. Strength and integrity drive the inputs and the class."""
    count = 150
    stretch = np.arange(count) // 5
    strength = 0.9 * rng.normal(size=30)[stretch] + 0.44 * rng.normal(size=count)
    integrity = 0.6 * strength + 0.8 * rng.normal(size=count)

    def draw_dependent(driver: np.ndarray, low: float, high: float) -> np.ndarray:
        return low + (high - low) * ndtr(0.8 * driver + rng.normal(0, 0.25, count))

    quality = pd.Series(strength + 0.7 * integrity + rng.normal(0, 0.3, count))
    columns = {
        "chainage": 250 * stretch + 50 * (np.arange(count) % 5),
        "stretch": stretch + 1,
        "lithology": rng.choice(["diorite", "granite", "schist", "sandstone"], 30)[stretch],
        "UCS": draw_dependent(strength, 15, 140), "BTS": draw_dependent(strength, 1, 11),
        "Kv": draw_dependent(integrity, 0.2, 0.85), "CAI": draw_dependent(strength, 0.8, 4.2),
        "E0": draw_dependent(strength, 2, 24), "mu": draw_dependent(-integrity, 0.2, 0.36),
        "PR": draw_dependent(-strength, 25, 85), "RPM": draw_dependent(strength, 3.5, 7.5),
        "TF": draw_dependent(strength, 2500, 9500).round(),
        "rock_class": pd.qcut(quality, [0, 0.24, 0.5, 1], labels=["IV", "III", "II"]),
    }  # fmt: skip
    return pd.DataFrame(columns).round(2)


def make_swcc_table(rng: np.random.Generator) -> pd.DataFrame:
    """1,000 plain curves, and 200 soils at three salinities. Finer soils hold water harder."""
    curves = []
    for number in range(1200):
        d60, spread = np.exp(rng.uniform(np.log(0.01), np.log(1))), rng.uniform(0.7, 3.8)
        d10, d30 = d60 * np.exp(-spread), d60 * np.exp(-spread * rng.uniform(0.3, 0.6))
        e, T = round(rng.uniform(0.45, 1.1), 3), int(rng.choice([10, 22, 22, 22, 40, 60]))
        b1 = 1.6 / spread**1.1 * rng.lognormal(0, 0.15)
        n = (1 + 1.5 * b1) * rng.lognormal(0, 0.2)
        scale = 0.7 / d30**0.8 * (0.7 / e) ** 2 * rng.lognormal(0, 0.3)
        fineness = 1 / (1 + 20 * d30)
        b, N = -0.3 * fineness + rng.normal(0, 0.04), -0.8 * fineness + rng.normal(0, 0.08)
        soil_columns = {
            "soil": f"S{number + 1:04}", "e": e, "Gs": round(rng.normal(2.68, 0.04), 2),
            "d10": d10, "d30": d30, "d60": d60,
            "Cu": soil.compute_uniformity(d10, d60),
            "Cc": soil.compute_curvature(d10, d30, d60), "T": T,
        }  # fmt: skip
        for C in (0,) if number < 1000 else (0.1, 0.5, 1.5):
            s = np.geomspace(0.5, 5000, 8) * rng.lognormal(0, 0.3) / d60**0.3
            Sr = retention.compute_coupled_saturation(s, e, e * scale**b1, b1, n, T, C, b, N)
            Sr = (Sr + rng.normal(0, 0.01, 8)).clip(0.001, 1).round(3)
            curves.append(pd.DataFrame(soil_columns | {"C": C, "s": s, "Sr": Sr}))
    return pd.concat(curves)


TABLES: dict[str, Callable[[np.random.Generator], pd.DataFrame]] = {
    "pile": make_pile_table,
    "pressuremeter": make_pressuremeter_table,
    "bevameter": make_bevameter_table,
    "tbm": make_tbm_table,
    "swcc": make_swcc_table,
}


def render_csv(case: str) -> str:
    table = TABLES[case](np.random.default_rng(SEED)).assign(origin="synthetic")
    return str(table.to_csv(index=False, float_format="%.5g", lineterminator="\n"))


if __name__ == "__main__":
    for name in TABLES:
        (DATA_DIRECTORY / f"{name}_synthetic.csv").write_text(render_csv(name), encoding="utf-8")
