"""Particle swarms, on pyswarms' backend, which unlike its optimizer classes keeps no history."""

import os
from pathlib import Path

import numpy as np

from geoexp.arrays import Floats
from geoexp.config.model import Optimizer
from geoexp.optimizers.base import ObjectiveTracker
from geoexp.optimizers.genetic import breed_children, evolve_population
from geoexp.optimizers.seeding import seed_global_generator

os.environ.setdefault("LOG_CFG", str(Path(__file__).with_name("pyswarms_logging.yaml")))

from pyswarms.backend import Swarm, compute_pbest, compute_velocity

_MAX_VELOCITY = 0.2
_INERTIA_FROM, _INERTIA_TO = 0.9, 0.4
_GENETIC_FRACTION = 0.2


def run_particle_swarm(
    tracker: ObjectiveTracker, settings: Optimizer, rng: np.random.Generator
) -> None:
    start = rng.random((settings.budget.population, tracker.dimensions))
    _iterate_swarm(tracker, settings, start, tracker(start), settings.budget.iterations - 1, 0, rng)


def run_genetic_swarm(
    tracker: ObjectiveTracker, settings: Optimizer, rng: np.random.Generator
) -> None:
    """A genetic algorithm initializes the swarm, and continues to replace its worst particles."""
    generations = max(1, round(_GENETIC_FRACTION * settings.budget.iterations))
    start, costs = evolve_population(tracker, settings, generations, rng)
    replaced = (
        max(1, settings.budget.population // 10) if settings.replaced is None else settings.replaced
    )
    replaced = min(replaced, settings.budget.population // 2)
    _iterate_swarm(
        tracker, settings, start, costs, settings.budget.iterations - generations, replaced, rng
    )


def _iterate_swarm(
    tracker: ObjectiveTracker,
    settings: Optimizer,
    start: Floats,
    costs: Floats,
    steps: int,
    replaced: int,
    rng: np.random.Generator,
) -> None:
    swarm = Swarm(
        position=start,
        velocity=rng.uniform(-_MAX_VELOCITY, _MAX_VELOCITY, start.shape),
        options={"c1": settings.cognitive, "c2": settings.social},
        pbest_pos=start,
        pbest_cost=costs,
        current_cost=costs,
    )
    with seed_global_generator(rng):
        for inertia in np.linspace(_INERTIA_FROM, _INERTIA_TO, steps):
            swarm.options["w"], swarm.best_pos = inertia, tracker.best
            swarm.velocity = compute_velocity(
                swarm, (-_MAX_VELOCITY, _MAX_VELOCITY), _clamp_velocity
            )
            swarm.position = (swarm.position + swarm.velocity).clip(0, 1)
            if replaced:
                worst = swarm.current_cost.argsort(kind="stable")[-replaced:]
                children = breed_children(
                    swarm.pbest_pos, swarm.pbest_cost, replaced, settings, rng
                )
                swarm.position[worst], swarm.velocity[worst] = children, 0
            swarm.current_cost = tracker(swarm.position)
            swarm.pbest_pos, swarm.pbest_cost = compute_pbest(swarm)


def _clamp_velocity(velocity: Floats, limits: tuple[float, float], **_: object) -> Floats:
    # pyswarms' own handler reads its logging config each time that one is made.
    return velocity.clip(*limits)
