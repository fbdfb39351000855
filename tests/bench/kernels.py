"""The compiled models alone, on one core: the five workloads beside their peers, and a sibling of each."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workshop import HERE, Word, Workshop, print_table

SECONDS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3}
PER_ITERATION = "ns per row and iteration"
PACKAGES = {
    "W3": ("dynamax", "dynamax==1.0.3"),
    "W4": ("pymdp", "inferactively-pymdp==1.0.5"),
    "W5": ("pyhgf", "pyhgf==0.2.12"),
}
# The language cannot read W2's checksum, so the workload states these two summaries of the same fits.
W2_SUMMARIES = [1729.40788, 0.2266769]


@dataclass
class Workload:
    name: str
    units: int
    unit: str
    settings: dict[str, Word]
    states: int | None = None


def workloads(peers: Path, data: Path) -> list[Workload]:
    def on(number: int, file: str, work: str, **more: Word) -> dict[str, Word]:
        return {"file": peers / f"w{number}.hunch", "data": data / file, "work": work, **more}

    first_sequence = (data / "roving.csv").read_text().splitlines(keepends=True)[:801]
    (data / "first.csv").write_text("".join(first_sequence))
    return [
        Workload(
            "W1", 2_560_000, "ns per row", on(1, "roving.csv", "summaries", subject="sequence", grid=16, step=0.02)
        ),
        Workload("W2", 4_131_304, PER_ITERATION, on(2, "first.csv", "summaries")),
        Workload("W3", 3_200_000, PER_ITERATION, on(3, "roving.csv", "summaries", model="k4"), 4),
        Workload("W3", 3_200_000, PER_ITERATION, on(3, "roving.csv", "summaries", model="k16"), 16),
        Workload("W4", 145, "µs per participant", on(4, "hierarchy.csv", "gradient", subject="participant")),
        Workload("W4fit", 145, "ms per participant", on(4, "hierarchy.csv", "fit", subject="participant", starts=8)),
        Workload("W5", 320_000, "ns per row", on(5, "hgf.csv", "gradient", subject="participant")),
    ]


def check(workload: Workload, ours: list[float], peer: dict[str, Any]) -> str:
    """Stops the benchmark unless both computed the same."""
    theirs = peer["checksum"] if isinstance(peer["checksum"], list) else [peer["checksum"]]
    ours = ours[1:] if workload.settings["work"] == "summaries" else ours
    if workload.name == "W4fit":
        return f"optima {ours[0] - theirs[0]:+.2f}"
    tolerance = 1e-9
    if workload.name == "W2":
        theirs, tolerance = W2_SUMMARIES, 3e-7
    if peer["peer"] == "numpy-differences":
        theirs = theirs[:1]
    if not all(math.isclose(a, b, rel_tol=tolerance) for a, b in zip(ours[: len(theirs)], theirs, strict=True)):
        sys.exit(f"{workload.name}: hunch's checksum is {ours}, and {peer['peer']}'s is {theirs}")
    return "equal"


def time_peers(shop: Workshop, name: str, data: Path) -> list[dict[str, Any]]:
    once = ("--participants", 145, "--repeat", 1) if name == "W4fit" else ()
    results = shop.peers_script("run", name, "--data", data, *once)
    if shop.packages and name in PACKAGES:
        package, requirement = PACKAGES[name]
        results += shop.lines(shop.python(package, requirement, "pandas"), HERE / f"packages/with_{package}.py", data)
    return results


def beside_peers(shop: Workshop) -> None:
    def rows(data: Path) -> Iterator[list[Word]]:
        peers: dict[str, list[dict[str, Any]]] = {}
        for workload in workloads(shop.peers, data):
            if shop.only and workload.name not in shop.only:
                continue
            if workload.name not in peers:
                peers[workload.name] = time_peers(shop, workload.name, data)
            ours = shop.kernel(**workload.settings, seconds=2)
            scale = workload.units * SECONDS[workload.unit[:2]]
            rivals = [peer for peer in peers[workload.name] if peer.get("states") == workload.states]
            rivals.sort(key=lambda peer: peer["seconds"])
            checks = [check(workload, ours["checksum"], peer) for peer in rivals]
            others = ", ".join(f"{peer['peer']} {peer['seconds'] / ours['seconds']:.1f}x" for peer in rivals)
            title = workload.name + (f", {workload.states} states" if workload.states else "")
            yield [title, workload.unit, ours["seconds"] / scale, rivals[0]["seconds"] / scale, others, checks[0]]

    if data := shop.peers_data():
        print_table(["workload", "unit", "hunch", "fastest peer", "times faster than", "checksum"], rows(data))


def siblings(shop: Workshop) -> None:
    def time(name: str, units: int, unit: str, data: Path, work: str, **more: Word) -> list[Word]:
        model = HERE / f"models/{name}.hunch"
        seconds = shop.kernel(file=model, data=data, subject="subject", work=work, **more)["seconds"]
        return [f"{name}.hunch, {work}", unit, seconds / units / SECONDS[unit[:2]]]

    def draw(name: str, subjects: int, rows: int, **every: int) -> Path:
        return shop.simulate(HERE / f"models/{name}.hunch", subjects, rows, **every)

    def rows() -> Iterator[list[Word]]:
        tones = draw("surprise", 70, 1200)
        yield ["W1", *time("surprise", 70 * 1200 * 32, "ns per row", tones, "summaries", grid=32, step=0.01)]
        yield ["W2", *time("refit", 1000 * 1001 // 2 * 12, PER_ITERATION, draw("refit", 1, 1000), "summaries")]
        blocks = draw("symbols", 1, 64_000, block=500)
        yield ["W3", *time("baum_welch", 64_000 * 20, PER_ITERATION, blocks, "summaries")]
        rounds = draw("hierarchy", 96, 120, round=5)
        yield ["W4", *time("hierarchy", 96, "µs per participant", rounds, "gradient")]
        yield ["W4fit", *time("hierarchy", 96, "ms per participant", rounds, "fit", starts=8)]
        yield ["W5", *time("hgf", 640 * 250, "ns per row", draw("hgf", 640, 250), "gradient")]

    print_table(["sibling of", "model", "unit", "hunch"], rows())
