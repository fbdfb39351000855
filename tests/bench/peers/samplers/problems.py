"""The workloads, and each with its data."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import numpy as np
import pandas as pd

from .learners import (
    Array,
    Columns,
    dictator_step,
    reversal_step,
    tracking_step,
    two_step_start,
    two_step_step,
)


@dataclass(frozen=True)
class Workload:
    name: str
    bounds: dict[str, tuple[float, float]]
    start: Callable[[int], Any]
    step: Callable[[Array, Any, Columns], tuple[Any, Array]]
    inputs: Callable[[pd.DataFrame], dict[str, pd.Series]]  # "present" marks the rows that are scored.
    centred: tuple[str, ...] = ()  # Those that the data pins down. The others are non-centred.
    covariates: tuple[str, ...] = ()


def reversal_inputs(table: pd.DataFrame) -> dict[str, pd.Series]:
    return {
        "present": table.choice.notna(),
        "left": table.choice == 1,
        "right": table.choice == 2,
        "outcome": table.outcome.fillna(0),
    }


def tracking_inputs(table: pd.DataFrame) -> dict[str, pd.Series]:
    return {"present": table.estimate.notna(), "outcome": table.outcome, "estimate": table.estimate}


def dictator_inputs(table: pd.DataFrame) -> dict[str, pd.Series]:
    return {"present": table.HI.notna(), "decision": table.decision == "UNFAIR", "HI": table.HI}


def two_step_inputs(table: pd.DataFrame) -> dict[str, pd.Series]:
    return {"present": table["first"].notna(), **{name: table[name] for name in ("first", "stage", "second", "reward")}}


WORKLOADS = {
    workload.name: workload
    for workload in (
        Workload(
            "reversal",
            {"alpha": (0, 1), "beta": (0, 20)},
            lambda n: (np.zeros(n), np.zeros(n)),
            reversal_step,
            reversal_inputs,
            centred=("beta",),
        ),
        Workload(
            "tracking",
            {"hazard": (0.0001, 0.9), "noise": (0.01, 1)},
            lambda n: np.full((16, n), 1 / 16),
            tracking_step,
            tracking_inputs,
            centred=("hazard", "noise"),
        ),
        Workload(
            "dictator",
            {"rate": (0, 1), "bias": (-80, 80), "noise": (5, 60)},
            lambda n: np.full(n, 0.5),
            dictator_step,
            dictator_inputs,
            centred=("bias", "noise"),
            covariates=("Persec", "Order"),
        ),
        Workload(
            "two_step",
            {
                "alpha1": (0, 1),
                "alpha2": (0, 1),
                "lambda": (0, 1),
                "beta1": (0, 20),
                "beta2": (0, 20),
                "weight": (0, 1),
                "stick": (-1, 1),
            },
            two_step_start,
            two_step_step,
            two_step_inputs,
            centred=("alpha2", "beta1", "beta2", "stick"),
        ),
    )
}


@dataclass(frozen=True)
class Problem:
    """A workload with its data. N subjects have K parameters, S sequences of up to T rows, and C - 1 covariates."""

    workload: Workload
    rows: Columns  # [T, S], with 0 after a sequence's end
    owner: Array  # [S], the subject of each sequence
    design: Array  # [N, C]
    centred: Array  # [K]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.design), len(self.workload.bounds)

    @property
    def prior_sd(self) -> Array:
        return np.array([1.5] + [1.0] * len(self.workload.covariates))[:, None] * np.ones(self.shape[1])

    @property
    def group_names(self) -> list[str]:
        return [f"{name}.{part}" for part in ("mean", *self.workload.covariates, "sd") for name in self.workload.bounds]

    def check_point(self) -> Array:
        return np.sin(np.outer(1 + np.arange(self.shape[0]), 1 + np.arange(self.shape[1])))

    def scores(self, z: Array) -> Array:
        """Each row's log likelihood, [T, S], at z [N, K]."""
        lowest, highest = np.array(list(self.workload.bounds.values()), float).T
        theta = list((lowest + (highest - lowest) * jax.nn.sigmoid(z))[self.owner].T)
        step = functools.partial(self.workload.step, theta)
        return jax.lax.scan(step, self.workload.start(len(self.owner)), self.rows)[1] * self.rows["present"]

    def to_z(self, xp: Any, coef: Array, sigma: Array, raw: Array) -> Array:
        return xp.where(self.centred, raw, self.design @ coef + sigma[..., None, :] * raw)


def coded(values: pd.Series) -> Array:
    if values.nunique() == 2:
        return (values == values.max()).to_numpy() - 0.5
    return ((values - values.mean()) / values.std(ddof=1)).to_numpy()


def load(workload: Workload, directory: Path) -> Problem:
    table = pd.read_csv(directory / f"{workload.name}.csv", float_precision="round_trip")
    sequences = table.groupby([key for key in ("subject", "block") if key in table], sort=False)
    row, sequence = sequences.cumcount().to_numpy(), sequences.ngroup().to_numpy()
    rows = {}
    for name, values in workload.inputs(table).items():
        rows[name] = np.zeros((row.max() + 1, sequence.max() + 1))
        rows[name][row, sequence] = values.to_numpy(float)
    subjects = table.drop_duplicates("subject")
    design = np.column_stack([np.ones(len(subjects)), *(coded(subjects[name]) for name in workload.covariates)])
    return Problem(
        workload,
        rows,
        pd.factorize(table.subject)[0][row == 0],
        design,
        np.array([name in workload.centred for name in workload.bounds]),
    )
