"""The rows that each net of an ensemble trains on, as a least-squares problem."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from geoexp.estimators.neural.backend import (
    Array,
    convert_like,
    get_namespace,
)
from geoexp.estimators.neural.layers import Layers

# Activations a block: fewer cost more calls, and more do not fit in the CPU cache.
_SWARM_BLOCK = 200_000


@dataclass(frozen=True)
class NetBatch:
    """Arrays laid out (net, column, row). `root_weights` is the root of a row's weight.

    Nets with fewer rows than others are padded with rows of no weight.
    """

    layers: Layers
    inputs: Array
    targets: Array
    root_weights: Array

    @cached_property
    def counts(self) -> Array:
        return (self.root_weights**2).sum((1, 2)) * self.targets.shape[1]

    def compute_squared_error(self, weights: Array, selection: Array | slice) -> Array:
        outputs = self.layers.compute_outputs(weights, self.inputs[selection])
        residuals = (outputs - self.targets[selection]) * self.root_weights[selection]
        return get_namespace(weights).einsum("nor,nor->n", residuals, residuals)

    def compute_linearization(self, weights: Array, selection: Array) -> tuple[Array, Array]:
        root_weights = self.root_weights[selection]
        each_output = convert_like(np.eye(self.targets.shape[1]), weights)[..., None]
        mixing = each_output * root_weights[:, None]
        outputs, jacobian = self.layers.compute_jacobian(weights, self.inputs[selection], mixing)
        residuals = (outputs - self.targets[selection]) * root_weights
        return jacobian, residuals.reshape(len(weights), -1)

    def select_net(self, net: int, max_rows: int) -> NetBatch:
        """One net's rows, subsampled at a fixed stride to at most `max_rows`."""
        step = ceil(self.inputs.shape[2] / max_rows)
        arrays = (self.inputs, self.targets, self.root_weights)
        return NetBatch(self.layers, *(convert_like(a[net, None, :, ::step], a) for a in arrays))

    def compute_swarm_errors(self, swarm: Array) -> Array:
        """The root mean squared error of every particle, on the rows of a single net."""
        block = max(1, _SWARM_BLOCK // (max(self.layers.sizes[1:]) * self.inputs.shape[2]))
        blocks = (swarm[start : start + block] for start in range(0, len(swarm), block))
        errors = [self.compute_squared_error(particles, slice(None)) for particles in blocks]
        return (get_namespace(swarm).concat(errors) / self.counts) ** 0.5
