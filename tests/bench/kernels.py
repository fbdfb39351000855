"""The compiled models alone, on one core: the workloads beside their peers, and a sibling of each."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from runner import HERE, WORKLOADS, Runner, Word, print_table

SECONDS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3}
PER_ITERATION = "ns per row and iteration"
PACKAGES = {
    "baum_welch": ("dynamax", "dynamax==1.0.3"),
    "hierarchy": ("pymdp", "inferactively-pymdp==1.0.5"),
    "hgf": ("pyhgf", "pyhgf==0.2.12"),
}
# The language cannot read refit's checksum, so these two summaries of the same fits stand for it.
REFIT_SUMMARIES = [1729.40788, 0.2266769]


@dataclass
class Workload:
    name: str
    units: int
    unit: str
    settings: dict[str, Word]
    states: int | None = None
    points: int | None = None

    @property
    def title(self) -> str:
        sizes = [f"{count} {what}" for count, what in ((self.states, "states"), (self.points, "points")) if count]
        return ", ".join([self.name, *sizes])

    def in_units(self, seconds: float) -> float:
        return seconds / self.units / SECONDS[self.unit[:2]]


def workloads(runner: Runner) -> list[Workload]:
    data = runner.kernel_data()

    def on(model: str, file: str, work: str, **more: Word) -> dict[str, Word]:
        return {"file": WORKLOADS / f"{model}.hunch", "data": data / file, "work": work, **more}

    first_sequence = (data / "roving.csv").read_text().splitlines(keepends=True)[:801]
    (data / "first.csv").write_text("".join(first_sequence))
    surprise = on("surprise", "roving.csv", "summaries", subject="sequence", grid=16, step=0.02)
    baum_welch = on("baum_welch", "roving.csv", "summaries")
    hierarchy = on("hierarchy", "hierarchy.csv", "gradient", subject="participant")
    glm_hmm = on("glm_hmm", "glm_hmm.csv", "gradient")
    every = [
        Workload("surprise", 2_560_000, "ns per row", surprise),
        Workload("refit", 4_131_304, PER_ITERATION, on("refit", "first.csv", "summaries")),
        Workload("baum_welch", 3_200_000, PER_ITERATION, baum_welch | {"model": "k4"}, 4),
        Workload("baum_welch", 3_200_000, PER_ITERATION, baum_welch | {"model": "k16"}, 16),
        Workload("hierarchy", 145, "µs per participant", hierarchy),
        Workload("hierarchy_fit", 145, "ms per participant", hierarchy | {"work": "fit", "starts": 8}),
        Workload("hgf", 320_000, "ns per row", on("hgf", "hgf.csv", "gradient", subject="participant")),
        Workload("glm_hmm", 20_000, "ns per row", glm_hmm),
        Workload("glm_hmm", 160_000, "ns per row", glm_hmm | {"grid": 8, "step": 0.1}, points=8),
    ]
    return [workload for workload in every if runner.wants(workload.name)]


def sibling_workloads(runner: Runner) -> Iterator[Workload]:
    def on(model: str, work: str, subjects: int, rows: int, drawn_from: str = "", **every: int) -> dict[str, Word]:
        data = runner.simulate(HERE / f"models/{drawn_from or model}.hunch", subjects, rows, **every)
        return {"file": HERE / f"models/{model}.hunch", "data": data, "subject": "subject", "work": work}

    if runner.wants(name := "surprise"):
        grid = {"grid": 32, "step": 0.01}
        yield Workload(name, 70 * 1200 * 32, "ns per row", on(name, "summaries", 70, 1200) | grid)
    if runner.wants(name := "refit"):
        yield Workload(name, 1000 * 1001 // 2 * 12, PER_ITERATION, on(name, "summaries", 1, 1000))
    if runner.wants(name := "baum_welch"):
        yield Workload(name, 64_000 * 20, PER_ITERATION, on(name, "summaries", 1, 64_000, "symbols", block=500))
    if runner.wants(name := "hierarchy"):
        yield Workload(name, 96, "µs per participant", on(name, "gradient", 96, 120, round=5))
    if runner.wants(name := "hierarchy_fit"):
        yield Workload(name, 96, "ms per participant", on("hierarchy", "fit", 96, 120, round=5) | {"starts": 8})
    if runner.wants(name := "hgf"):
        yield Workload(name, 640 * 250, "ns per row", on(name, "gradient", 640, 250))
    if runner.wants(name := "glm_hmm"):
        file = HERE / f"models/{name}.hunch"
        data = runner.simulate_on_regressors(file, 1, 10_000, 3)
        yield Workload(name, 10_000, "ns per row", {"file": file, "data": data, "work": "gradient"})


def check(workload: Workload, ours: list[float], peer: dict[str, Any]) -> str:
    """Stops the benchmark unless both computed the same."""
    theirs = peer["checksum"] if isinstance(peer["checksum"], list) else [peer["checksum"]]
    ours = ours[1:] if workload.settings["work"] == "summaries" else ours
    if workload.name == "hierarchy_fit":
        return f"optima {ours[0] - theirs[0]:+.2f}"
    tolerance = 1e-9
    if workload.name == "refit":
        theirs, tolerance = REFIT_SUMMARIES, 3e-7
    if peer["peer"] == "numpy-differences":
        theirs = theirs[:1]
    if not all(math.isclose(a, b, rel_tol=tolerance) for a, b in zip(ours[: len(theirs)], theirs, strict=True)):
        sys.exit(f"{workload.name}: hunch's checksum is {ours}, and {peer['peer']}'s is {theirs}")
    return "equal"


def time_peers(runner: Runner, name: str) -> list[dict[str, Any]]:
    data = runner.kernel_data()
    results = runner.kernel_peers(name, data, *(("--repeat", 1) if name == "hierarchy_fit" else ()))
    if runner.packages and name in PACKAGES:
        package, requirement = PACKAGES[name]
        python = runner.python(package, requirement, "pandas")
        # The JAX that a package pins may be too old to be held to AVX2.
        results += runner.lines("env", "-u", "XLA_FLAGS", python, HERE / f"packages/with_{package}.py", data)
    return results


def beside_peers(runner: Runner) -> None:
    peers: dict[str, list[dict[str, Any]]] = {}

    def row(workload: Workload) -> list[Word]:
        if workload.name not in peers:
            peers[workload.name] = time_peers(runner, workload.name)
        ours = runner.kernel(**workload.settings, seconds=2)
        size = workload.states, workload.points
        rivals = [peer for peer in peers[workload.name] if (peer.get("states"), peer.get("points")) == size]
        rivals.sort(key=lambda peer: peer["seconds"])
        checks = [check(workload, ours["checksum"], peer) for peer in rivals]
        others = ", ".join(f"{peer['peer']} {peer['seconds'] / ours['seconds']:.1f}x" for peer in rivals)
        times = [workload.in_units(timing["seconds"]) for timing in (ours, rivals[0])]
        return [workload.title, workload.unit, *times, others, checks[0]]

    header = ["workload", "unit", "hunch", "fastest peer", "times faster than", "checksum"]
    print_table(header, map(row, workloads(runner)))


def siblings(runner: Runner) -> None:
    def row(workload: Workload) -> list[Word]:
        return [workload.title, workload.unit, workload.in_units(runner.kernel(**workload.settings)["seconds"])]

    print_table(["sibling of", "unit", "hunch"], map(row, sibling_workloads(runner)))


def stepping(runner: Runner) -> None:
    """Observer::step, early and late in a sequence."""

    def row(name: str) -> list[Word]:
        model = HERE / f"models/{name}.hunch"
        data = runner.simulate(model, 1, 10_100)
        early, late = (runner.kernel(file=model, data=data, work="step", row=at)["seconds"] for at in (100, 10_000))
        return [model.name, early * 1e6, late * 1e6, late / early]

    print_table(["a step of", "µs at row 100", "µs at row 10,000", "ratio"], map(row, ["counts", "hgf", "surprise"]))
