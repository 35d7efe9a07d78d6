"""For pyswarms and shap, which draw from NumPy's global generator."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.random import mtrand


@contextmanager
def seed_global_generator(rng: np.random.Generator) -> Iterator[None]:
    """Seeds it from `rng`, and puts it back as it was."""
    previous = mtrand.get_bit_generator()
    mtrand.set_bit_generator(np.random.SFC64(rng.integers(2**63)))
    try:
        yield
    finally:
        mtrand.set_bit_generator(previous)
