"""The workloads' data, the same on every run."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

from .learners import Array, two_step_drives, two_step_learn, two_step_start
from .problems import WORKLOADS, load


def simulate_two_step(subjects: int = 100) -> pd.DataFrame:
    rng = np.random.RandomState(4)
    lowest, highest = np.array(list(WORKLOADS["two_step"].bounds.values()), float).T
    means, sds = [0.2, -0.3, 0.4, -1.1, -1.4, -0.4, 0.3], [0.9, 0.9, 0.8, 0.6, 0.5, 0.9, 0.25]
    theta = (lowest + (highest - lowest) * special.expit(rng.normal(means, sds, (subjects, 7)))).T
    lengths, pays = rng.randint(150, 201, subjects), rng.uniform(0.25, 0.75, (4, subjects))
    state, rows, everyone = two_step_start(subjects), [], np.arange(subjects)

    def toss(p: Array) -> Array:
        return (rng.rand(subjects) < p).astype(int)

    for trial in range(200):
        first = toss(special.expit(two_step_drives(np, theta, state, 0)[0]))
        stage = toss(0.3 + 0.4 * first)
        second = toss(special.expit(two_step_drives(np, theta, state, stage)[1]))
        row = {"first": first, "stage": stage, "second": second, "reward": toss(pays[2 * stage + second, everyone])}
        state = two_step_learn(theta, state, row)
        pays = 0.75 - np.abs(0.5 - np.abs(pays + 0.025 * rng.randn(4, subjects) - 0.25))  # Reflected at both ends.
        rows.append(pd.DataFrame({"subject": everyone + 1, "trial": trial + 1, **row})[trial < lengths])
    return pd.concat(rows).sort_values(["subject", "trial"])


def read_table(name: str, real: Path) -> pd.DataFrame:
    if name == "reversal":
        files = sorted((real / "reversal-learning").glob("Subject*.dat"))
        table = pd.concat(pd.read_csv(file, dtype="Int64").assign(subject=file.stem) for file in files)
        return table.rename(columns={"A": "choice", "R": "outcome"})[["subject", "choice", "outcome"]]
    if name == "tracking":
        table = pd.read_csv(real / "probability-tracking/trials.csv").query("participant <= 24 and block <= 5")
        return table.rename(columns={"participant": "subject"})
    table = pd.read_csv(real / "dictator-attributions/trials.csv")
    return table.rename(columns={"ID": "subject"})[["subject", "decision", "HI", "Persec", "Order"]]


def write_data(name: str, directory: Path) -> None:
    """Writes NAME.csv, and in NAME-point.csv the parameters at which the checksum is taken."""
    table = simulate_two_step() if name == "two_step" else read_table(name, Path(os.environ["HUNCH_REAL_DATA"]))
    table.to_csv(directory / f"{name}.csv", index=False, na_rep="NA")
    bounds = WORKLOADS[name].bounds
    lowest, highest = np.array(list(bounds.values()), float).T
    point = lowest + (highest - lowest) * special.expit(load(WORKLOADS[name], directory).check_point())
    subjects = pd.Index(table.subject.unique(), name="subject")
    pd.DataFrame(point, subjects, list(bounds)).to_csv(directory / f"{name}-point.csv")
