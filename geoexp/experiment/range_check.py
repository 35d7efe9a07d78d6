"""Measures the range check: real rows should pass it, and impossible combinations should fail."""

import numpy as np
import pandas as pd

from geoexp.prediction.predictor import Predictor
from geoexp.results.metrics import RangeCheck

_SHUFFLED_ROW_COUNT = 1000


def measure_range_check(predictor: Predictor, test_rows: pd.DataFrame) -> RangeCheck:
    """A shuffled row takes each input from another training row."""
    rng, training = np.random.default_rng(0), predictor.domain.training
    shuffled = pd.DataFrame(
        {
            name: values.sample(_SHUFFLED_ROW_COUNT, replace=True, random_state=rng).array
            for name, values in training.items()
        }
    )
    return RangeCheck(
        held_out_pass=test_rows["in_range"].mean(),
        shuffled_fail=1 - predictor.predict(shuffled)["in_range"].mean(),
    )
