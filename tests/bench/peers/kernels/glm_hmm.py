"""A GLM-HMM of three strategies and six regressors."""

import jax
import jax.numpy as jnp
import numpy as np

from .common import read, record, time_jax

GLM_WEIGHTS = np.sin(1 + np.arange(18.0)).reshape(3, 6)
GLM_MOVES = 4 * np.eye(3)


def log_lik(theta, regressors, choices):
    moves = jax.nn.softmax(theta[18:].reshape(3, 3))
    likelihoods = jax.nn.sigmoid((2 * choices[:, None] - 1) * (regressors @ theta[:18].reshape(3, 6).T))

    def step(prior, likelihood):
        joint = prior * likelihood
        return (joint / joint.sum()) @ moves, joint.sum()

    return jnp.log(jax.lax.scan(step, jnp.full(3, 1 / 3), likelihoods)[1]).sum()


def in_turn(points, regressors, choices):
    return jax.lax.map(lambda theta: jax.value_and_grad(log_lik)(theta, regressors, choices), points)


def run(options):
    table = read(options.data, "glm_hmm.csv")
    theta = np.concatenate([GLM_WEIGHTS.ravel(), GLM_MOVES.ravel()])
    args = theta, table.filter(like="x.").to_numpy(), table["choice"].to_numpy(float)
    seconds, (value, gradient), extra = time_jax(jax.value_and_grad(log_lik), args, 10 * options.repeat)
    yield record("jax-reverse", seconds, len(table), "ns/row", [value, *gradient], **extra)

    points = np.tile(theta, (8, 1))
    points[:, 0] = 0.1 * np.arange(8)
    together = jax.vmap(jax.value_and_grad(log_lik), in_axes=(0, None, None))
    for name, function in (("jax-together", together), ("jax-in-turn", in_turn)):
        seconds, (values, gradients), extra = time_jax(function, (points, *args[1:]), 10 * options.repeat)
        yield record(name, seconds, 8 * len(table), "ns/row", [values.sum(), *gradients.sum(0)], points=8, **extra)
