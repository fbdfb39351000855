"""Turns Python's values into a command line, and into the files that it names."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from ._errors import UsageError
from ._frames import write_frame
from ._tables import Tabled

_FILE_OPTIONS = {"data", "params", "fits", "posterior", "signal_file", "subject_table"}
_NOT_IN_NAMES = r'[/\\:*?"<>|]' if os.name == "nt" else "/"
_COMMA_LISTS = {"subject", "header", "order", "by", "subjects"}


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # And not a fork of it.
        shutil.rmtree(folder, ignore_errors=True)


class Call:
    """The words of one command. Its files last until the `with` block ends or, if it is `kept`, as long as it does."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.kept = False
        self._root = Path(tempfile.mkdtemp(prefix="hunch-"))
        self._clear = weakref.finalize(self, _remove, self._root, os.getpid())
        self._folders: list[Path] = []

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, *_: object) -> None:
        if not self.kept:
            self._clear()

    def new_file(self, name: str) -> Path:
        if forbidden := re.search(_NOT_IN_NAMES, name):
            raise UsageError(f"{name!r} cannot be a name, as it has a {forbidden[0]}")
        folder = self._root / str(len(self._folders))
        folder.mkdir()
        self._folders.append(folder)
        return folder / name

    def own_copy(self, path: Path) -> Path:
        """Of an output and its record, as the caller may change or remove its own."""
        if self._root in path.parents:
            return path
        copy = self.new_file(path.name)
        shutil.copyfile(path, copy)
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}.record.json", f"{copy}.record.json")
        return copy

    def without_folders(self, message: str) -> str:
        for folder in self._folders if str(self._root) in message else []:
            message = message.replace(f"{folder}{os.sep}", "")
        return message

    def add_options(self, options: Mapping[str, object]) -> None:
        for name, value in options.items():
            flag = "--" + name.rstrip("_").replace("_", "-")
            if isinstance(value, bool | np.bool_):
                self.words += [flag] if value else []
            elif value is not None:
                # NumPy's and pandas's text for a number follows the print options, which may round it.
                with np.printoptions(legacy=False):
                    texts = self._files(name, value) if name in _FILE_OPTIONS else _texts(name, value)
                self.words += [f"{flag}={text}" for text in texts]

    def _files(self, option: str, value: object) -> list[str]:
        if isinstance(value, Tabled):
            value = value._tables_for(option)
        if isinstance(value, Mapping):
            named = list(value.items())
        elif isinstance(value, Iterable) and not isinstance(value, pd.DataFrame | pd.Series | np.ndarray | str):
            named = [(f"{option}{number}", item) for number, item in enumerate(value, 1)]
        else:
            named = [(option, value)]
        if not named:
            raise UsageError(f"{option} is empty")
        return [str(self._file(option, str(name), item)) for name, item in named]

    def _file(self, option: str, name: str, item: object) -> Path | str:
        if isinstance(item, str | os.PathLike):
            return os.path.expanduser(item)  # noqa: PTH111, as Path would respell the name that messages quote
        if option == "signal_file":
            np.save(path := self.new_file(f"{name}.npy"), np.asarray(item, dtype=float))
        elif isinstance(item, pd.DataFrame):
            write_frame(item, path := self.new_file(f"{name}.csv"))
        else:
            raise UsageError(f"{option} takes data frames or the names of files, not {type(item).__name__}")
        return path


def settled(options: Mapping[str, object]) -> dict[str, object]:
    """With a list for each iterator, which could be read only once."""
    return {name: list(value) if isinstance(value, Iterator) else value for name, value in options.items()}


def items_of(value: object) -> list[object]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _text(value: object) -> str:
    if value is None or value is pd.NA:
        return "NA"
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def _joined(option: str, values: object) -> str:
    """A lone text is passed on as typed. In a list, a comma would silently make two values of one."""
    texts = [_text(value) for value in items_of(values)]
    if not texts:
        raise UsageError(f"{option} is given an empty list")
    for text in texts:
        if "," in text and not isinstance(values, str):
            raise UsageError(f"{option} cannot take {text!r}, as it has a comma")
    return ",".join(texts)


def _texts(option: str, value: object) -> list[str]:
    """One for each time that the option is given."""
    if isinstance(value, Mapping | pd.Series):
        return [_assignment(option, str(name), entry) for name, entry in value.items()]
    return [_joined(option, value)] if option in _COMMA_LISTS else [_text(item) for item in items_of(value)]


def _assignment(option: str, name: str, value: object) -> str:
    if isinstance(value, Mapping):
        return f"{name}:" + _joined(option, [f"{_text(cell)}={_text(level)}" for cell, level in value.items()])
    return f"{name}={_joined(option, [value] if option == 'where' and isinstance(value, str) else value)}"
