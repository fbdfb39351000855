"""The keyword arguments. Each is the command line's option of that name, with _ for -."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Literal, TypedDict

import pandas as pd

from ._tables import Tabled

File = str | PathLike[str]
Table = pd.DataFrame | File
Tables = Table | Iterable[Table] | Mapping[str, pd.DataFrame]
"""A frame or a file, several of them, or frames by name, which are read as files of those names would be."""
Names = str | Iterable[str]
Params = Table | Tabled | Mapping[str, float] | pd.Series
"""A table with a row for each subject, or one value for each parameter."""


class DataOptions(TypedDict, total=False):
    subject: Names
    subject_per_file: bool
    column: Mapping[str, str]
    recode: Mapping[str, Mapping[object, object]]
    where: Mapping[str, object] | Names
    missing: str | float | Iterable[str | float]
    header: Names
    sheet: str
    encoding: str
    subject_table: Table
    order: Names


class LikelihoodOptions(DataOptions, total=False):
    set: Mapping[str, float]
    quiet: bool


class OutputOptions(TypedDict, total=False):
    output: File
    report: File | Literal[True]
    figures: File


class TraceOptions(TypedDict, total=False):
    show: Names
    plot: Names


class CommonOptions(LikelihoodOptions, OutputOptions, total=False):
    seed: int
    threads: int


class RunOptions(CommonOptions, TraceOptions, total=False):
    summary: bool
    params: Params
    grid: Mapping[str, Iterable[float] | str]
    keep: Names
    shard: str


class DrawingOptions(CommonOptions, total=False):
    rows: int
    replay: Names
    params: Params


class SimulateOptions(DrawingOptions, TraceOptions, total=False):
    subjects: int


class FittingOptions(CommonOptions, total=False):
    starts: int
    holdout: str
    pool: bool
    jacobian: bool
    resume: bool


class FitOptions(FittingOptions, total=False):
    keep: Names
    shard: str


class SamplingOptions(TypedDict, total=False):
    effect: Names
    common: Names
    prior: Mapping[str, str] | Names
    chains: int
    warmup: int
    draws: int
    acceptance: float


class GroupOptions(SamplingOptions, total=False):
    within: str
    separate: bool


class SampleOptions(CommonOptions, GroupOptions, total=False):
    prior_only: bool
    each: File
    save: File
    posterior: Table | Tabled
    keep: Names
    resume: bool


class RankingOptions(TypedDict, total=False):
    evidence: Literal["bic", "aic", "laplace", "heldout", "loo"]
    family: Mapping[str, Names]
    by: str
    against: str


class CompareOptions(FittingOptions, RankingOptions, GroupOptions, total=False):
    pass


class CompareFitsOptions(RankingOptions, OutputOptions, total=False):
    quiet: bool


class RecoverOptions(DrawingOptions, SamplingOptions, total=False):
    subjects: int | Iterable[int]
    studies: int
    posterior: Table | Tabled
    starts: int
    pool: bool
    jacobian: bool
    evidence: Literal["bic", "aic", "laplace"]
    keep: Names
    resume: bool
    shard: str


class PredictOptions(CommonOptions, total=False):
    params: Params
    posterior: Tables | Tabled
    replicates: int
    by: Names
    along: str
    bins: Mapping[str, int]
    replay: Names


class ExportOptions(LikelihoodOptions, total=False):
    params: Params
    readout: Names
    onset: str
    duration: str | float
    run: str
    as_: Literal["bids", "fsl", "spm"]
    raw: bool
    unmodulated: str
    task: str
    report: File
    figures: File
    seed: int
    threads: int


class RegressOptions(CommonOptions, total=False):
    readout: Names
    nuisance: Names
    exclude: Names
    keep: Names
    group: bool
    family: Mapping[str, Names]
    params: Params
    grid: Mapping[str, Iterable[float] | str]
