"""Principal components of standardised inputs, and the tables that papers print of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geoexp.arrays import Floats
from geoexp.preprocessing.scaling import Scaler


@dataclass(frozen=True)
class PrincipalComponents:
    """Keeps the components with an eigenvalue above 1, and at least two."""

    names: list[str]
    scaling: Scaler
    eigenvalues: Floats
    vectors: Floats

    @classmethod
    def from_values(cls, inputs: pd.DataFrame) -> PrincipalComponents:
        values = inputs.to_numpy()
        scaling = Scaler.from_values(values, "standard")
        standard = scaling.transform(values)
        eigenvalues, vectors = np.linalg.eigh(standard.T @ standard / len(values))
        eigenvalues, vectors = eigenvalues[::-1].clip(min=1e-12), vectors[:, ::-1]
        vectors = vectors[:, : max(2, int((eigenvalues > 1).sum()))]
        # An eigenvector's sign is arbitrary; its largest entry is made positive.
        signs = np.sign(vectors[np.abs(vectors).argmax(0), np.arange(vectors.shape[1])])
        return cls(list(inputs.columns), scaling, eigenvalues.copy(), vectors * signs)

    def transform(self, inputs: pd.DataFrame) -> pd.DataFrame:
        """Each with a variance of 1 on the training rows."""
        scores = self.scaling.transform(inputs.to_numpy()) @ self.compute_coefficients()
        return pd.DataFrame(scores, inputs.index, self._make_labels(scores.shape[1]))

    def make_frames(self) -> dict[str, pd.DataFrame]:
        kept, share = self.vectors.shape[1], 100 * self.eigenvalues / self.eigenvalues.sum()
        variance = {
            "component": self._make_labels(len(share)),
            "eigenvalue": self.eigenvalues,
            "contribution (%)": share,
            "cumulative (%)": share.cumsum(),
            "kept": np.where(np.arange(len(share)) < kept, "yes", "no"),
        }
        by_input = {"input": self.names, "extraction": self.vectors**2 @ self.eigenvalues[:kept]}
        by_input |= dict(zip(self._make_labels(kept), self.compute_coefficients().T, strict=True))
        return {"pca_variance": pd.DataFrame(variance), "pca_coefficients": pd.DataFrame(by_input)}

    def compute_coefficients(self) -> Floats:
        return self.vectors / np.sqrt(self.eigenvalues[: self.vectors.shape[1]])

    @staticmethod
    def _make_labels(count: int) -> list[str]:
        return [f"F{number}" for number in range(1, count + 1)]
