"""Evolves a controller that balances a pole on a cart, with the physics in NumPy."""

import numpy as np
from numpy.typing import NDArray

from argus_lithos import Population, Search

GRAVITY, CART, POLE, HALF_LENGTH, FORCE, TICK = 9.8, 1.0, 0.1, 0.5, 10.0, 0.02
TRACK, TILT, STEPS = 2.4, 0.21, 500
STARTS = np.random.default_rng(0).uniform(-1, 1, (16, 4)) * [1.0, 0.5, 0.1, 0.3]
Array = NDArray[np.float64]


def step(state: Array, push: Array) -> Array:
    """Moves every cart on by one tick. The last axis is position, speed, angle and spin."""
    _, speed, angle, spin = np.moveaxis(state, -1, 0)
    sin, cos, mass = np.sin(angle), np.cos(angle), CART + POLE
    drive = (FORCE * np.clip(push, -1, 1) + POLE * HALF_LENGTH * spin**2 * sin) / mass
    swing = (GRAVITY * sin - cos * drive) / (HALF_LENGTH * (4 / 3 - POLE * cos**2 / mass))
    shove = drive - POLE * HALF_LENGTH * swing * cos / mass
    change: Array = np.stack([speed, shove, spin, swing], axis=-1)
    return state + TICK * change


def steps_lost(population: Population) -> Array:
    """For each genome and start, how many steps the pole fell short of STEPS."""
    state = np.tile(STARTS, (len(population), 1, 1))
    lost, fallen = np.zeros(state.shape[:2]), np.zeros(state.shape[:2], dtype=bool)
    for _ in range(STEPS):
        state = step(state, population.run(state))
        fallen |= (abs(state[..., 0]) > TRACK) | (abs(state[..., 2]) > TILT)
        state[fallen] = 0
        lost += fallen
    return lost


if __name__ == "__main__":
    search = Search(["position", "speed", "angle", "spin"], seed=1, population=200)
    controller = search.evolve(steps_lost, generations=200, good_enough=0)
    print(controller.source)
    print(f"# Generation {search.generation}: {STEPS - search.error:.0f} of {STEPS} steps.")
