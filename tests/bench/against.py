"""This build beside another, in CPU time. They take turns, so that a busy spell of the machine falls on both."""

import math
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from commands import first_subject
from kernels import Workload, sibling_workloads, workloads
from runner import Runner, Word, print_table, processor_seconds

ROUNDS = 3


def least_of_each(pair: list[Runner], measure: Callable[[Runner], list[float]]) -> list[Word]:
    """For each number that `measure` gives: this build's least, the other's, and their ratio."""
    samples: list[list[list[float]]] = [[], []]
    for turn in range(ROUNDS):
        for side in (turn % 2, 1 - turn % 2):
            samples[side].append(measure(pair[side]))
    ours, theirs = (map(min, zip(*rounds, strict=True)) for rounds in samples)
    return [cell for a, b in zip(ours, theirs, strict=True) for cell in (a, b, f"{a / b:.3f}")]


def kernel_row(pair: list[Runner], title: str, workload: Workload) -> list[Word]:
    checksums: list[list[float]] = []

    def measure(runner: Runner) -> list[float]:
        runner.clear_cache()
        cold, warm = (processor_seconds(lambda: runner.kernel(**workload.settings, seconds=0)) for _ in range(2))
        timing = runner.kernel(**workload.settings, seconds=1)
        checksums.append(timing["checksum"])
        return [workload.in_units(timing["seconds"]), cold - warm]

    cells = least_of_each(pair, measure)
    ours, theirs = checksums[:2]
    if workload.settings["work"] == "fit":
        return [title, workload.unit, *cells, f"optima {ours[0] - theirs[0]:+.2f}"]
    if not all(math.isclose(a, b, rel_tol=1e-9) for a, b in zip(ours, theirs, strict=True)):
        sys.exit(f"{title}: this build's checksum is {ours}, and the other's is {theirs}")
    return [title, workload.unit, *cells, "equal"]


def edit_rows(pair: list[Runner], file: Path) -> Iterator[list[Word]]:
    """From an empty cache to the result of the file's first model, on one subject."""
    text = file.read_text()
    model = f"{file}:" + re.findall(r"(?m)^model (\w+)", text)[0]
    data = first_subject(file.parent / f"data/{file.stem}.csv", pair[0].scratch)
    for command in ("run", "fit") if re.search(r"(?m)^\s*response ", text) else ("run",):

        def measure(runner: Runner, command: str = command) -> list[float]:
            runner.clear_cache()
            return [processor_seconds(lambda: runner.hunch(command, model, "--data", data)) for _ in range(2)]

        yield [f"`{command} {Path(model).name}`", *least_of_each(pair, measure)]


def another_build(runner: Runner) -> None:
    if runner.against is None:
        sys.exit("name the other build tree with --against")
    pair = [runner, replace(runner, tree=runner.against)]
    titled = [(workload.title, workload) for workload in workloads(runner)]
    titled += [(f"sibling of {workload.title}", workload) for workload in sibling_workloads(runner)]
    # 0.1.0 has no matrices of parameters.
    titled = [(title, workload) for title, workload in titled if workload.name != "glm_hmm"]
    header = ["workload", "unit", "this", "other", "ratio", "build, s", "other", "ratio", "checksum"]
    print_table(header, (kernel_row(pair, *each) for each in titled))

    # The other's own models, since it may not know all of this one's language.
    files = [file for file in sorted(runner.against.glob("share/hunch/models/*.hunch")) if runner.wants(file.name)]
    header = ["command", "edited, s", "other", "ratio", "unedited, s", "other", "ratio"]
    print_table(header, (row for file in files for row in edit_rows(pair, file)))
