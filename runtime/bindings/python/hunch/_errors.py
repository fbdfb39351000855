"""What goes wrong, as Python reports it."""

import inspect
import warnings

from ._keywords import with_keywords


class HunchError(Exception):
    """A fault in a model or the data. The text is the command line's message, with keywords for its options."""


class UsageError(HunchError, ValueError):
    """A wrong call."""


class HunchWarning(UserWarning):
    """Something that the command line warns of, or a fit that failed for some subjects."""


def error_for(status: int, message: str) -> HunchError:
    return (UsageError if status == 2 else HunchError)(with_keywords(message.removeprefix("error: ").rstrip()))


def warn(message: str) -> None:
    """Points at the nearest caller outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(with_keywords(message), HunchWarning, stacklevel=level)
