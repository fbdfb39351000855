"""Which row of a frame each row of `run`'s result comes from."""

import re
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Positions = NDArray[np.int64]
Run = Callable[[Mapping[str, object]], pd.DataFrame]
_POSITION = "hunch_position"


def _keeps_order(data: pd.DataFrame, result: pd.DataFrame, options: Mapping[str, object]) -> bool:
    """Whether it plainly does: no row is lost or sorted, and each subject's rows were together."""
    if len(result) != len(data) or options.get("order") is not None:
        return False
    subjects = pd.factorize(result["subject"])[0]
    if not subjects.any():
        return True
    column = re.search(r" subjects \(by column '([^']*)'\)", result.attrs["notes"])
    if not column or list(data.columns).count(column[1]) != 1:
        return False
    return np.array_equal(pd.factorize(data[column[1]])[0], subjects)


def positions_in(data: pd.DataFrame, result: pd.DataFrame, options: Mapping[str, object], run: Run) -> Positions:
    """If there is any doubt, hunch is asked, by a run on numbered rows that writes and says nothing."""
    if _keeps_order(data, result, options):
        return np.arange(len(data))
    numbered = data.assign(**{_POSITION: np.arange(len(data))})
    unwanted = dict.fromkeys(("output", "report", "figures", "show", "plot"))
    return run({**options, **unwanted, "data": numbered, "keep": _POSITION})[_POSITION].to_numpy(np.int64)


def assigns_back(data: pd.DataFrame, positions: Positions) -> bool:
    """Whether `data[name] = result[name]`, which goes by the index, gives each row its own value or none."""
    expected = np.full(len(data), -1)
    expected[positions] = np.arange(len(positions))
    return data.index.nlevels == 1 and np.array_equal(pd.RangeIndex(len(positions)).get_indexer(data.index), expected)


def aligned(data: pd.DataFrame, result: pd.DataFrame, positions: Positions) -> pd.DataFrame:
    """With the index and order of `data`, once for each model and point of a grid. Rows that were not run are NA."""
    turns = pd.Series(positions).groupby(positions).cumcount().to_numpy()
    count = int(turns.max()) + 1
    whole = result.set_axis(pd.Index(turns * len(data) + positions)).reindex(range(count * len(data)))
    whole.index = data.index[np.tile(np.arange(len(data)), count)] if count > 1 else data.index
    whole.attrs = result.attrs
    return whole
