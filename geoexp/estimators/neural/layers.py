"""Many multilayer nets of one shape at once, each a row of flat weights.

Activations are laid out (net, unit, row), so that a layer is one batched matrix product.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from geoexp.arrays import Floats
from geoexp.estimators.neural.backend import (
    Array,
    apply_tanh,
    get_namespace,
)

Activation = Literal["tanh", "sigmoid"]
_PREDICTION_BLOCK = 500


@dataclass(frozen=True)
class Layers:
    """`sizes` runs from the inputs to the outputs, which are linear."""

    sizes: tuple[int, ...]
    activation: Activation

    @property
    def weight_count(self) -> int:
        return sum((fan_in + 1) * units for fan_in, units in pairwise(self.sizes))

    def get_init_scales(self) -> Floats:
        """A scale for each starting weight, smaller where many inputs would saturate a unit."""
        return np.concatenate(
            [
                np.full((fan_in + 1) * units, min(1, np.sqrt(10 / fan_in)))
                for fan_in, units in pairwise(self.sizes)
            ]
        )

    def compute_outputs(self, weights: Array, inputs: Array) -> Array:
        return self._compute_activations(weights, inputs)[-1]

    def predict_outputs(self, weights: Floats, inputs: Floats) -> Floats:
        """As (net, row, output), in double precision so that batching cannot alter them."""
        nets, starts = weights.astype(float), range(0, len(inputs), _PREDICTION_BLOCK)
        blocks = (inputs[start : start + _PREDICTION_BLOCK].T[None] for start in starts)
        return np.concatenate([self.compute_outputs(nets, block) for block in blocks], axis=2).mT

    def compute_jacobian(self, weights: Array, inputs: Array, mixing: Array) -> tuple[Array, Array]:
        """The outputs, and the derivatives by each weight of some weighted sums of them.

        `mixing` is (net, output, sum, row), and the derivatives are (net, weight, sum × row).
        """
        *hidden, outputs = self._compute_activations(weights, inputs)
        if self.activation == "sigmoid":
            hidden = [(values + 1) / 2 for values in hidden]
        xp, nets, (sums, rows) = get_namespace(weights), len(weights), mixing.shape[2:]
        shape = (nets, self.weight_count, sums, rows)
        jacobian = xp.empty(shape, dtype=weights.dtype, device=weights.device)
        layers = zip(
            self.split_weights(weights),
            self.split_weights(jacobian),
            [inputs, *hidden],
            strict=True,
        )
        delta = mixing
        for depth, ((matrix, _), (by_matrix, by_bias), below) in reversed(list(enumerate(layers))):
            xp.multiply(delta[:, :, None], below[:, None, :, None], out=by_matrix)
            by_bias[...] = delta
            if depth:
                slope = 1 - below**2 if self.activation == "tanh" else below * (1 - below)
                back = _multiply_matrices(matrix.mT, delta.reshape(nets, -1, sums * rows))
                delta = back.reshape(nets, -1, sums, rows) * slope[:, :, None]
        return outputs, jacobian.reshape(nets, -1, sums * rows)

    def _compute_activations(self, weights: Array, inputs: Array) -> list[Array]:
        """Each hidden layer's tanh, then the outputs.

        sigmoid(x) is (tanh(x/2) + 1)/2. The halves and the 1 go into the weights, which are far
        fewer than the activations.
        """
        xp, is_sigmoid, values = get_namespace(weights), self.activation == "sigmoid", [inputs]
        for depth, (matrix, bias) in enumerate(self.split_weights(weights), 2):
            is_hidden, bias = depth < len(self.sizes), bias[..., None]
            if is_sigmoid and depth > 2:
                matrix, bias = matrix / 2, bias + matrix.sum(2)[..., None] / 2
            if is_sigmoid and is_hidden:
                matrix, bias = matrix / 2, bias / 2
            if len(values[-1]) < len(weights):
                # Nets on the same rows make one product, with the bias as one more input.
                rows = xp.concat([inputs[0], xp.ones_like(inputs[0, :1])])
                stacked = xp.concat([matrix, bias], axis=2).reshape(-1, len(rows))
                sums = (stacked @ rows).reshape(*matrix.shape[:2], -1)
            else:
                sums = matrix @ values[-1]
                sums += bias
            values.append(apply_tanh(sums) if is_hidden else sums)
        return values[1:]

    def split_weights(self, flat: Array) -> Iterator[tuple[Array, Array]]:
        """Views of each layer's matrix and bias, along the second axis."""
        start = 0
        for fan_in, units in pairwise(self.sizes):
            middle = start + units * fan_in
            yield (
                flat[:, start:middle].reshape(len(flat), units, fan_in, *flat.shape[2:]),
                flat[:, middle : middle + units],
            )
            start = middle + units


def _multiply_matrices(left: Array, right: Array) -> Array:
    # NumPy has no BLAS path for an inner dimension of 1, which a single output gives.
    return left * right if left.shape[-1] == 1 else left @ right
