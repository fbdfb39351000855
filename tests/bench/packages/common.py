"""What the scripts for other packages share. Each takes the folder of the workloads' data, and prints JSON lines."""

import json
import math
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

# Thread pools size themselves on import, so this comes first.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "JAX_PLATFORMS": "cpu", "JAX_ENABLE_X64": "1"}
os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import jax  # noqa: E402
import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402


def columns(file: str, names: list[str], *shape: int) -> list[Any]:
    table = pd.read_csv(Path(sys.argv[1]) / file)
    return [table[name].to_numpy().reshape(shape) for name in names]


def report(peer: str, function: Callable[..., Any], *arguments: Any, **more: int) -> None:
    """Compiles the function, and prints the least CPU time of five calls with its result as the checksum."""
    arguments = jax.device_put(arguments)
    compiled = jax.jit(function).lower(*arguments).compile()
    least = math.inf
    for _ in range(5):
        start = time.process_time()
        result = jax.block_until_ready(compiled(*arguments))
        least = min(least, time.process_time() - start)
    print(json.dumps({"peer": peer, "seconds": least, "checksum": np.atleast_1d(result).tolist(), **more}))
