"""The files behind a result, from which its figures are drawn. They last as long as the result does."""

import weakref
from dataclasses import dataclass
from pathlib import Path

from ._call import Call


@dataclass(frozen=True)
class Saved:
    call: Call
    """Its folder has these files, and the models and data that the record names."""
    record: Path | None = None
    page: Path | None = None


# By identity: a frame's `attrs` would follow it into copies with other rows, and into files.
_saved: dict[int, Saved] = {}


def keep_with(result: object, saved: Saved) -> None:
    saved.call.kept = True
    _saved[id(result)] = saved
    weakref.finalize(result, _saved.pop, id(result), None)


def saved_with(result: object) -> Saved | None:
    return _saved.get(id(result))
