"""Baum-Welch with every table learned."""

import math

import jax
import jax.numpy as jnp
import jax.scipy.special
import numpy as np

from .common import column, njit, normalised, read, record, time_jax, time_numba, time_numpy
from .refit import hmmlearn_fit

ITERATIONS, SYMBOLS = 20, 8


def start_tables(k):
    i, j, m = np.arange(k)[:, None], np.arange(k), np.arange(SYMBOLS)
    return (
        np.full(k, 1 / k),
        normalised(1 + 0.5 * np.sin(1 + k * i + j) + 4 * k * (i == j)),
        normalised(1 + 0.5 * np.sin((1 + i) * (1 + m))),
    )


def baum_welch_hmmlearn(symbols, *tables):
    return hmmlearn_fit(symbols, [symbols.shape[1]] * len(symbols), tables, "ste", ITERATIONS, -np.inf)[0]


def baum_welch_jax(symbols, *tables):
    def iteration(tables, _):
        start, move, emit = tables
        likelihood = emit.T[symbols.T]  # [row, sequence, state]

        def forward(prior, like):
            scale = (prior * like).sum(1, keepdims=True)
            alpha = prior * like / scale
            return alpha @ move, (alpha, scale)

        def backward(carry, row):
            (message, moves), (alpha, scale, like, last) = carry, row
            beta = message @ move.T + last
            return (beta * like / scale, moves + alpha.T @ message), alpha * beta

        _, (alpha, scale) = jax.lax.scan(forward, jnp.tile(start, (len(symbols), 1)), likelihood)
        last = jnp.zeros(len(alpha)).at[-1].set(1)
        (_, moves), gamma = jax.lax.scan(
            backward, (jnp.zeros_like(alpha[0]), jnp.zeros_like(move)), (alpha, scale, likelihood, last), reverse=True
        )
        emitted = jnp.zeros_like(emit.T).at[symbols.T].add(gamma).T
        return (normalised(gamma[0].sum(0)), normalised(moves * move), normalised(emitted)), jnp.log(scale).sum()

    return jax.lax.scan(iteration, tables, length=ITERATIONS)[1][-1]


def baum_welch_numba(k):
    """Compile for one number of states, so that the inner loops have constant bounds."""

    @njit
    def fit(symbols, start, move, emit):
        rows, log_lik = symbols.shape[1], 0.0
        alpha, inverse, beta, message = np.empty((rows, k)), np.empty(rows), np.empty(k), np.empty(k)
        by_symbol = emit.T.copy()
        for _ in range(ITERATIONS):
            starts, moves, emitted = np.zeros(k), np.zeros((k, k)), np.zeros((SYMBOLS, k))
            into, log_lik = move.T.copy(), 0.0
            for o in symbols:
                for t in range(rows):
                    total = 0.0
                    for j in range(k):
                        prior = 0.0 if t else start[j]
                        if t:
                            for i in range(k):
                                prior += alpha[t - 1, i] * into[j, i]
                        alpha[t, j] = prior * by_symbol[o[t], j]
                        total += alpha[t, j]
                    log_lik += math.log(total)
                    inverse[t] = 1 / total
                    for j in range(k):
                        alpha[t, j] *= inverse[t]
                beta[:] = 1.0
                for t in range(rows - 1, -1, -1):
                    for j in range(k):
                        emitted[o[t], j] += alpha[t, j] * beta[j]
                        message[j] = beta[j] * by_symbol[o[t], j] * inverse[t]
                    if t == 0:
                        starts += alpha[0] * beta
                        break
                    for i in range(k):
                        total, weight = 0.0, alpha[t - 1, i]
                        for j in range(k):
                            total += move[i, j] * message[j]
                        for j in range(k):
                            moves[i, j] += weight * message[j]
                        beta[i] = total
            moves *= move
            start, move = starts / starts.sum(), moves / moves.sum(1).reshape(k, 1)
            by_symbol = emitted / emitted.sum(0)
        return log_lik

    return fit


def run(options):
    symbols = column(read(options.data, "roving.csv"), "triple", "sequence")
    for k in (4, 16):
        for peer, measure, function in (
            ("hmmlearn", time_numpy, baum_welch_hmmlearn),
            ("numba", time_numba, baum_welch_numba(k)),
            ("jax", time_jax, baum_welch_jax),
        ):
            seconds, log_lik, extra = measure(function, (symbols, *start_tables(k)), options.repeat)
            yield record(peer, seconds, symbols.size * ITERATIONS, "ns/(row*iteration)", log_lik, states=k, **extra)
