"""What `sample` gives."""

import re
from collections.abc import Mapping
from functools import cached_property
from html import escape
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ._call import Call
from ._errors import UsageError
from ._frames import read_frame
from ._tables import Tabled

_LABELS = [".chain", ".iteration", ".draw", ".divergent"]
_ROUNDED = dict.fromkeys(("ess_bulk", "ess_tail"), "{:.0f}".format) | {"rhat": "{:.3f}".format}


def _read_draws(stored: Path | pd.DataFrame) -> pd.DataFrame:
    if isinstance(stored, pd.DataFrame):
        return stored
    draws = read_frame(stored, lambda _: False)
    return draws.astype({name: float for name in draws.select_dtypes("integer") if name not in _LABELS})


class Posterior(Tabled):
    """From `Models.sample`. If that had several models, `posterior["name"]` is one model's."""

    table: pd.DataFrame
    """A row for each mean, sd and effect of the group, with its interval and diagnostics."""
    subjects: pd.DataFrame
    """A row for each subject, with its estimates and leave-one-out score."""

    def __init__(
        self,
        table: pd.DataFrame,
        subjects: pd.DataFrame,
        draws: Mapping[str, Path | pd.DataFrame],
        call: Call | None = None,
    ) -> None:
        """Files of draws are in the call's folder, and are read when they are first wanted."""
        self.table, self.subjects, self._draws, self._call = table, subjects, dict(draws), call

    @property
    def names(self) -> tuple[str, ...]:
        """Of the models."""
        return tuple(self._draws)

    @property
    def notes(self) -> str:
        return str(self.table.attrs["notes"])

    @cached_property
    def draws(self) -> pd.DataFrame:
        """A row for each draw: .chain, .iteration, .draw, .divergent, the table's rows, and NAME[SUBJECT]."""
        if len(self.names) != 1:
            raise UsageError(f"draws are of one model; choose among {', '.join(self.names)}, as in posterior['name']")
        return _read_draws(self._draws[self.names[0]])

    def __getitem__(self, name: str) -> "Posterior":
        if name not in self.names:
            raise UsageError(f"there is no model '{name}'; choose among {', '.join(self.names)}")
        table, subjects = (
            rows[rows["model"].astype(str) == name].reset_index(drop=True) for rows in (self.table, self.subjects)
        )
        return Posterior(table, subjects, {name: self._draws[name]}, self._call)

    def __reduce__(self) -> tuple[object, ...]:
        """The files of draws are this process's, so a copy takes their contents."""
        draws = {name: _read_draws(stored) for name, stored in self._draws.items()}
        return Posterior, (self.table, self.subjects, draws)

    def _tables_for(self, option: str) -> object:
        if option != "posterior":
            return self.subjects
        # With no record, a file's name says which model it is of.
        return {f"draws.{name}": stored for name, stored in self._draws.items()}

    def __repr__(self) -> str:
        table = self.table.to_string(index=False, max_rows=60, **self._formats())
        return f"{self._heading()}\n{table}"

    def _repr_html_(self) -> str:
        return f"<p>{escape(self._heading())}</p>\n{self.table.to_html(index=False, max_rows=60, **self._formats())}"

    def _heading(self) -> str:
        count = self.subjects["subject"].nunique()
        return f"Posterior of {', '.join(self.names)} on {count} subject{'' if count == 1 else 's'}"

    @staticmethod
    def _formats() -> dict[str, Any]:
        return {"float_format": "{:.3g}".format, "formatters": _ROUNDED}

    def to_arviz(self) -> Any:
        """One model's draws, as ArviZ takes them: a variable for each row of the table that is the group's, and one
        for each parameter, over the dimension `subject`. With `within`, its labels are "SUBJECT,VALUE".
        """
        try:
            arviz = import_module("arviz")
        except ModuleNotFoundError as absent:
            raise ImportError("to_arviz needs ArviZ: pip install arviz") from absent
        draws, chains = self.draws, self.draws[".chain"].nunique()

        def by_chain(columns: str | list[str]) -> Any:
            values = np.asarray(draws[columns])
            return values.reshape(chains, -1, *values.shape[1:])

        variables: dict[str, Any] = {}
        own_columns: dict[str, dict[str, str]] = {}
        for column in draws.columns.drop(_LABELS):
            own = re.fullmatch(r"([^[]+)\[(.*)\]", column, re.DOTALL)
            if own and f"{own[1]}.se" in self.subjects:
                own_columns.setdefault(own[1], {})[own[2]] = column
            else:
                variables[column] = by_chain(column)
        variables |= {name: by_chain(list(columns.values())) for name, columns in own_columns.items()}
        groups = {"posterior": variables, "sample_stats": {"diverging": by_chain(".divergent") != 0}}
        axes = {
            "coords": {"subject": list(next(iter(own_columns.values()), ()))},
            "dims": {name: ["subject"] for name in own_columns},
        }
        if arviz.__version__.startswith("0."):
            return arviz.from_dict(**groups, **axes)
        return arviz.from_dict(groups, **axes)
