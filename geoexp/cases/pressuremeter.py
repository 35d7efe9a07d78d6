"""The pressuremeter paper's analysis: imputation, and the comparison with Menard's relation."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoexp.cases.base import CaseAnalysis
from geoexp.config.data import Data
from geoexp.config.job import Job
from geoexp.config.model import Prepare
from geoexp.data.new_rows import read_new_rows
from geoexp.data.source_files import SourceCache
from geoexp.data.table import Table
from geoexp.evaluation.correlation import compute_correlations
from geoexp.evaluation.metrics import Scorer
from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.paths import DATA_DIRECTORY
from geoexp.physics import pressuremeter as physics
from geoexp.preprocessing.preprocessor import Preprocessor
from geoexp.results.result_table import Chart, ResultTable, make_result_table
from geoexp.schema import InputSchema, SchemaColumn

# The paper's sand is normally consolidated, with Em/Pl from 7 to 12.
_PAPERS_RATIO = 9.5
_DEFAULT_POISSON = 0.3


class PressuremeterAnalysis(CaseAnalysis):
    def __init__(self, job: Job, table: Table, sources: SourceCache) -> None:
        super().__init__(job, table, sources)
        source = sources.read_file(
            job.case.layers or str(DATA_DIRECTORY / "pressuremeter_layers.csv")
        )
        specs = {
            name: SchemaColumn.model_validate(spec)
            for name, spec in (job.case.columns | table.specs).items()
        }
        numbers = [name for name, spec in specs.items() if not spec.text and name != "E0"]
        self.layers = read_new_rows(
            source, InputSchema(specs=specs, required=("E0",), optional=tuple(numbers)), Data()
        ).frame
        self.layers_name = source.path.name if job.case.layers else "the paper's five layers"

    def analyze_data(self) -> Iterator[ResultTable]:
        frame = self.table.frame
        if "Dr" not in frame or not 0 < frame["Dr"].count() < len(frame):
            return
        numbers = tuple(
            dict.fromkeys([*frame[list(self.table.inputs)].select_dtypes("number"), "Dr"])
        )
        preprocessor = Preprocessor(numbers, (), (), (), Prepare(impute="multiple"), pca=False)
        rngs = np.random.default_rng(self.job.seed).spawn(self.job.prepare.imputations)
        completed = [
            preprocessor.fit_transform(frame, self.table.observed.to_numpy(), rng)[0]["Dr"]
            for rng in rngs
        ]
        stages = {
            "before imputation": frame["Dr"].dropna(),
            "after imputation": pd.concat(completed),
        }
        table = pd.concat(stages, names=["stage"]).rename("Dr").reset_index("stage")
        caption = f"Relative density as measured, and in {len(rngs)} completed tables"
        chart = Chart(kind="boxes", x="stage", points=("Dr",))
        yield make_result_table(
            "imputation", caption, table, chart=chart, scope="data", printed=False
        )

    def analyze_results(self, result: ExperimentResult) -> Iterator[ResultTable]:
        layers, alpha = self.layers, self._choose_alpha()
        menard = physics.compute_menard_modulus(layers["E0"], alpha)
        predictions = result.final.predictor.predict(layers)
        poisson = layers["mu"].fillna(_DEFAULT_POISSON)
        numbered = {"layer": np.arange(1, len(layers) + 1)}
        theory = numbered | {
            "E0 measured": layers["E0"],
            "Es measured": layers["Es"],
            "Es, Eq. 13": physics.compute_compression_modulus(layers["e"], layers["a"]),
            "E0, Eq. 12": physics.compute_deformation_modulus(layers["Es"], poisson),
            "Em, Eq. 11": menard,
            "G": physics.compute_shear_modulus(menard, poisson),
        }
        caption = f"Moduli in MPa for {self.layers_name}; α = {alpha}"
        caption += f", μ = {_DEFAULT_POISSON} unless given"
        yield make_result_table("layer_moduli", caption, pd.DataFrame(theory), scope="data")
        yield _make_cavity_table(float(np.nanmean(theory["G"])))

        table = pd.DataFrame(
            numbered
            | {
                "Menard": menard,
                "predicted": predictions["predicted"],
                "out of range": predictions["reason"],
            }
        )
        chart = Chart(x="layer", lines=("predicted",), points=("Menard",), y_label="Em (MPa)")
        caption = f"Predicted Em against Menard's α·E0, in MPa, for {self.layers_name}"
        yield make_result_table("layers", caption, table, chart=chart, scope="models")
        caption = f"Agreement with Menard's relation over {self.layers_name}, layer by layer"
        yield make_result_table(
            "layer_scores",
            caption,
            score_agreement(menard, predictions["predicted"]),
            scope="models",
        )

    def _choose_alpha(self) -> float:
        frame = self.table.frame
        ratio = (frame["Em"] / frame["Pl"]).median() if "Pl" in frame else np.nan
        return float(physics.get_sand_alpha(ratio if ratio >= 7 else _PAPERS_RATIO))


def score_agreement(reference: pd.Series, predicted: pd.Series) -> pd.DataFrame:
    rows = pd.DataFrame({"observed": reference, "predicted": predicted}).dropna()
    scores = Scorer().score_rows(rows)[["rmse", "r2", "r"]].to_frame().T
    return scores.assign(p=compute_correlations(rows[["predicted"]], rows["observed"])["p"].item())


def _make_cavity_table(shear_modulus: float) -> ResultTable:
    """Eqs. 8 to 10 round a cavity of unit radius, for 100 kPa above the stress at rest."""
    radius = np.linspace(1, 6, 51)
    radial, hoop = physics.compute_cavity_stresses(100, 0, 1, radius)
    displacement = physics.compute_cavity_displacement(100, 0, 1, radius, 1000 * shear_modulus)
    curves = [
        ("Change of stress (kPa)", "radial", radial),
        ("Change of stress (kPa)", "hoop", hoop),
        ("Displacement (% of a)", "radial", 100 * displacement),
    ]
    table = pd.concat(
        pd.DataFrame({"quantity": q, "direction": d, "r/a": radius, "value": v})
        for q, d, v in curves
    )
    chart = Chart(x="r/a", lines=("value",), series="direction", panel="quantity")
    caption = f"Cavity expansion under 100 kPa, at the layers' mean G of {shear_modulus:.3g} MPa"
    return make_result_table("cavity", caption, table, chart=chart, scope="data", printed=False)
