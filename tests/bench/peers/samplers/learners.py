"""The learners in JAX.

Each takes the parameters, the state and one row of every sequence, and gives the next state and the row's scores.
"""

import math
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

Array = Any  # NumPy's or JAX's.
Columns = dict[str, Array]


def log_normal(x: Array, mean: Array, sd: Array) -> Array:
    return -0.5 * ((x - mean) / sd) ** 2 - jnp.log(sd) - 0.5 * math.log(2 * math.pi)


def reversal_step(theta: Array, state: Any, row: Columns) -> tuple[Any, Array]:
    (alpha, beta), (left, right) = theta, state
    score = jax.nn.log_sigmoid((row["right"] - row["left"]) * beta * (right - left))
    return (
        left + row["left"] * alpha * (row["outcome"] - left),
        right + row["right"] * alpha * (row["outcome"] - right),
    ), score


def tracking_step(theta: Array, belief: Array, row: Columns) -> tuple[Array, Array]:
    (hazard, noise), p = theta, np.arange(2, 18)[:, None] / 19
    joint = ((1 - hazard * 16 / 15) * belief + hazard / 15) * jnp.where(row["outcome"] == 1, p, 1 - p)
    belief = joint * (1 / joint.sum(0))
    return belief, log_normal(row["estimate"], (belief * p).sum(0), noise)


def dictator_step(theta: Array, unfairness: Array, row: Columns) -> tuple[Array, Array]:
    rate, bias, noise = theta
    unfairness = unfairness + rate * (row["decision"] - unfairness)
    return unfairness, log_normal(row["HI"], bias + 100 * unfairness, noise)


def two_step_drives(xp: Any, theta: Array, state: Any, stage: Array) -> tuple[Array, Array]:
    (_, _, _, beta1, beta2, weight, stick), (late, early, last) = theta, state
    planned = 0.4 * (xp.maximum(late[2], late[3]) - xp.maximum(late[0], late[1]))
    return (
        beta1 * (weight * planned + (1 - weight) * (early[1] - early[0]) + stick * last),
        beta2 * xp.where(stage == 1, late[3] - late[2], late[1] - late[0]),
    )


def two_step_learn(theta: Array, state: Any, row: Columns) -> Any:
    (alpha1, alpha2, trace, *_), (late, early, _) = theta, state
    hits = [2 * row["stage"] + row["second"] == cell for cell in range(4)]
    reached = sum(hit * value for hit, value in zip(hits, late, strict=True))
    error = row["reward"] - reached
    return (
        [value + hit * alpha2 * error for hit, value in zip(hits, late, strict=True)],
        [value + (row["first"] == a) * alpha1 * (reached - value + trace * error) for a, value in enumerate(early)],
        2.0 * row["first"] - 1,
    )


def two_step_start(n: int) -> Any:
    return [np.full(n, 0.5)] * 4, [np.full(n, 0.5)] * 2, np.zeros(n)


def two_step_step(theta: Array, state: Any, row: Columns) -> tuple[Any, Array]:
    first, second = two_step_drives(jnp, theta, state, row["stage"])
    odds = (1 + jnp.exp((1 - 2 * row["first"]) * first)) * (1 + jnp.exp((1 - 2 * row["second"]) * second))
    return two_step_learn(theta, state, row), -jnp.log(odds)
