"""Writes the workloads' data, or prints a JSON line for each peer on one workload.

A time is the least CPU time of several runs on one core, without compiling or reading files.
"""

import argparse
import json
from pathlib import Path

from . import baum_welch, glm_hmm, hgf, hierarchy, inputs, refit, surprise

WORKLOADS = {
    "surprise": surprise.run,
    "refit": refit.run,
    "baum_welch": baum_welch.run,
    "hierarchy": hierarchy.run,
    "hierarchy_fit": hierarchy.run_fit,
    "hgf": hgf.run,
    "glm_hmm": glm_hmm.run,
}

parser = argparse.ArgumentParser(prog="python -m peers.kernels", description=__doc__)
parser.add_argument("work", choices=["data", *WORKLOADS])
parser.add_argument("data", type=Path, help="the folder of the data")
parser.add_argument("--repeat", type=int, default=3, help="timed runs; the shortest workloads take ten times as many")
options = parser.parse_args()
if options.work == "data":
    inputs.write_data(options.data)
else:
    for line in WORKLOADS[options.work](options):
        print(json.dumps(line), flush=True)
