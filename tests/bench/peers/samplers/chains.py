"""A chain of draws, and its effective sample size."""

import math
import resource
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special, stats

from .learners import Array
from .problems import Problem


@dataclass(frozen=True)
class Settings:
    warmup: int = 1000
    draws: int = 1000
    accept: float = 0.8


@dataclass(frozen=True)
class Chain:
    group: Array  # [draws, (C + 1) K], in the order of Problem.group_names
    z: Array  # [draws, N, K]
    seconds: float
    gradients: int
    warmup_gradients: int
    divergences: int
    compile_s: float
    checksum: float  # The log likelihood at Problem.check_point.


def make_chain(problem: Problem, coef: Array, sigma: Array, raw: Array, **measures: Any) -> Chain:
    return Chain(np.hstack([coef.reshape(len(coef), -1), sigma]), problem.to_z(np, coef, sigma, raw), **measures)


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """The CPU time of a call, with that of the programs that it ran, and its result."""

    def now() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = now()
    result = call()
    return now() - start, result


def split_and_ranked(draws: Array) -> Array:
    half = draws.shape[1] // 2
    halves = np.vstack([draws[:, :half], draws[:, -half:]])
    return special.ndtri((stats.rankdata(halves).reshape(halves.shape) - 3 / 8) / (halves.size + 1 / 4))


def bulk_ess(draws: Array) -> float:
    """Of [chains, draws], as in Vehtari et al. (2021)."""
    x = split_and_ranked(draws)
    n = x.shape[1]
    power = np.abs(np.fft.rfft(x - x.mean(1, keepdims=True), 2 * n)) ** 2
    covariance = np.fft.irfft(power)[:, :n].mean(0) / n
    rho = 1 - (covariance[0] * n / (n - 1) - covariance) / (covariance[0] + x.mean(1).var(ddof=1))
    rho[0] = 1
    pairs = rho[: (n - 1) // 2 * 2].reshape(-1, 2).sum(1)
    kept = int(np.argmax(pairs <= 0)) if (pairs <= 0).any() else len(pairs) - 1
    tau = -1 + 2 * np.minimum.accumulate(pairs[:kept]).sum() + max(rho[2 * kept], 0)
    return float(x.size / max(tau, 1 / math.log10(x.size)))


def rhat(draws: Array) -> float:
    def plain(x: Array) -> float:
        return math.sqrt(1 - 1 / x.shape[1] + x.mean(1).var(ddof=1) / x.var(1, ddof=1).mean())

    return max(plain(split_and_ranked(draws)), plain(split_and_ranked(np.abs(draws - np.median(draws)))))


def record(problem: Problem, peer: str, chains: list[Chain]) -> dict[str, Any]:
    group = np.stack([chain.group for chain in chains]).transpose(2, 0, 1)
    ess = [bulk_ess(draws) for draws in group]
    seconds, gradients = sum(chain.seconds for chain in chains), sum(chain.gradients for chain in chains)
    numbers = {
        "ess_per_s": min(ess) / seconds,
        "min_ess": min(ess),
        "seconds": seconds,
        "us_per_gradient": 1e6 * seconds / gradients,
        "gradients_per_ess": gradients / min(ess),
        "warmup_share": sum(chain.warmup_gradients for chain in chains) / gradients,
        "max_rhat": max(map(rhat, group)),
        "compile_s": chains[0].compile_s,
    }
    return {
        "workload": problem.workload.name,
        "peer": peer,
        **{key: float(f"{x:.4g}") for key, x in numbers.items()},
        "posterior": {
            name: [draws.mean(), draws.std()] for name, draws in zip(problem.group_names, group, strict=True)
        },
        "slowest": problem.group_names[int(np.argmin(ess))],
        "divergences": sum(chain.divergences for chain in chains),
        "checksum": chains[0].checksum,
    }
