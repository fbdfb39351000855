"""hunch in this process: the C functions of compiler/embed."""

import ctypes
import json
import os
import threading
import weakref
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

import _hunch_native

from ._call import Call
from ._errors import error_for
from ._source import Source

Floats = NDArray[np.float64]


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(_hunch_native.library()))
    pointer, count = ctypes.c_void_p, ctypes.c_int64
    library.hunch_text.restype = ctypes.c_char_p
    library.hunch_open.argtypes = [count, pointer, pointer]
    library.hunch_close.argtypes = [pointer]
    library.hunch_close.restype = None
    library.hunch_log_likelihood.argtypes = [pointer, count, pointer, pointer, pointer, pointer]
    library.hunch_log_prior.argtypes = [pointer, count, pointer, pointer, pointer]
    library.hunch_why_impossible.argtypes = [pointer, count, pointer]
    return library


class Session:
    """A model bound to data. Its methods take C-ordered arrays with a row for each point, and check nothing."""

    # Python sees Ctrl-C only between calls. This many points fill the widest lanes twice.
    POINTS_PER_CALL = 32
    # Among more subjects, more are of like lengths.
    SUBJECTS_PER_CALL = 512

    def __init__(self, source: Source, options: Mapping[str, object]) -> None:
        self._recipe = (source, options)
        self._handle = ctypes.c_void_p()
        self._lock = threading.Lock()
        with Call() as self._call:
            source.add_to(self._call)
            self._call.add_options(options)
            arguments = (ctypes.c_char_p * len(self._call.words))(*map(os.fsencode, self._call.words))
            self._check(_library().hunch_open(len(arguments), arguments, ctypes.byref(self._handle)))
        # At exit, another thread may still be using it.
        weakref.finalize(self, _library().hunch_close, self._handle).atexit = False
        self.description: dict[str, Any] = json.loads(self._text())

    def __reduce__(self) -> tuple[object, ...]:
        """Another process opens it afresh."""
        return Session, self._recipe

    def _text(self) -> str:
        return self._call.without_folders(_library().hunch_text().decode(errors="replace"))

    def _check(self, status: int) -> None:
        if status != 0:
            raise error_for(status, self._text())

    def log_likelihood(
        self, subjects: NDArray[np.int_], points: Floats, per_call: int = POINTS_PER_CALL
    ) -> tuple[Floats, Floats]:
        values, slopes = np.empty(len(points)), np.empty_like(points)
        arrays = (np.ascontiguousarray(subjects, dtype=np.int64), points, values, slopes)
        starts = [(array.ctypes.data, array.itemsize * (array.size // max(len(array), 1))) for array in arrays]
        for first in range(0, len(points), per_call):
            count = min(per_call, len(points) - first)
            addresses = [start + first * stride for start, stride in starts]
            with self._lock:
                self._check(_library().hunch_log_likelihood(self._handle, count, *addresses))
        return values, slopes

    def log_prior(self, points: Floats) -> tuple[Floats, Floats]:
        values, slopes = np.empty(len(points)), np.empty_like(points)
        addresses = [array.ctypes.data for array in (points, values, slopes)]
        self._check(_library().hunch_log_prior(self._handle, len(points), *addresses))
        return values, slopes

    def why_impossible(self, subject: int, point: Floats) -> str:
        with self._lock:
            self._check(_library().hunch_why_impossible(self._handle, subject, point.ctypes.data))
        return self._text()
