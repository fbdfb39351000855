"""Runs and times programs for the benchmark."""

import json
import os
import random
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORKLOADS = HERE / "workloads"
PEERS_ON_AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "",
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Haswell",
}
Word = str | int | float | Path


@dataclass
class Usage:
    seconds: float
    megabytes: float


@dataclass
class Runner:
    """Runs the hunch of one build tree, and its peers."""

    tree: Path
    scratch: Path
    only: list[str] | None
    packages: bool
    against: Path | None
    brief: bool = False

    def environment(self) -> dict[str, str]:
        # OPENBLAS_CORETYPE would hold NumPy to another processor's kernels.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
        if inherited.get("HUNCH_CPU") == "x86-64-v3":
            inherited |= PEERS_ON_AVX2
        return inherited | {"HUNCH_CACHE": str(self.scratch / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def lines(self, *words: Word) -> list[dict[str, Any]]:
        """The JSON lines that a program prints."""
        done = subprocess.run([*map(str, words)], cwd=HERE, env=self.environment(), capture_output=True, text=True)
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

    def simulate_on_regressors(self, model: Path, subjects: int, rows: int, count: int) -> Path:
        """The design has standard normal columns x.1, x.2 and so on."""
        design, drawn, draw = self.scratch / "design.csv", self.scratch / f"{model.stem}.csv", random.Random(1)
        lines = [["subject", *(f"x.{i + 1}" for i in range(count))]]
        lines += (
            [str(row // rows), *(f"{draw.gauss(0, 1):.3f}" for _ in range(count))] for row in range(subjects * rows)
        )
        design.write_text("".join(",".join(line) + "\n" for line in lines))
        self.hunch("simulate", model, "--data", design, "--replay", "x", "-o", drawn)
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

    def in_conda(self, package: str) -> list[Word] | None:
        """The words that run a program beside this package from conda-forge, kept in build/envs; None without conda."""
        tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        folder = ROOT / "build/envs" / package
        if tool and not (folder / "installed").exists():
            print(f"bench: installing {package} from conda-forge in {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            channel = ["--override-channels", "-c", "conda-forge"]
            subprocess.run([tool, "create", "-q", "-y", "-p", folder, *channel, package], stdout=sys.stderr, check=True)
            (folder / "installed").touch()
        return [tool, "run", "-p", folder] if tool else None

    def kernel_peers(self, *words: Word) -> list[dict[str, Any]]:
        python = self.python("peers", "numpy", "scipy", "pandas", "hmmlearn==0.3.3", "numba", "jax")
        return self.lines(python, "-m", "peers.kernels", *words)

    def kernel_data(self) -> Path:
        folder = self.scratch / "workloads"
        if not folder.exists():
            self.kernel_peers("data", folder)
        return folder

    def clear_cache(self) -> None:
        shutil.rmtree(self.scratch / "cache", ignore_errors=True)

    def wants(self, workload: str) -> bool:
        return not self.only or workload in self.only


def processor_seconds(work: Callable[[], object]) -> float:
    """Of the programs that `work` runs, and of theirs."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    work()
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def print_table(header: Sequence[str], rows: Iterable[Sequence[Word]]) -> None:
    def print_row(cells: Sequence[Word]) -> None:
        texts = (f"{float(f'{cell:.3g}'):g}" if isinstance(cell, float) else str(cell) for cell in cells)
        print(f"| {' | '.join(texts)} |", flush=True)

    print_row(header)
    print("|" + "---|" * len(header))
    for row in rows:
        print_row(row)
    print()
