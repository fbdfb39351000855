"""Baum-Welch, refitted on every prefix."""

import logging
import math

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from .common import column, njit, read, record, time_numba, time_numpy

logging.getLogger("hmmlearn").setLevel(logging.ERROR)

STAY, TOLERANCE, MAX_ITERATIONS = 0.99, 1e-6, 1000
REFIT_START = np.array([[0.26, 0.24, 0.24, 0.26], [0.24, 0.26, 0.26, 0.24]])


def hmmlearn_fit(symbols, lengths, tables, learn, iterations, tolerance):
    """Return the log likelihood of the last E step and the number of E steps."""
    model = CategoricalHMM(
        len(tables[0]),
        n_features=tables[2].shape[1],
        params=learn,
        init_params="",
        n_iter=iterations,
        tol=tolerance,
        implementation="scaling",
    )
    model.startprob_, model.transmat_, model.emissionprob_ = (table.copy() for table in tables)
    model.fit(symbols.reshape(-1, 1), lengths)
    return model.monitor_.history[-1], model.monitor_.iter


def refit_hmmlearn(pairs):
    tables = np.full(2, 0.5), np.array([[STAY, 1 - STAY], [1 - STAY, STAY]]), REFIT_START
    total, work = 0.0, 0
    for n in range(1, len(pairs) + 1):
        log_lik, iterations = hmmlearn_fit(pairs[:n], None, tables, "e", MAX_ITERATIONS, TOLERANCE)
        total, work = total + log_lik, work + n * iterations
    return total, work


@njit
def refit_numba(pairs):
    alpha, inverse = np.empty((len(pairs), 2)), np.empty(len(pairs))
    total, work, move = 0.0, 0, 1 - STAY
    for n in range(1, len(pairs) + 1):
        emit, previous, log_lik = REFIT_START.copy(), -np.inf, 0.0
        for _ in range(MAX_ITERATIONS):
            a0, a1, log_lik = 0.5, 0.5, 0.0
            for t in range(n):
                a0, a1 = (STAY * a0 + move * a1) * emit[0, pairs[t]], (move * a0 + STAY * a1) * emit[1, pairs[t]]
                log_lik += math.log(a0 + a1)
                inverse[t] = 1 / (a0 + a1)
                a0, a1 = a0 * inverse[t], a1 * inverse[t]
                alpha[t, 0], alpha[t, 1] = a0, a1
            counts, b0, b1 = np.zeros((2, 4)), 1.0, 1.0
            for t in range(n - 1, -1, -1):
                o = pairs[t]
                counts[0, o] += alpha[t, 0] * b0
                counts[1, o] += alpha[t, 1] * b1
                b0, b1 = b0 * (emit[0, o] * inverse[t]), b1 * (emit[1, o] * inverse[t])
                b0, b1 = STAY * b0 + move * b1, move * b0 + STAY * b1
            emit = counts / counts.sum(1).reshape(2, 1)
            work += n
            if log_lik - previous < TOLERANCE:
                break
            previous = log_lik
        total += log_lik
    return total, work


def run(options):
    pairs = column(read(options.data, "roving.csv"), "pair", "sequence")[0]
    for peer, measure, function in (("hmmlearn", time_numpy, refit_hmmlearn), ("numba", time_numba, refit_numba)):
        seconds, (total, work), extra = measure(function, (pairs,), options.repeat)
        yield record(peer, seconds, work, "ns/(row*iteration)", total, row_iterations=work, **extra)
