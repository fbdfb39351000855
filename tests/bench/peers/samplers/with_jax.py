"""NumPyro and nutpie, which take the faster of reverse and forward differentiation in JAX."""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .chains import Chain, Settings, make_chain, timed
from .learners import (
    Array,
)
from .problems import Problem


def reverse_loglik(problem: Problem) -> Callable[[Array], Array]:
    return lambda z: problem.scores(z).sum()


def forward_loglik(problem: Problem) -> Callable[[Array], Array]:
    """Subjects do not interact, so K tangents give the whole gradient, with no tape."""
    n, k = problem.shape

    def by_subject(z: Array) -> Array:
        return jax.ops.segment_sum(problem.scores(z).sum(0), problem.owner, n)

    def with_slopes(z: Array) -> tuple[Array, Array]:
        values, slopes = jax.vmap(
            lambda tangent: jax.jvp(by_subject, (z,), (tangent * jnp.ones((n, 1)),)), out_axes=(None, 1)
        )(jnp.eye(k))
        return values.sum(), slopes

    loglik = jax.custom_vjp(reverse_loglik(problem))
    loglik.defvjp(with_slopes, lambda slopes, weight: (weight * slopes,))
    return loglik


def gradient_seconds(loglik: Callable[[Array], Array], z: Array) -> float:
    gradient = jax.jit(jax.value_and_grad(loglik))
    return min(timed(lambda: jax.block_until_ready(gradient(z)))[0] for _ in range(30))


def fastest_loglik(problem: Problem) -> Callable[[Array], Array]:
    z = jnp.asarray(problem.check_point())
    return min(reverse_loglik(problem), forward_loglik(problem), key=lambda loglik: gradient_seconds(loglik, z))


def numpyro_model(problem: Problem, loglik: Callable[[Array], Array]) -> Callable[[], None]:
    import numpyro
    from numpyro import distributions

    def model() -> None:
        coef = numpyro.sample("coef", distributions.Normal(0, problem.prior_sd))
        sigma = numpyro.sample("sigma", distributions.HalfNormal(np.ones(problem.shape[1])))
        raw = numpyro.sample(
            "raw", distributions.Normal(problem.centred * (problem.design @ coef), jnp.where(problem.centred, sigma, 1))
        )
        numpyro.factor("responses", loglik(problem.to_z(jnp, coef, sigma, raw)))

    return model


def numpyro_chain(problem: Problem, settings: Settings, seed: int) -> Chain:
    from numpyro import infer

    loglik = fastest_loglik(problem)
    kernel = infer.NUTS(
        numpyro_model(problem, loglik),
        target_accept_prob=settings.accept,
        init_strategy=infer.init_to_uniform(radius=1),
    )

    def step(state: Any, _: None) -> tuple[Any, Any]:
        state = kernel.sample(state, (), {})
        return state, (state.z, state.num_steps, state.diverging)

    def prepare() -> tuple[Any, Any]:
        start = kernel.init(jax.random.PRNGKey(seed), settings.warmup, None, (), {})
        whole = jax.jit(lambda state: jax.lax.scan(step, state, length=settings.warmup + settings.draws)[1])
        return start, whole.lower(start).compile()

    compile_s, (start, whole) = timed(prepare)
    seconds, (draws, steps, diverged) = timed(lambda: jax.device_get(whole(start)))
    kept = slice(settings.warmup, None)
    return make_chain(
        problem,
        draws["coef"][kept],
        np.exp(draws["sigma"][kept]),
        draws["raw"][kept],
        seconds=seconds,
        gradients=int(steps.sum()),
        warmup_gradients=int(steps[: settings.warmup].sum()),
        divergences=int(diverged[kept].sum()),
        compile_s=compile_s,
        checksum=float(loglik(problem.check_point())),
    )


def nutpie_chain(problem: Problem, settings: Settings, seed: int) -> Chain:
    import nutpie
    from numpyro.infer.util import potential_energy
    from nutpie.compiled_pyfunc import from_pyfunc

    loglik, (n, k), c = fastest_loglik(problem), problem.shape, problem.design.shape[1]
    model, size = numpyro_model(problem, loglik), (c + 1 + n) * k

    def log_density(x: Array) -> Array:
        x = x.reshape(-1, k)
        return -potential_energy(model, (), {}, {"coef": x[:c], "sigma": x[c], "raw": x[c + 1 :]})

    compile_s, compiled = timed(lambda: jax.jit(jax.value_and_grad(log_density)).lower(np.zeros(size)).compile())

    def with_gradient(x: Array) -> tuple[float, Array]:
        value, gradient = compiled(x)
        return float(value), np.asarray(gradient)

    target = from_pyfunc(
        size,
        lambda: with_gradient,
        lambda *_: lambda x: {"x": np.array(x)},
        [np.dtype(float)],
        [(size,)],
        ["x"],
        make_initial_point_fn=lambda s: np.random.default_rng(s).uniform(-1, 1, size),
    )
    sample = functools.partial(
        nutpie.sample, target, chains=1, cores=1, seed=seed, target_accept=settings.accept, progress_bar=False
    )
    sample(tune=10, draws=1, maxdepth=2)  # The first call loads libraries.
    seconds, trace = timed(lambda: sample(tune=settings.warmup, draws=settings.draws))
    x = trace.posterior["x"].to_numpy().reshape(settings.draws, -1, k)
    steps = trace.warmup_sample_stats["n_steps"].sum() + trace.sample_stats["n_steps"].sum()
    return make_chain(
        problem,
        x[:, :c],
        np.exp(x[:, c]),
        x[:, c + 1 :],
        seconds=seconds,
        gradients=int(steps),
        warmup_gradients=int(trace.warmup_sample_stats["n_steps"].sum()),
        divergences=int(trace.sample_stats["diverging"].sum()),
        compile_s=compile_s,
        checksum=float(loglik(problem.check_point())),
    )
