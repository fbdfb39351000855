"""Prints a JSON line for each way in which a peer computes the Wiener log likelihood with its gradient."""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import pandas as pd

from ..samplers.chains import timed
from ..samplers.with_stan import build_stan

POINT = {"slope": 2.0, "bound": 1.5, "start": 0.45, "delay": 0.2}
Line = dict[str, Any]


def loglik(point: jax.Array, coherence: jax.Array, upper: jax.Array, rt: jax.Array) -> jax.Array:
    """By the same two series as hunch."""
    slope, bound, start, delay = point
    drift, w = jnp.where(upper, -slope, slope) * coherence, jnp.where(upper, 1 - start, start)
    t = rt - delay
    u = t / bound**2
    early = sum((w + 2 * k) * jnp.exp(-2 * k * (w + k) / u) for k in range(-4, 5))
    late = sum(
        jnp.where(upper, (-1) ** (k + 1), 1) * k * jnp.sin(k * np.pi * start) * jnp.exp((1 - k * k) * np.pi**2 * u / 2)
        for k in range(1, 6)
    )
    series = jnp.where(u < 0.5, early / jnp.sqrt(2 * np.pi * u**3), np.pi * late)
    exponent = jnp.where(u < 0.5, w * w / (2 * u), np.pi**2 * u / 2)
    return (jnp.log(series) - exponent - 2 * jnp.log(bound) - drift * bound * w - drift**2 * t / 2).sum()


def forward_mode(point: jax.Array, *columns: jax.Array) -> tuple[jax.Array, jax.Array]:
    gradient, value = jax.jacfwd(lambda x: (loglik(x, *columns),) * 2, has_aux=True)(point)
    return value, gradient


def with_jax(rows: pd.DataFrame) -> Iterator[Line]:
    columns = rows["coherence"].to_numpy(), rows["choice"].to_numpy() == 1, rows["rt"].to_numpy()
    arguments = jax.device_put((np.array(list(POINT.values())), *columns))
    for peer, function in ("JAX, reverse mode", jax.value_and_grad(loglik)), ("JAX, forward mode", forward_mode):
        compiled = jax.jit(function).lower(*arguments).compile()
        runs = [timed(lambda call=compiled: jax.block_until_ready(call(*arguments))) for _ in range(30)]  # type: ignore[misc]
        value, gradient = runs[0][1]
        yield {"peer": peer, "seconds": min(run[0] for run in runs), "checksum": [float(value), *gradient.tolist()]}


def log_prob(program: Path, repeats: int) -> float:
    """The least time that CmdStan takes for so many gradients, with reading its data."""
    (program.parent / "points.json").write_text(json.dumps({"params_r": [list(POINT.values())] * repeats}))
    command = [str(program), "log_prob", "unconstrained_params=points.json", "data", "file=data.json"]
    command += ["output", "file=out.csv", "sig_figs=15"]
    return min(
        timed(lambda: subprocess.run(command, cwd=program.parent, check=True, capture_output=True))[0] for _ in range(3)
    )


def with_stan(rows: pd.DataFrame) -> Iterator[Line]:
    data: dict[str, Any] = {}
    for level, side in enumerate(("lower", "upper")):
        own = rows[rows["choice"] == level]
        data |= {f"N_{side}": len(own)} | {f"{name}_{side}": own[name].tolist() for name in ("rt", "coherence")}
    with tempfile.TemporaryDirectory() as folder:
        program = build_stan(Path(__file__).with_name("wiener.stan"), Path(os.environ["CMDSTAN"]), Path(folder)).path
        for count in 4, 5:
            Path(folder, "data.json").write_text(json.dumps(data | {"five_arguments": count - 4}))
            seconds = (log_prob(program, 21) - log_prob(program, 1)) / 20
            checksum = pd.read_csv(Path(folder, "out.csv"), comment="#").iloc[0].tolist()
            if count == 5:
                # In 2.39 this one's derivative by the start disagrees with the other's, and with JAX's.
                checksum[1 + list(POINT).index("start")] = None
            yield {"peer": f"Stan, {count} arguments", "seconds": seconds, "checksum": checksum}


parser = argparse.ArgumentParser(prog="python -m peers.wiener", description=__doc__)
parser.add_argument("peer", choices=["jax", "cmdstan"], help="cmdstan is found by CMDSTAN")
parser.add_argument("data", type=Path, help="a table with coherence, choice and rt")
options = parser.parse_args()
for line in (with_jax if options.peer == "jax" else with_stan)(pd.read_csv(options.data, float_precision="round_trip")):
    print(json.dumps(line), flush=True)
