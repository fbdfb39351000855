"""Frames to hunch's CSV and back, with every number exact and every name still text."""

import csv
import re
from collections.abc import Callable, Container
from pathlib import Path
from typing import Any

import pandas as pd

from ._errors import UsageError

_NAME_COLUMNS = {"subject", "subj", "subjid", "subject_id", "participant", "participant_id", "signal"}
_REAL_COLUMNS = re.compile(
    r"loglik.*|log_.*|aic|bic|frequency|xp|pxp|p|chi2|slope|elpd_.*|p_loo|.*\.(se|true|q[0-9.]+)|ess_bulk|observed|predicted|q2\.5|q97\.5"
    r"|true|bias|rmse|coverage|power|p_uniform",
    re.DOTALL,
)
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
_NUMBER = re.compile(r"-?((0|[1-9][0-9]{0,14})(\.[0-9]+)?|[1-9][0-9]*\.[0-9]+|inf)([eE][-+]?[0-9]+)?")
_FORMULA_GUARD = re.compile(r"^'(?=['\s]*[=@+-])")
# From version 3.1, pandas reads numbers exactly without being asked, and warns if it is.
_PANDAS_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT: dict[str, Any] = {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    """The levels of the index that have names are written too, since one may be the subject."""
    if frame.columns.nlevels > 1:
        raise UsageError("the frame's columns have several levels; give each column one name")
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if levels:
        frame = frame.reset_index(level=levels)
    with path.open("w", encoding="utf-8", newline="") as file:
        # Quotes keep a name from being taken for a comment, or split at a space.
        csv.writer(file, quoting=csv.QUOTE_ALL).writerow(frame.columns)
        frame.to_csv(file, header=False, index=False, na_rep="NA", lineterminator="\r\n")


def read_frame(path: Path, is_copied: Callable[[str], bool]) -> pd.DataFrame:
    """`is_copied` says which columns come from the data, where 007 may be a name."""
    separator = "\t" if path.suffix.lower() == ".tsv" else ","
    with path.open(encoding="utf-8", newline="") as file:
        headers = [_FORMULA_GUARD.sub("", header) for header in next(csv.reader(file, delimiter=separator))]
    texts = [header for header in headers if header.lower() in _NAME_COLUMNS or is_copied(header)]
    frame: pd.DataFrame = pd.read_csv(
        path,
        sep=separator,
        header=0,
        names=headers,
        dtype=dict.fromkeys(texts, str),
        na_values=["NA"],
        keep_default_na=False,
        low_memory=False,
        **_EXACT,
    )
    for header in texts:
        frame[header] = _narrowed(frame[header], is_name=header.lower() in _NAME_COLUMNS)
    return frame


def widen_reals(frame: pd.DataFrame, names: Container[str], is_copied: Callable[[str], bool]) -> None:
    """A file cannot tell a real number that happens to be whole from a count. `names` are the models' real ones."""
    for header in frame.select_dtypes("integer"):
        name = str(header)
        is_statistic = _REAL_COLUMNS.fullmatch(name) and not is_copied(name)
        if is_statistic or (name.partition(".")[0] in names and name.lower() not in _NAME_COLUMNS):
            frame[name] = frame[name].astype(float)


def _narrowed(cells: "pd.Series[str]", is_name: bool) -> pd.Series:
    """Numbers or truth values, if all the cells plainly are. A name is a number only if whole: 1.10 is not 1.1."""
    distinct: list[str] = list(cells.dropna().unique())
    convert: Callable[[str], object] = lambda cell: _FORMULA_GUARD.sub("", cell)  # noqa: E731
    if all(map(_WHOLE.fullmatch, distinct)):
        convert = int
    elif not is_name and all(map(_NUMBER.fullmatch, distinct)):
        convert = float
    elif not is_name and {cell.lower() for cell in distinct} <= {"true", "false"}:
        convert = lambda cell: cell.lower() == "true"  # noqa: E731
    return cells.map({cell: convert(cell) for cell in distinct})
