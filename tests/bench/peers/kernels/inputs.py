"""Simulates the workloads' data, the same on every run."""

import numpy as np
import pandas as pd
from scipy import special

from .glm_hmm import GLM_MOVES, GLM_WEIGHTS
from .hgf import HGF_THETA, hgf_step
from .hierarchy import episode_weights, hierarchy_beliefs
from .refit import STAY


def roving(rng, sequences, rows):
    """Binary sequences that repeat with probability 0.75 in one regime and 0.25 in the other."""
    regime = (rng.randint(2, size=(sequences, 1)) + np.cumsum(rng.rand(sequences, rows) > STAY, 1)) % 2
    return np.cumsum(rng.rand(sequences, rows) > np.where(regime, 0.25, 0.75), 1) % 2


def write(path, keys, **columns):
    shape = next(iter(columns.values())).shape
    columns = dict(zip(keys, np.indices(shape), strict=True)) | columns
    pd.DataFrame({name: values.ravel() for name, values in columns.items()}).to_csv(
        path, index=False, float_format="%g"
    )


def write_data(directory):
    directory.mkdir(parents=True, exist_ok=True)
    rng = np.random.RandomState(1)  # the legacy generator's stream is the same in every NumPy release

    x = roving(rng, 200, 802)
    pair = 2 * x[:, 1:-1] + x[:, 2:]
    write(
        directory / "roving.csv",
        ("sequence", "row"),
        prev=x[:, 1:-1],
        symbol=x[:, 2:],
        pair=pair,
        triple=4 * x[:, :-2] + pair,
    )

    shape = 145, 2, 50
    money, shocks = rng.randint(1, 21, size=(2, *shape)) / 20
    k = np.array([0.3, 0.7])[:, None] + 0.15 * rng.randn(*shape)
    choice = (rng.rand(*shape) < special.expit(100 * ((1 - k) * money - k * shocks))).astype(int)
    rating = np.full(shape, np.nan)
    for n, weights in enumerate(episode_weights(money, shocks, choice)):
        cumulative = hierarchy_beliefs(0.5 * rng.randn(5), weights).cumsum(-1)[..., :-1]
        rating[n][:, [*range(2, 50, 3), 49]] = (cumulative < rng.rand(17, 2, 1)).sum(-1).T
    write(
        directory / "hierarchy.csv",
        ("participant", "sequence", "row"),
        money=money,
        shocks=shocks,
        choice=choice,
        rating=rating,
    )

    x = roving(rng, 1000, 321)
    stimuli, responses = (x[:, 1:] == x[:, :-1]).astype(int), np.empty((1000, 320), int)
    omega, log_beta = HGF_THETA[:, None] + 0.5 * rng.randn(2, 1000)
    state = 0.0, 1.0
    for t in range(320):
        state, predicted = hgf_step(np, state, stimuli[:, t], omega)
        responses[:, t] = rng.rand(1000) < special.expit(np.exp(log_beta) * (2 * predicted - 1))
    write(directory / "hgf.csv", ("participant", "row"), stimulus=stimuli, response=responses)

    regressors, strategies = rng.randn(20_000, 6), [0]
    while len(strategies) < len(regressors):
        strategies.append(rng.choice(3, p=special.softmax(GLM_MOVES[strategies[-1]])))
    choice = (rng.rand(len(regressors)) < special.expit((GLM_WEIGHTS[strategies] * regressors).sum(1))).astype(int)
    write(directory / "glm_hmm.csv", ("row",), **{f"x.{i}": x for i, x in enumerate(regressors.T)}, choice=choice)
