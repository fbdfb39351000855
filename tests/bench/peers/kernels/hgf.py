"""A two-level binary HGF."""

import math

import jax
import jax.numpy as jnp
import jax.scipy.special
import numpy as np

from .common import column, njit, read, record, time_jax, time_numba

HGF_THETA = np.array([-3.0, 1.0])  # omega, log beta


def hgf_step(xp, state, stimulus, omega):
    mean, variance = state
    predicted = 1 / (1 + xp.exp(-mean))
    variance = 1 / (1 / (variance + xp.exp(omega)) + predicted * (1 - predicted))
    return (mean + variance * (stimulus - predicted), variance), predicted


def hgf_log_lik(theta, stimuli, responses):
    def step(carry, row):
        state, predicted = hgf_step(jnp, carry[0], row[0], theta[0])
        drive = jnp.exp(theta[1]) * (2 * predicted - 1) * (2 * row[1] - 1)
        return (state, carry[1] - jnp.log(1 + jnp.exp(-drive))), None

    return jax.lax.scan(step, ((0.0, 1.0), 0.0), (stimuli, responses))[0][1]


def hgf_forward_mode(theta, stimuli, responses):
    gradient, value = jax.jacfwd(lambda x: (hgf_log_lik(x, stimuli, responses),) * 2, has_aux=True)(theta)
    return value, gradient


@njit
def hgf_numba(thetas, stimuli, responses):
    """Tangents in omega (the d_ names) are carried by hand."""
    values, gradients = np.zeros(len(thetas)), np.zeros((len(thetas), 2))
    for n in range(len(thetas)):
        drift, beta = math.exp(thetas[n, 0]), math.exp(thetas[n, 1])
        mean, variance, d_mean, d_variance = 0.0, 1.0, 0.0, 0.0
        for t in range(stimuli.shape[1]):
            p = 1 / (1 + math.exp(-mean))
            d_p = p * (1 - p) * d_mean
            slope = beta * (2 * responses[n, t] - 1)
            odds = math.exp(-slope * (2 * p - 1))
            values[n] -= math.log(1 + odds)
            gradients[n, 0] += odds / (1 + odds) * slope * 2 * d_p
            gradients[n, 1] += odds / (1 + odds) * slope * (2 * p - 1)
            precision = 1 / (variance + drift)
            d_precision = -precision * precision * (d_variance + drift) + (1 - 2 * p) * d_p
            variance = 1 / (precision + p * (1 - p))
            d_variance = -variance * variance * d_precision
            d_mean += d_variance * (stimuli[n, t] - p) - variance * d_p
            mean += variance * (stimuli[n, t] - p)
    return values, gradients


def run(options):
    table = read(options.data, "hgf.csv")
    stimuli, responses = (column(table, name, "participant").astype(float) for name in ("stimulus", "response"))
    args = np.tile(HGF_THETA, (len(stimuli), 1)), stimuli, responses
    for peer, measure, function in (
        ("numba", time_numba, hgf_numba),
        ("jax-reverse", time_jax, jax.vmap(jax.value_and_grad(hgf_log_lik))),
        ("jax-forward", time_jax, jax.vmap(hgf_forward_mode)),
    ):
        seconds, (values, gradients), extra = measure(function, args, 10 * options.repeat)
        yield record(peer, seconds, stimuli.size, "ns/row", [values.sum(), *gradients.sum(0)], **extra)
