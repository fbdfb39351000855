"""Writes a workload's data, or prints a JSON line on how fast one peer samples it.

A time is the CPU time of all the chains on one core, with their warm-up, and without compiling or reading files.
"""

import argparse
import json
import os
import tempfile
from functools import partial
from pathlib import Path

from .chains import Settings, record
from .inputs import write_data
from .problems import WORKLOADS, load
from .with_jax import numpyro_chain, nutpie_chain
from .with_stan import build_stan, stan_chain

parser = argparse.ArgumentParser(prog="python -m peers.samplers", description=__doc__)
parser.add_argument("work", choices=["data", "cmdstan", "numpyro", "nutpie"], help="cmdstan is found by CMDSTAN")
parser.add_argument("workload", choices=WORKLOADS)
parser.add_argument("data", type=Path, help="the folder of the data")
for name, default in {"chains": 4, "warmup": 1000, "draws": 1000, "seed": 1}.items():
    parser.add_argument(f"--{name}", type=int, default=default, help=f"default {default}")
options = parser.parse_args()
if options.work == "data":
    write_data(options.workload, options.data)
else:
    problem, settings = load(WORKLOADS[options.workload], options.data), Settings(options.warmup, options.draws)
    with tempfile.TemporaryDirectory() as folder:
        sampler = nutpie_chain if options.work == "nutpie" else numpyro_chain
        if options.work == "cmdstan":
            source = Path(__file__).with_name(f"{options.workload}.stan")
            sampler = partial(stan_chain, build_stan(source, Path(os.environ["CMDSTAN"]), Path(folder)))
        chains = [sampler(problem, settings, options.seed + chain) for chain in range(options.chains)]
    print(json.dumps(record(problem, options.work, chains)))
