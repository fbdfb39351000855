"""Timing, and reading the inputs."""

import math
import time

import jax
import jax.scipy.special
import numba
import numpy as np
import pandas as pd

njit = numba.njit(error_model="numpy", fastmath={"reassoc", "contract"})


def timed(call, repeat=1):
    """Return the least CPU time over `repeat` calls, and the last result."""
    best = math.inf
    for _ in range(repeat):
        start = time.process_time()
        result = call()
        best = min(best, time.process_time() - start)
    return best, result


def time_numpy(function, args, repeat):
    return *timed(lambda: function(*args), repeat), {}


def time_numba(function, args, repeat):
    compile_s, _ = timed(lambda: function.compile(tuple(map(numba.typeof, args))))
    return *timed(lambda: function(*args), repeat), {"compile_s": round(compile_s, 2)}


def time_jax(function, args, repeat):
    args = jax.device_put(args)
    compile_s, compiled = timed(lambda: jax.jit(function).lower(*args).compile())
    seconds, result = timed(lambda: jax.block_until_ready(compiled(*args)), repeat)
    return seconds, jax.device_get(result), {"compile_s": round(compile_s, 2)}


def record(peer, seconds, units, unit, checksum, **extra):
    scale = {"ns": 1e9, "us": 1e6, "ms": 1e3}[unit[:2]]
    return {
        "peer": peer,
        "time": float(f"{seconds * scale / units:.4g}"),
        "unit": unit,
        "seconds": float(f"{seconds:.4g}"),
        "checksum": np.asarray(checksum).tolist(),
        **extra,
    }


def normalised(x):
    return x / x.sum(-1, keepdims=True)


def column(table, name, *keys):
    """One column as an array with a leading axis per key; rows are stored in key order."""
    return np.array(table[name]).reshape(*(table[key].nunique() for key in keys), -1)


def read(directory, name):
    return pd.read_csv(directory / name, float_precision="round_trip")
