"""The interval and the resistance factor after site tests, from their replay on held-out sites."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from geoexp.arrays import Floats, Mask
from geoexp.config.case import Design
from geoexp.prediction.intervals import calibrate_interval
from geoexp.prediction.resistance import MIN_SITES, FactorDerivation

MAX_SD_RATIO = 10
_REPLICATE_COUNT = 10
# With fewer held-out sites of two rows, nothing shows that tests narrow an interval.
_MIN_TESTED_SITES = 2


def has_tested_sites(replay: pd.DataFrame) -> bool:
    return replay.loc[replay["tests"] > 0, "site"].nunique() >= _MIN_TESTED_SITES


def calibrate_score_limit(replay: pd.DataFrame, coverage: float) -> float:
    """The interval's half-width in predicted SDs; NaN under two sites."""
    if replay["site"].nunique() < 2:
        return np.nan
    replay = _select_tested_rows(replay)
    scores, sites = replay["score"].to_numpy(), replay["site"].to_numpy()
    return calibrate_interval(scores, np.zeros_like(scores), sites, False, coverage).half_width


@dataclass(frozen=True)
class SiteFactor:
    """φ for a prediction that tests have updated, with the SD of ln(measured/predicted) and the
    quantile factor behind it. `typical_sd` is the SD that the process predicted in the replay.
    """

    phi: float
    log_sd: float
    resistance_index: float
    typical_sd: float

    @classmethod
    def from_replay(cls, replay: pd.DataFrame, design_mask: Mask, design: Design) -> Self | None:
        """Each derivation sees a held-out row once, so repeated draws add no degrees of freedom."""
        replay = _select_tested_rows(replay[design_mask[replay["row"]]])
        if replay["site"].nunique() < MIN_SITES:
            return None
        factors, sites = (replay["observed"] / replay["predicted"]).to_numpy(), replay["site"]
        draws = replay.groupby("row")["row"]
        draw_indices, draw_counts = draws.cumcount(), draws.transform("size")
        masks = (draw_indices == index % draw_counts for index in range(_REPLICATE_COUNT))
        derivations = [
            FactorDerivation.from_model_factors(factors[mask], sites[mask].to_numpy(), design)
            for mask in masks
        ]
        return cls(
            phi=float(np.exp(np.mean([np.log(item.phi) for item in derivations]))),
            log_sd=float(np.sqrt(np.mean([item.variance.total for item in derivations]))),
            resistance_index=float(np.mean([item.resistance_index for item in derivations])),
            typical_sd=float(np.sqrt((replay["sd"] ** 2).groupby(sites).mean().mean())),
        )

    def compute_phi(self, sds: Floats) -> Floats:
        """`phi`, lowered for a row that is less certain than the replay's, and never raised."""
        ratios = (sds / self.typical_sd).clip(1, MAX_SD_RATIO)
        return self.phi * np.exp(-self.resistance_index * self.log_sd * (ratios - 1))


def _select_tested_rows(replay: pd.DataFrame) -> pd.DataFrame:
    """The rows of the sites that had a test, if those are enough."""
    tested = replay[replay["tests"] > 0]
    return tested if tested["site"].nunique() >= MIN_SITES else replay
