"""The surprises of a Dirichlet learner."""

import math

import jax
import jax.numpy as jnp
import jax.scipy.special
import numpy as np
from scipy import special

from .common import column, njit, read, record, time_jax, time_numba, time_numpy

TAUS = np.arange(16) / 50


def surprise_step(xp, sp, state, prev, symbol, retain):
    """One row for any batch shape. Tables are [..., previous symbol, symbol]."""
    counts, log_beta = state
    hit = (prev[..., None, None] == xp.arange(2)[:, None]) * (symbol[..., None, None] == xp.arange(2)) * 1.0
    alpha = 1 + counts
    total = alpha[..., :1] + alpha[..., 1:]
    mean_log = sp.digamma(alpha) - sp.digamma(total)
    after = retain * counts + hit
    log_beta_after = sp.gammaln(1 + after).sum((-2, -1)) - sp.gammaln(2 + after[..., 0] + after[..., 1]).sum(-1)
    predictive = -xp.log((hit * alpha / total).sum((-2, -1)))
    bayesian = log_beta_after - log_beta + ((counts - after) * mean_log).sum((-2, -1))
    corrected = -math.log(2) - log_beta + ((counts - hit) * mean_log).sum((-2, -1))
    return (after, log_beta_after), xp.stack([predictive, bayesian, corrected])


def surprise_numpy(prev, symbol, taus):
    state = np.zeros((len(taus), len(prev), 2, 2)), np.zeros((len(taus), len(prev)))
    retain, sums = np.exp(-taus)[:, None, None, None], np.zeros(3)
    for p, o in zip(prev.T, symbol.T, strict=True):
        state, values = surprise_step(np, special, state, p, o, retain)
        sums += values.sum((1, 2))
    return sums


def surprise_jax(prev, symbol, taus):
    def one(p, o, retain):
        def step(state, row):
            return surprise_step(jnp, jax.scipy.special, state, *row, retain)

        return jax.lax.scan(step, (jnp.zeros((2, 2)), 0.0), (p, o))[1].sum(0)

    return jax.vmap(jax.vmap(one, (0, 0, None)), (None, None, 0))(prev, symbol, jnp.exp(-taus)).sum((0, 1))


@njit
def digamma(x):
    shifted = 0.0
    while x < 8:
        shifted += 1 / x
        x += 1
    r = 1 / (x * x)
    series = r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r * (1 / 240 - r * (1 / 132 - r * 691 / 32760)))))
    return math.log(x) - 0.5 / x - series - shifted


@njit
def surprise_numba(prev, symbol, taus):
    predictive = bayesian = corrected = 0.0
    for retain in np.exp(-taus):
        for n in range(prev.shape[0]):
            counts, log_beta = np.zeros((2, 2)), 0.0
            for t in range(prev.shape[1]):
                p, o = prev[n, t], symbol[n, t]
                predictive -= math.log((1 + counts[p, o]) / (2 + counts[p, 0] + counts[p, 1]))
                log_beta_after = 0.0
                for i in range(2):
                    psi_total = digamma(2 + counts[i, 0] + counts[i, 1])
                    for j in range(2):
                        hit = 1.0 if i == p and j == o else 0.0
                        before = counts[i, j]
                        mean_log = digamma(1 + before) - psi_total
                        counts[i, j] = retain * before + hit
                        bayesian += (before - counts[i, j]) * mean_log
                        corrected += (before - hit) * mean_log
                        log_beta_after += math.lgamma(1 + counts[i, j])
                    log_beta_after -= math.lgamma(2 + counts[i, 0] + counts[i, 1])
                bayesian += log_beta_after - log_beta
                corrected -= math.log(2) + log_beta
                log_beta = log_beta_after
    return np.array([predictive, bayesian, corrected])


def run(options):
    table = read(options.data, "roving.csv")
    args = column(table, "prev", "sequence"), column(table, "symbol", "sequence"), TAUS
    for peer, measure, function in (
        ("numpy", time_numpy, surprise_numpy),
        ("numba", time_numba, surprise_numba),
        ("jax", time_jax, surprise_jax),
    ):
        seconds, sums, extra = measure(function, args, options.repeat)
        yield record(peer, seconds, len(table) * len(TAUS), "ns/row", sums, **extra)
