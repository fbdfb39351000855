"""Runs the hunch program, so that results are the command line's and a crash cannot take Python with it."""

import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from _hunch_native import prefix

from ._call import Call, items_of
from ._errors import HunchError, UsageError, error_for, warn
from ._frames import read_frame

_ERROR = re.compile(r"error|\S.*: error[:\[]")
_POINTER_TO_HELP = re.compile(r"^See 'hunch .*--help'\.\n", re.MULTILINE)


@dataclass
class _Said:
    """Standard error, sorted as it comes."""

    quiet: bool
    notes: str = ""
    warnings: str = ""
    error: str = ""
    in_warning: bool = False

    def add(self, line: str) -> None:
        self.in_warning = line.startswith("warning: ") or (self.in_warning and line.startswith(" "))
        if self.error or (not self.in_warning and _ERROR.match(line)):
            self.error += line
        elif self.in_warning:
            self.warnings += line
        else:
            self.notes += line
            if not self.quiet:
                sys.stderr.write(line)

    def raise_error(self, status: int) -> None:
        if status == -signal.SIGINT:
            raise KeyboardInterrupt
        if status < 0:
            raise HunchError(f"hunch was stopped by signal {-status} ({signal.strsignal(-status)})")
        raise error_for(status, _POINTER_TO_HELP.sub("", self.error or self.notes))


def _execute(command: str, call: Call, said: _Said, printed: Path) -> int:
    words = [str(prefix() / "bin/hunch"), command, *call.words]
    with (
        printed.open("w") as output,
        subprocess.Popen(words, stdout=output, stderr=subprocess.PIPE, encoding="utf-8", errors="replace") as process,
    ):
        try:
            for line in process.stderr or []:
                said.add(call.without_folders(line))
            return process.wait()
        except BaseException:
            # hunch loses nothing by a kill: outputs appear whole, and finished fits are already in the journal.
            process.kill()
            process.wait()
            raise


def text_of(command: str, call: Call) -> str:
    """What the command prints."""
    said, printed = _Said(quiet=False), call.new_file("printed")
    if status := _execute(command, call, said, printed):
        said.raise_error(status)
    return call.without_folders(printed.read_text(encoding="utf-8"))


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None


def table_of(command: str, call: Call, given: Mapping[str, object]) -> pd.DataFrame:
    """The command's table, with what it said on standard error in `attrs["notes"]`."""
    options = dict(given)
    said = _Said(quiet=bool(options.pop("quiet", False)))
    if options.get("resume") and not options.get("output"):
        raise UsageError("resume needs output, the file beside which the finished fits were kept")
    options["output"] = output = Path(str(options.get("output") or call.new_file("output.csv"))).expanduser()
    if output.suffix.lower() not in (".csv", ".tsv"):
        raise UsageError("output must end in .csv or .tsv; for another format, save the frame that is returned")
    call.add_options(options)

    before = _stamp(output)
    status = _execute(command, call, said, call.new_file("printed"))
    for warning in re.split(r"^warning: ", said.warnings, flags=re.MULTILINE)[1:]:
        warn(warning.rstrip())
    some_failed = status == 1 and not said.error and _stamp(output) != before
    if status != 0 and not some_failed:
        said.raise_error(status)

    lists = [str(item) for option in ("keep", "by") for item in items_of(options.get(option) or [])]
    copied = {name.strip().casefold() for names in lists for name in names.split(",")}
    frame = read_frame(output, lambda header: command == "simulate" or header.casefold() in copied)
    frame.attrs["notes"] = said.notes + said.error
    if some_failed:
        warn("some fits failed; see the column status, and attrs['notes'] for why")
    return frame
