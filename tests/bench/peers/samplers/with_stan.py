"""CmdStan."""

import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from .chains import Chain, Settings, make_chain, timed
from .learners import Array
from .problems import Problem

STAN_OPTIONS = ("STANCFLAGS=--O1", "STAN_NO_RANGE_CHECKS=true")


@dataclass(frozen=True)
class StanProgram:
    path: Path
    compile_s: float


def build_stan(source: Path, cmdstan: Path, directory: Path) -> StanProgram:
    program = Path(shutil.copy(source, directory)).resolve().with_suffix("")
    command = ["make", "-s", "-C", str(cmdstan), *STAN_OPTIONS, str(program)]
    return StanProgram(program, timed(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))[0])


def call_stan(program: StanProgram, problem: Problem, *arguments: str) -> tuple[float, pd.DataFrame]:
    (n, k), (length, count) = problem.shape, problem.rows["present"].shape
    lowest, highest = np.array(list(problem.workload.bounds.values()), float).T[:, None] * np.ones((n, 1))
    data = {
        "N": n,
        "K": k,
        "T": length,
        "S": count,
        "C": problem.design.shape[1],
        "design": problem.design,
        "lowest": lowest,
        "range": highest - lowest,
        "prior_sd": problem.prior_sd,
        "centred": 1 * problem.centred,
        **({"owner": np.eye(n)[problem.owner]} if count > n else {}),
        **problem.rows,
    }
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "data.json").write_text(json.dumps(data, default=np.ndarray.tolist))
        command = [str(program.path), *arguments, "data", "file=data.json", "output", "file=out.csv", "sig_figs=12"]
        seconds, _ = timed(lambda: subprocess.run(command, cwd=directory, check=True, capture_output=True))
        return seconds, pd.read_csv(Path(directory, "out.csv"), comment="#")


def stan_loglik(program: StanProgram, problem: Problem, z: Array) -> float:
    """With means of 0 and deviations of 1, raw is z whether it is centred or not, and the priors are easily undone."""
    point = {"coef": 0 * problem.prior_sd, "sigma": np.ones(z.shape[1]), "raw": z}
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(point, file, default=np.ndarray.tolist)
        file.flush()
        _, table = call_stan(program, problem, "log_prob", f"constrained_params={file.name}", "jacobian=0")
    return float(table["lp__"][0] + 0.5 * (z.shape[1] + (z**2).sum()))


def stan_chain(program: StanProgram, problem: Problem, settings: Settings, seed: int) -> Chain:
    seconds, table = call_stan(
        program,
        problem,
        "sample",
        f"num_warmup={settings.warmup}",
        f"num_samples={settings.draws}",
        "save_warmup=1",
        "adapt",
        f"delta={settings.accept}",
        "random",
        f"seed={seed}",
        "init=1",
    )
    kept = table[settings.warmup :]

    def matrix(name: str) -> Array:  # Stan writes a column at a time.
        return kept.filter(regex=rf"^{name}\.").to_numpy().reshape(len(kept), problem.shape[1], -1).swapaxes(1, 2)

    return make_chain(
        problem,
        matrix("coef"),
        matrix("sigma")[:, 0],
        matrix("raw"),
        seconds=seconds,
        gradients=int(table["n_leapfrog__"].sum()) + len(table),
        warmup_gradients=int(table["n_leapfrog__"][: settings.warmup].sum()) + settings.warmup,
        divergences=int(kept["divergent__"].sum()),
        compile_s=program.compile_s,
        checksum=stan_loglik(program, problem, problem.check_point()),
    )
