"""Saves small runs in the installed release's format: python scripts/save_fixtures.py DIRECTORY.

Run it once for each released format. Every table is synthetic, and tests/saved/classes must be on
PYTHONPATH.
"""

import shutil
import sys
from contextlib import chdir
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import geoexp

DATA_DIRECTORY = Path(__file__).resolve().parents[1] / "data"
COMMON_SETTINGS = ("evaluation.folds=2", "evaluation.inner_folds=2", "figures=false", "n_jobs=1")
SMALL_NET = "model.members=2 model.epochs=5"
SMALL_AUTO = "model=auto model.effort=0.25"
# The name of a run starts with the name of its table.
RUNS = {
    "pile_hiley": "model=hiley",
    "pile_winkler": "model=winkler",
    "pile_danish": "model=danish",
    "pile_modified_hiley": "model=modified_hiley",
    "pile_modified_danish": "model=modified_danish",
    "pile_auto": SMALL_AUTO,
    "pile_equation": "model=equation model.formula=a*E^b*D model.fit={a:100,b:1} "
    "data.derived_columns={E:W*H} prepare.target_transform=log",
    "pile_rf": "model=rf model.trees=8",
    "pile_xgb": "model=xgb model.trees=10 model.learning_rate=0.2",
    "pile_gapso_bpnn": f"model=gapso_bpnn {SMALL_NET} model.hidden=4 optimizer.iterations=2",
    "pile_cnn": "model=cnn model.filters=4 model.epochs=20 prepare.outliers=clip",
    "pressuremeter_menard": "model=menard",
    "pressuremeter_auto": f"{SMALL_AUTO} prepare.target_transform=log",
    "pressuremeter_gp": "model=gp model.pca=true",
    "pressuremeter_tuned_svr": "model=pso_svr optimizer.population=3 optimizer.iterations=2",
    "pressuremeter_imputed": "model=linear data.features=[e,H,Es,Dr,c] prepare.impute=multiple "
    "prepare.imputations=2 prepare.outliers=drop prepare.select_p=0.9",
    "bevameter_bekker": "model=bekker",
    "bevameter_bekker_rate": "model=bekker_rate",
    "bevameter_dnn": f"model=dnn {SMALL_NET} model.hidden=[3,4]",
    "swcc_vg_net": f"model=vg_net {SMALL_NET}",
    "swcc_vg_brnn": f"model=vg_brnn {SMALL_NET} model.hidden=4",
    "liquefaction_auto": SMALL_AUTO,
    "liquefaction_equation": "model=idriss_boulanger_recalibrated",
    "tbm_auto": SMALL_AUTO,
    "tbm_svm": "model=svm",
    "tbm_lstm": "model=lstm model.units=4 model.epochs=10 model.class_weight=balanced",
    "custom_mean": "model=mean",
    "custom_power_law": "model=power_law",
    "custom_categories": "model=rf model.trees=8",
    "custom_own_class": "model=mean model.learner=scaled_huber.ScaledHuber +model.factor=0.95",
    "custom_knn": "model=mean model.learner=sklearn.neighbors.KNeighborsRegressor",
    "custom_own_forest": "model=mean model.learner=sklearn.ensemble.RandomForestRegressor "
    "+model.n_estimators=3",
}


def make_tables() -> dict[str, pd.DataFrame]:
    def read_synthetic(case: str) -> pd.DataFrame:
        return pd.read_csv(DATA_DIRECTORY / f"{case}_synthetic.csv")

    rng = np.random.default_rng(0)
    soil, depth = rng.choice(["clay", "silt", "peat"], 40), rng.uniform(1, 20, 40).round(1)
    strength = np.where(soil == "peat", 1, 3) * depth + rng.uniform(5, 15, 40)
    custom = {"soil": soil, "Depth (m)": depth, "su (kPa)": strength.round(1)}
    low, high = [6, 0.1, 40, 3, 0], [8, 0.5, 150, 30, 40]
    layers = pd.DataFrame(
        rng.uniform(low, high, (40, 5)), columns=["M", "amax", "sv", "N160", "FC"]
    )
    is_liquefied = 70 * layers["amax"] * rng.lognormal(0, 0.2, 40) > layers["N160"]
    layers = layers.assign(depth=layers["sv"] / 19, sv_eff=0.6 * layers["sv"]).round(2)
    return {
        "liquefaction": layers.assign(
            liquefied=np.where(is_liquefied, "yes", "no"), origin="synthetic"
        ),
        # Without the `origin` column, so that the runs have a resistance factor.
        "pile": read_synthetic("pile")[:140:3].drop(columns="origin"),
        "pressuremeter": read_synthetic("pressuremeter")[:40],
        "bevameter": read_synthetic("bevameter")[::30],
        "swcc": read_synthetic("swcc")[:64],
        "tbm": read_synthetic("tbm")[::3],
        "custom": pd.DataFrame(custom).assign(origin="synthetic"),
    }


def make_new_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Four training rows, and two with inputs scaled by 1.02 and by 1.25."""
    rows = table.iloc[np.linspace(0, len(table) - 1, 6).astype(int)].reset_index(drop=True)
    numbers = rows.select_dtypes("number").drop(
        columns=["Sr", "Kv", "mu", "Dr", "stretch", "M"], errors="ignore"
    )
    return rows.assign(**numbers.mul([1, 1, 1, 1, 1.02, 1.25], axis=0).round(5))


def _anonymize_working_directory(run_directory: Path) -> None:
    config, manifest = run_directory / "config.yaml", run_directory / ".geoexp" / "files.json"
    original = config.read_bytes()
    config.write_bytes(original.replace(bytes(Path.cwd()), b"/project"))
    old_hash, new_hash = (sha256(text).hexdigest() for text in (original, config.read_bytes()))
    manifest.write_text(manifest.read_text().replace(old_hash, new_hash))


def save_run(name: str, table: pd.DataFrame, output_directory: Path) -> None:
    case = name.partition("_")[0]
    table.to_csv(f"{case}_synthetic.csv", index=False)
    settings = [f"case={case}", f"data.path={case}_synthetic.csv", *RUNS[name].split()]
    settings += ["data.target=su"] if case == "custom" else []
    run = geoexp.run(*settings, *COMMON_SETTINGS, f"out={name}")
    _anonymize_working_directory(Path(name))
    rendered = shutil.ignore_patterns("*.html", "*.md", "*.tex", "*.docx")
    shutil.copytree(name, output_directory / name, ignore=rendered)
    run.predict(make_new_rows(table)).to_csv(output_directory / name / "expected.csv", index=False)


def main(output_directory: Path) -> None:
    tables = make_tables()
    with TemporaryDirectory() as working_directory, chdir(working_directory):
        for name in RUNS:
            save_run(name, tables[name.partition("_")[0]], output_directory)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
