"""The workload hierarchy's value, without its gradient, by pymdp's inference.

Its posterior over several factors is a mean-field one, so the three states are one factor here, which makes it exact.
"""

from typing import Any

from common import columns, report  # isort: split

import jax
import jax.numpy as jnp
from pymdp.inference import update_posterior_states

TENTHS, SITUATIONS, PERSONS = jnp.linspace(0, 1, 11), jnp.linspace(-1, 1, 5), jnp.arange(-1.0, 2.0)
THETA = jnp.array([0.1, -0.2, 0.3, -0.4, 0.5])
ROWS, EPISODE = 50, 3


def normalised(weights: Any) -> Any:
    return weights / weights.sum(-1, keepdims=True)


def gaussian(mean: Any, sd: Any) -> Any:
    return normalised(jnp.exp(-0.5 * ((TENTHS - mean[..., None]) / sd) ** 2))


def sequence(theta: Any, money: Any, shocks: Any, choice: Any, rating: Any) -> Any:
    strength, lapse = 4 * jnp.exp(theta[2]), jax.nn.sigmoid(theta[4] - 2)
    kernel = gaussian(TENTHS[:, None] + (0.2 + 0.1 * theta[1]) * SITUATIONS, 0.15 * jnp.exp(theta[0]))
    prior_counts = jnp.ones(3) / 3, gaussian(0.5 + 0.1 * theta[3] + 0.3 * PERSONS, 0.2), jnp.ones((3, 5)) / 5

    def observe(belief: Any, row: Any) -> tuple[Any, None]:
        row_money, row_shocks, row_choice = row
        drive = 100 * ((1 - TENTHS) * row_money - TENTHS * row_shocks)
        emission = jnp.stack([jnp.tile((kernel @ jax.nn.sigmoid(sign * drive)).ravel(), 3) for sign in (-1, 1)])
        seen = jax.nn.one_hot(row_choice, 2)
        posterior = update_posterior_states([emission], None, [seen], None, [belief], A_dependencies=[[0]], num_iter=1)
        return posterior[0][-1], None

    def episode(counts: Any, rows: Any) -> tuple[Any, Any]:
        person, intent, situation = map(normalised, counts)
        start = person[:, None, None] * intent[:, :, None] * situation[:, None, :]
        joint = jax.lax.scan(observe, start.ravel(), rows[:3])[0].reshape(start.shape)
        score = jnp.log((1 - lapse) * joint.sum((0, 2))[rows[3][-1].astype(int)] + lapse / 11)
        return (counts[0] + joint.sum((1, 2)), counts[1] + joint.sum(2), counts[2] + joint.sum(1)), score

    data, whole = (money, shocks, choice, rating), ROWS - ROWS % EPISODE
    counts = tuple(strength * shares for shares in prior_counts)
    counts, scores = jax.lax.scan(episode, counts, [cells[:whole].reshape(-1, EPISODE) for cells in data])
    return scores.sum() + episode(counts, [cells[whole:] for cells in data])[1]


def loglik(theta: Any, *data: Any) -> Any:
    return jax.vmap(sequence, (None, 0, 0, 0, 0))(theta, *data).sum()


report("pymdp", loglik, THETA, *columns("hierarchy.csv", ["money", "shocks", "choice", "rating"], -1, ROWS))
