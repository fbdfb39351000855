"""A model's log likelihood as a function, for SciPy or a sampler."""

import copy
import math
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ._call import settled
from ._description import bounds
from ._errors import UsageError, warn
from ._keywords import with_keywords
from ._library import Floats, Session
from ._source import Source

Point = ArrayLike | Mapping[str, ArrayLike]


class Likelihood:
    """From `Models.likelihood`. It is summed over its subjects; `likelihood["name"]` is one subject's.

    A point holds the free parameters on their declared scale, in the order of `names`. A dict, series or frame is taken
    by name. An array of shape (..., len(names)) is many points, computed side by side. Where a point is impossible or
    out of bounds, the value is -inf and the gradient 0.
    """

    names: tuple[str, ...]
    bounds: list[tuple[float, float]]
    start: Floats
    """The declared values."""
    simplexes: list[tuple[str, ...]]
    """The names in each row of a parameter `in simplex`. A point at which one does not sum to 1 is out of bounds."""

    def __init__(self, source: Source, options: Mapping[str, object]) -> None:
        kept = settled(options)
        quiet = kept.pop("quiet", False)
        self._session = Session(source, copy.deepcopy(kept))
        about = self._session.description
        self.names = tuple(parameter["name"] for parameter in about["parameters"])
        self.bounds = [bounds(parameter) for parameter in about["parameters"]]
        self.start = np.array([parameter["value"] for parameter in about["parameters"]], dtype=float)
        rows: dict[int, list[str]] = {}
        for parameter in about["parameters"]:
            if parameter["simplex"] is not None:
                rows.setdefault(parameter["simplex"], []).append(parameter["name"])
        self.simplexes = [tuple(row) for row in rows.values()]
        self._subjects: dict[str, int] = {name: index for index, name in enumerate(about["subjects"])}
        if not quiet:
            print(with_keywords(about["found"]), file=sys.stderr)
        for warning in about["warnings"]:
            warn(warning)

    @property
    def subjects(self) -> tuple[str, ...]:
        return tuple(self._subjects)

    def __getitem__(self, subject: str | int) -> "Likelihood":
        """By name, never by position: 7 is the subject called 7."""
        if (name := str(subject)) not in self._subjects:
            raise UsageError(f"there is no subject '{name}'; the first are {', '.join(self.subjects[:6])}")
        one = copy.copy(self)
        one._subjects = {name: self._subjects[name]}
        return one

    def __iter__(self) -> Iterator["Likelihood"]:
        return (self[name] for name in self._subjects)

    def __len__(self) -> int:
        return len(self._subjects)

    def __repr__(self) -> str:
        return f"<Likelihood of ({', '.join(self.names)}) on {len(self)} subject{'s' if len(self) > 1 else ''}>"

    def __call__(self, point: Point) -> Any:
        """The log likelihood: a number, or an array of one for each point."""
        return self.with_gradient(point)[0]

    def with_gradient(self, point: Point) -> tuple[Any, Floats]:
        """The log likelihood, and its exact gradient."""
        points, shape = self._rows(point)
        values, slopes = np.zeros(len(points)), np.zeros_like(points)
        for index in self._subjects.values():
            own_values, own_slopes = self._session.log_likelihood(np.full(len(points), index), points)
            values += own_values
            slopes += own_slopes
        slopes[values == -np.inf] = 0
        return values.reshape(shape[:-1])[()], slopes.reshape(shape)

    def by_subject(self, points: Point) -> tuple[Floats, Floats]:
        """Takes a row for each of `subjects`, as a hierarchical model has, and gives each one's value and gradient."""
        rows, shape = self._rows(points)
        if shape[:-1] != (len(self),):
            raise UsageError(f"by_subject takes the shape ({len(self)}, {len(self.names)}), not {shape}")
        named = points.get("subject", self.subjects) if isinstance(points, pd.DataFrame) else self.subjects
        if tuple(map(str, named)) != self.subjects:
            raise UsageError("the frame's subjects are not those of `subjects`, in that order")
        return self._session.log_likelihood(
            np.array(list(self._subjects.values())), rows, self._session.SUBJECTS_PER_CALL
        )

    def log_prior(self, point: Point) -> tuple[Any, Floats]:
        """The log density of the declared priors, truncated to the bounds, and its gradient."""
        points, shape = self._rows(point)
        values, slopes = self._session.log_prior(points)
        return values.reshape(shape[:-1])[()], slopes.reshape(shape)

    def why_impossible(self, point: Point) -> str | None:
        """The first row or bound that makes one point's value -inf, if any does."""
        points, shape = self._rows(point)
        if len(points) != 1:
            raise UsageError(f"why_impossible takes one point, not the shape {shape}")
        reasons = (self._session.why_impossible(index, points) for index in self._subjects.values())
        return next(filter(None, reasons), None)

    def _rows(self, point: Point) -> tuple[Floats, tuple[int, ...]]:
        """A row for each point, and the shape that they came in."""
        if isinstance(point, Mapping | pd.Series | pd.DataFrame):
            if absent := [name for name in self.names if name not in point]:
                raise UsageError(f"the point lacks {', '.join(absent)}")
            if isinstance(point, Mapping) and (other := [name for name in point if name not in self.names]):
                raise UsageError(f"{', '.join(other)} is not free; the free parameters are {', '.join(self.names)}")
            columns = [np.asarray(point[name], dtype=float) for name in self.names]
            point = np.stack(np.broadcast_arrays(*columns), axis=-1) if columns else []
        array = np.array(point, dtype=float, order="C", ndmin=1)
        if array.shape[-1] != len(self.names):
            raise UsageError(f"a point is ({', '.join(self.names)}), but the shape given is {array.shape}")
        if np.isnan(array).any():
            raise UsageError("a parameter is NaN")
        return array.reshape(math.prod(array.shape[:-1]), len(self.names)), array.shape
