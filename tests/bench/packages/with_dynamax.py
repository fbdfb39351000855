"""The workload baum_welch in dynamax."""

from typing import Any

from common import columns, report  # isort: split

import jax.numpy as jnp
from dynamax.hidden_markov_model import CategoricalHMM

SYMBOLS, ITERATIONS = 8, 20
FLAT = 1 + 1e-12  # Its M-step takes the mode of a Dirichlet, which is NaN at exactly 1.


def normalised(weights: Any) -> Any:
    return weights / weights.sum(-1, keepdims=True)


def time_states(k: int) -> None:
    i, j, m = jnp.arange(k)[:, None], jnp.arange(k), jnp.arange(SYMBOLS)
    model = CategoricalHMM(k, 1, SYMBOLS, FLAT, FLAT, emission_prior_concentration=FLAT)
    params, properties = model.initialize(
        initial_probs=jnp.full(k, 1 / k),
        transition_matrix=normalised(1 + jnp.sin(1 + k * i + j) / 2 + 4 * k * (i == j)),
        emission_probs=normalised(1 + jnp.sin((1 + i) * (1 + m)) / 2)[:, None],
    )

    def fit(symbols: Any) -> Any:
        _, objectives = model.fit_em(params, properties, symbols, num_iters=ITERATIONS, verbose=False)
        return objectives[-1] - model.log_prior(params)

    report("dynamax", fit, *columns("roving.csv", ["triple"], 200, -1, 1), states=k)


for states in (4, 16):
    time_states(states)
