"""Runs hunch on the reference cases, and compares what it prints with numbers from other tools.

A case is a folder of cases/ with a case.json, and is found without being listed. It runs in a copy of its folder.
  args       hunch's arguments
  source     where the expected values come from
  before     lists of arguments to run first
  keys       the columns that identify a row of expected.csv; without them, rows match in order
  tolerance  the allowed |got - want| / max(1, |want|): a number, or {column: number, "*": number}
  at_least   columns that may also be higher than expected, such as a maximised log likelihood
  error      in place of expected.csv: hunch must exit 1, and say each of these on standard error
  warns      hunch must exit 0, and say each of these on standard error; expected.csv is then optional
  never      hunch must say none of these on standard error
Only the columns and, with keys, the rows of expected.csv are compared, and not its empty cells. Its column _within
gives a row's allowed |got - want| in place of the tolerance.
"""

import argparse
import csv
import io
import json
import math
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

Row = dict[str, str]
PATIENCE_SECONDS = 600
USUAL_TOLERANCE = 1e-9


@dataclass
class Case:
    args: list[str]
    source: str
    before: list[list[str]] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    tolerance: float | dict[str, float] = USUAL_TOLERANCE
    at_least: list[str] = field(default_factory=list)
    error: list[str] | None = None
    warns: list[str] | None = None
    never: list[str] = field(default_factory=list)

    def agrees(self, column: str, got: str, want: str, within: str | None) -> bool:
        x, y = number(got), number(want)
        if x is None or y is None:
            return got == want
        if math.isinf(y):
            return x == y
        tolerances = self.tolerance if isinstance(self.tolerance, dict) else {"*": self.tolerance}
        relative = tolerances.get(column, tolerances.get("*", USUAL_TOLERANCE))
        slack = float(within) if within else relative * max(1.0, abs(y))
        return x >= y - slack if column in self.at_least else abs(x - y) <= slack

    def key_of(self, row: Row) -> tuple[str | float, ...]:
        return tuple(row[key] if (x := number(row[key])) is None else round(x, 9) for key in self.keys)


def number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def difference(case: Case, got: list[Row], want: list[Row]) -> str | None:
    if not got or not want:
        return "no rows to compare"
    if absent := [column for column in want[0] if column not in got[0] and column != "_within"]:
        return f"no column {', '.join(absent)}"
    if case.keys:
        by_key = {case.key_of(row): row for row in got}
        if lost := [key for key in map(case.key_of, want) if key not in by_key]:
            return f"no row {lost[0]}"
        got = [by_key[case.key_of(row)] for row in want]
    elif len(got) != len(want):
        return f"{len(got)} rows, expected {len(want)}"
    for line, (got_row, want_row) in enumerate(zip(got, want, strict=True), start=2):
        within = want_row.pop("_within", None)
        for column, value in want_row.items():
            if value and not case.agrees(column, got_row[column], value, within):
                return f"expected.csv line {line}, {column}: got {got_row[column]}, expected {value}"
    return None


def last_outcome(hunch: Path, folder: Path, calls: list[list[str]]) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(folder, scratch, dirs_exist_ok=True)
        return [
            subprocess.run(
                [hunch, *call],
                cwd=scratch,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=PATIENCE_SECONDS,
            )
            for call in calls
        ][-1]


def fault(hunch: Path, folder: Path) -> str | None:
    case = Case(**json.loads((folder / "case.json").read_text(encoding="utf-8")))
    try:
        done = last_outcome(hunch, folder, [*case.before, case.args])
    except subprocess.TimeoutExpired:
        return f"no answer in {PATIENCE_SECONDS} s"
    status, said = int(case.error is not None), done.stderr.lower()
    if done.returncode != status:
        return f"exit {done.returncode}, expected {status}: {' '.join(done.stderr.split())[:400]}"
    if unsaid := [words for words in (case.error or []) + (case.warns or []) if words.lower() not in said]:
        return f"the messages do not mention {unsaid}"
    if unwanted := [words for words in case.never if words.lower() in said]:
        return f"the messages mention {unwanted}"
    expected = folder / "expected.csv"
    if case.error is not None or (case.warns is not None and not expected.exists()):
        return None
    with expected.open(encoding="utf-8", newline="") as file:
        return difference(case, list(csv.DictReader(io.StringIO(done.stdout))), list(csv.DictReader(file)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("hunch", type=Path)
    parser.add_argument("prefixes", nargs="*", metavar="PREFIX", help="of the cases' names; all by default")
    parser.add_argument("--shard", default="1/1", metavar="I/N", help="runs every Nth case, from the Ith")
    options = parser.parse_intermixed_args()
    shard, shards = map(int, options.shard.split("/"))
    cases = sorted((Path(__file__).resolve().parent / "cases").iterdir())
    chosen = [case for case in cases if case.name.startswith(tuple(options.prefixes or [""]))][shard - 1 :: shards]
    failed = 0
    for folder in chosen:
        if why := fault(options.hunch.resolve(), folder):
            failed += 1
            print(f"{folder.name}: {why}", flush=True)
    print(f"{len(chosen) - failed} passed, {failed} failed")
    return 1 if failed or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
