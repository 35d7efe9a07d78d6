"""Measures `predict tests=` on sites that neither the model nor the update has seen.

    python -m scripts.site_tests TABLE.csv...

Each table has its inputs, then `target`, `group` and `fold`. For each fold, `auto` is trained and
calibrated on the others. Each group of ten rows or more then gives three random rows as tests.
"""

import sys
from collections.abc import Iterator
from contextlib import redirect_stderr
from dataclasses import replace
from io import StringIO
from math import ceil
from pathlib import Path

import numpy as np
import pandas as pd

from geoexp.config.data import Data
from geoexp.experiment.setup import set_up_experiment
from geoexp.planning.plan import make_plan
from geoexp.prediction.query import Query, TableSource

TEST_COUNT = 3
MIN_SITE_ROWS = 10
MAX_SITE_ROWS = 120
DRAWS_PER_TABLE = 500


def predict_held_out_sites(path: Path) -> Iterator[pd.DataFrame]:
    table, rng = pd.read_csv(path), np.random.default_rng(0)
    inputs = ",".join(table.columns.drop(["target", "group", "fold"]))
    settings = ["case=custom", f"data.path={path}", "data.target=target", "data.group=group"]
    settings += [f"data.features=[{inputs}]", "evaluation=predefined", "evaluation.column=fold"]
    setup = set_up_experiment(make_plan(settings).jobs[0])
    sizes = table.groupby("group")["group"].transform("size")
    draw_count = ceil(DRAWS_PER_TABLE / table.loc[sizes >= MIN_SITE_ROWS, "group"].nunique())
    for fold, sites in table[sizes >= MIN_SITE_ROWS].groupby("fold"):
        training = setup.dataset.select_rows(np.flatnonzero(table["fold"] != fold))
        predictor = setup.make_trainer().fit(training, refit_count=5).predictor
        draws = [
            rng.permutation(index)[:MAX_SITE_ROWS]
            for index in sites.groupby("group").groups.values()
            for _ in range(draw_count)
        ]
        labels = np.repeat([f"draw {n}" for n in range(len(draws))], list(map(len, draws)))
        drawn = table.loc[np.concatenate(draws)].assign(group=labels).reset_index(drop=True)
        is_test = drawn.groupby("group").cumcount() < TEST_COUNT
        rows, tests = (TableSource(drawn[mask], Data()) for mask in (~is_test, is_test))
        with redirect_stderr(StringIO()):
            query = Query.from_sources(replace(predictor, site_column="group"), rows, tests)
        prior = predictor.estimate_values(query.rows.frame)["predicted"]
        observed = drawn.loc[~is_test, "target"].to_numpy()
        yield query.estimate_values(query.rows.frame).assign(prior=prior, observed=observed)


def main(paths: list[str]) -> None:
    ratios = []
    for path in map(Path, paths):
        rows = pd.concat(predict_held_out_sites(path))
        before, after = (
            np.sqrt(np.mean((rows[name] - rows["observed"]) ** 2))
            for name in ("prior", "predicted")
        )
        coverage = rows["observed"].between(rows["lower"], rows["upper"]).mean()
        ratios.append(after / before)
        print(f"{path.stem:22} RMSE ratio {ratios[-1]:.3f}  coverage {coverage:.3f}", flush=True)
    print(f"Geometric mean {np.exp(np.mean(np.log(ratios))):.3f}")


if __name__ == "__main__":
    main(sys.argv[1:])
