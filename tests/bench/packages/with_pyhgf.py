"""The workload hgf in pyhgf, with the gradient by forward mode."""

from typing import Any

from common import columns, report  # isort: split

import jax
import jax.numpy as jnp
from pyhgf.model import HGF


def loglik(theta: Any, stimuli: Any, responses: Any) -> Any:
    observer = HGF(
        n_levels=2,
        model_type="binary",
        initial_mean={"1": 0.0, "2": 0.0},
        initial_precision={"1": 0.0, "2": 1.0},
        tonic_volatility={"2": theta[0]},
    )
    forecast = observer.input_data(stimuli).node_trajectories[0]["expected_mean"]
    return jax.nn.log_sigmoid(jnp.exp(theta[1]) * (2 * forecast - 1) * (2 * responses - 1)).sum()


def value_and_gradient(theta: Any, stimuli: Any, responses: Any) -> Any:
    def total(at: Any) -> tuple[Any, Any]:
        value = jax.vmap(loglik)(jnp.tile(at, (len(stimuli), 1)), stimuli, responses).sum()
        return value, value

    gradient, value = jax.jacfwd(total, has_aux=True)(theta)
    return jnp.append(value, gradient)


data = (cells.astype(float) for cells in columns("hgf.csv", ["stimulus", "response"], -1, 320))
report("pyhgf", value_and_gradient, jnp.array([-3.0, 1.0]), *data)
