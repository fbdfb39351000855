"""A hierarchical HMM that learns after each episode."""

from functools import partial

import jax
import jax.numpy as jnp
import jax.scipy.special
import numpy as np
from scipy import optimize, special

from .common import column, normalised, read, record, time_jax, time_numpy, timed

GRID, SITUATIONS, PERSONS = np.linspace(0, 1, 11), np.linspace(-1, 1, 5), np.array([-1.0, 0.0, 1.0])
THETA = np.array([0.1, -0.2, 0.3, -0.4, 0.5])
STARTS = np.sin(np.arange(1, 9)[:, None] * np.arange(1, 6))
BOUNDS = [(-2, 2)] * 5


def episode_weights(money, shocks, choice):
    """P(choice | k) as [..., episode, row, k]. A row of ones pads the last episode and changes nothing."""
    utility = (1 - GRID) * money[..., None] - GRID * shocks[..., None]
    weights = special.expit(100 * utility * (2 * choice[..., None] - 1))
    weights = np.concatenate([weights, np.ones_like(weights[..., :1, :])], -2)
    return weights.reshape(*money.shape[:-1], -1, 3, 11)


def hierarchy_setup(xp, theta):
    sd, shift, strength = 0.15 * xp.exp(theta[0]), 0.2 + 0.1 * theta[1], 4 * xp.exp(theta[2])
    centre, lapse = 0.5 + 0.1 * theta[3], 1 / (1 + xp.exp(2 - theta[4]))
    kernel = normalised(xp.exp(-0.5 * ((GRID - GRID[:, None, None] - shift * SITUATIONS[:, None]) / sd) ** 2))
    intent = normalised(xp.exp(-0.5 * ((GRID - centre - 0.3 * PERSONS[:, None]) / 0.2) ** 2))
    return kernel, (strength * xp.ones(3) / 3, strength * intent, strength * xp.ones((3, 5)) / 5), lapse


def episode_joint(counts, likelihood):
    """Return the updated counts and the belief over intent. `likelihood` is [..., intent, situation]."""
    person, intent, situation = map(normalised, counts)
    joint = person[..., None, None] * intent[..., None] * situation[..., None, :] * likelihood[..., None, :, :]
    joint = joint / joint.sum((-3, -2, -1), keepdims=True)
    intent = joint.sum(-1)
    return (counts[0] + intent.sum(-1), counts[1] + intent, counts[2] + joint.sum(-2)), intent.sum(-2)


def episode_factored(counts, likelihood):
    """The same as episode_joint, without forming the three-way table."""
    weight = (counts[0] / (counts[1].sum(-1) * counts[2].sum(-1)))[..., None]
    intent = weight * counts[1] * (counts[2] @ likelihood.swapaxes(-1, -2))
    situation = weight * counts[2] * (counts[1] @ likelihood)
    total = intent.sum((-2, -1), keepdims=True)
    intent, situation = intent / total, situation / total
    return (counts[0] + intent.sum(-1), counts[1] + intent, counts[2] + situation), intent.sum(-2)


def hierarchy_beliefs(theta, weights):
    """P(rating) as [episode, ..., bin], for any leading axes of `weights`."""
    kernel, counts, lapse = hierarchy_setup(np, theta)
    likelihood = (weights.reshape(-1, 11) @ kernel.reshape(55, 11).T).reshape(*weights.shape[:-1], 11, 5).prod(-3)
    beliefs = []
    for episode in np.moveaxis(likelihood, -3, 0):
        counts, belief = episode_factored(counts, episode)
        beliefs.append(belief)
    return (1 - lapse) * np.array(beliefs) + lapse / 11


def hierarchy_numpy(theta, weights, ratings):
    rated = np.moveaxis(ratings, -1, 0)[..., None]
    return np.log(np.take_along_axis(hierarchy_beliefs(theta, weights), rated, -1)).sum()


def hierarchy_differences(theta, weights, ratings, step=1e-7):
    value = hierarchy_numpy(theta, weights, ratings)
    moved = np.array([hierarchy_numpy(theta + step * axis, weights, ratings) for axis in np.eye(5)])
    return value, (moved - value) / step


def hierarchy_jax(episode):
    def log_lik(theta, weights, ratings):
        kernel, counts, lapse = hierarchy_setup(jnp, theta)
        likelihood = jnp.einsum("isk,nerk->rneis", kernel, weights)
        likelihood = likelihood[0] * likelihood[1] * likelihood[2]
        beliefs = jax.vmap(lambda rows: jax.lax.scan(episode, counts, rows)[1])(likelihood)
        return jnp.log((1 - lapse) * jnp.take_along_axis(beliefs, ratings[..., None], -1) + lapse / 11).sum()

    return jax.value_and_grad(log_lik)


def fit_hierarchy(value_and_grad, weights, ratings):
    """Return the best log likelihoods summed over participants, and the number of evaluations."""

    def objective(theta, *data):
        value, gradient = value_and_grad(theta, *data)
        return -float(value), -np.asarray(gradient)

    total, evaluations = 0.0, 0
    for data in zip(weights, ratings, strict=True):
        fits = [optimize.minimize(objective, start, data, "L-BFGS-B", True, bounds=BOUNDS) for start in STARTS]
        total -= min(fit.fun for fit in fits)
        evaluations += sum(fit.nfev for fit in fits)
    return total, evaluations


def read_hierarchy(directory):
    table = read(directory, "hierarchy.csv")
    weights = episode_weights(
        *(column(table, name, "participant", "sequence") for name in ("money", "shocks", "choice"))
    )
    return weights, column(table.dropna(), "rating", "participant", "sequence").astype(int)


def run(options):
    weights, ratings = read_hierarchy(options.data)
    people, unit = len(weights), "us/participant"
    seconds, (value, gradient), _ = time_numpy(hierarchy_differences, (THETA, weights, ratings), options.repeat)
    yield record("numpy-differences", seconds, people, unit, [value, *gradient])
    for peer, episode in (("jax-joint", episode_joint), ("jax-factored", episode_factored)):

        def batched(*args, episode=episode):  # vmap over 29 participants at a time beats vmap over all 145
            return jax.lax.map(lambda one: hierarchy_jax(episode)(*one), args, batch_size=29)

        args = np.tile(THETA, (people, 1)), weights, ratings
        seconds, (values, gradients), extra = time_jax(batched, args, 10 * options.repeat)
        yield record(peer, seconds, people, unit, [values.sum(), *gradients.sum(0)], **extra)


def run_fit(options):
    weights, ratings = read_hierarchy(options.data)
    for peer, function in (
        ("numpy-differences", hierarchy_differences),
        ("jax-joint", jax.jit(hierarchy_jax(episode_joint))),
        ("jax-factored", jax.jit(hierarchy_jax(episode_factored))),
    ):
        function(THETA, weights[0], ratings[0])  # compile before timing
        seconds, (total, evaluations) = timed(partial(fit_hierarchy, function, weights, ratings), options.repeat)
        yield record(
            peer, seconds, len(weights), "ms/participant", total, participants=len(weights), evaluations=evaluations
        )
