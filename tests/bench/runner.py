"""Runs and times programs for the benchmark."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
Word = str | int | float | Path


@dataclass
class Usage:
    seconds: float
    megabytes: float


@dataclass
class Workshop:
    tree: Path
    scratch: Path
    peers: Path
    only: list[str] | None
    packages: bool

    def environment(self) -> dict[str, str]:
        # OPENBLAS_CORETYPE would hold NumPy to another processor's kernels.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
        return inherited | {"HUNCH_CACHE": str(self.scratch / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def lines(self, *words: Word) -> list[dict[str, Any]]:
        """The JSON lines that a program prints."""
        done = subprocess.run([*map(str, words)], env=self.environment(), capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"{' '.join(map(str, words))} failed:\n{done.stderr}")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def kernel(self, **settings: Word) -> dict[str, Any]:
        return self.lines(self.tree / "tests/bench/bench", *(f"{name}={value}" for name, value in settings.items()))[0]

    def together(self, *calls: Sequence[Word], status: int = 0) -> Usage:
        """Runs hunch with each list of arguments, all at once, and discards what it prints."""
        log = self.scratch / "log"
        # A child's own peak would start from this interpreter's size, so GNU time stands between them.
        peak = self.scratch / "peak"
        start = time.perf_counter()
        with log.open("w") as messages:
            children = [
                subprocess.Popen(
                    ["time", "-f", "%M", "-o", peak, self.tree / "bin/hunch", *map(str, call)],
                    env=self.environment(),
                    stdout=subprocess.DEVNULL,
                    stderr=messages,
                )
                for call in calls
            ]
            statuses = [child.wait() for child in children]
        seconds = time.perf_counter() - start
        if set(statuses) != {status}:
            sys.exit(f"hunch {' '.join(map(str, calls[0]))} ended with {statuses}:\n{log.read_text()}")
        return Usage(seconds, int(peak.read_text().split()[-1]) / 1000)

    def refusal(self, reason: str, *words: Word) -> Usage:
        usage = self.together(words, status=1)
        if reason not in (message := (self.scratch / "log").read_text()):
            sys.exit(f"hunch {' '.join(map(str, words))} does not say '{reason}':\n{message}")
        return usage

    def hunch(self, *words: Word) -> Usage:
        return self.together(words)

    def best(self, *words: Word, repeats: int = 3) -> Usage:
        """The quickest of several runs, after one that builds the model."""
        self.hunch(*words)
        return min((self.hunch(*words) for _ in range(repeats)), key=lambda usage: usage.seconds)

    def simulate(self, model: Word, subjects: int, rows: int, **every: int) -> Path:
        """Each keyword is a column that changes after so many rows."""
        design, drawn = self.scratch / "design.csv", self.scratch / f"{Path(str(model)).stem}-{subjects}-{rows}.csv"
        if not every:
            self.hunch("simulate", model, "--subjects", subjects, "--rows", rows, "-o", drawn)
            return drawn
        cells = ((s, *(t // length for length in every.values())) for s in range(subjects) for t in range(rows))
        design.write_text("\n".join(",".join(map(str, line)) for line in [("subject", *every), *cells]) + "\n")
        self.hunch("simulate", model, "--data", design, "-o", drawn)
        return drawn

    def python(self, name: str, *requirements: str) -> Path:
        """An interpreter with these packages from PyPI, kept in build/envs."""
        folder = ROOT / "build/envs" / name
        if not (folder / "installed").exists():
            print(f"bench: installing {' '.join(requirements)} in {folder}", file=sys.stderr)
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            subprocess.run([folder / "bin/pip", "install", "-q", *requirements], check=True)
            (folder / "installed").touch()
        return folder / "bin/python"

    def peers_script(self, *words: Word) -> list[dict[str, Any]]:
        python = self.python("peers", "numpy", "scipy", "pandas", "hmmlearn==0.3.3", "numba", "jax")
        return self.lines(python, self.peers / "peers.py", *words)

    def peers_data(self) -> Path | None:
        if not (self.peers / "peers.py").is_file():
            print(f"Skipped: there is no {self.peers / 'peers.py'}. Name its folder with --peers.\n")
            return None
        folder = self.scratch / "workloads"
        if not folder.exists():
            self.peers_script("data", folder)
        return folder


def print_table(header: Sequence[str], rows: Iterable[Sequence[Word]]) -> None:
    def print_row(cells: Sequence[Word]) -> None:
        texts = (f"{float(f'{cell:.3g}'):g}" if isinstance(cell, float) else str(cell) for cell in cells)
        print(f"| {' | '.join(texts)} |", flush=True)

    print_row(header)
    print("|" + "---|" * len(header))
    for row in rows:
        print_row(row)
    print()
