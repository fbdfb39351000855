"""`hunch sample` beside CmdStan, NumPyro and nutpie, in effective samples for each second of CPU time."""

import csv
import math
import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from runner import ROOT, WORKLOADS, Runner, Word, print_table, processor_seconds

EFFECTS = {"reversal": [], "tracking": [], "dictator": ["Persec", "Order"], "two_step": []}
SIMULATED = {"two_step"}
SEEDS = (1, 2, 3)
BRIEF_PEERS: list[Word] = ["--chains", 1, "--warmup", 400, "--draws", 400]


def read_rows(file: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(file.read_text().splitlines()))


def sample(runner: Runner, name: str, seed: int, *more: Word) -> dict[str, Any]:
    """What a peer's line has, for hunch. Its time also has the reading of the data, and the diagnostics."""
    output = runner.scratch / "posterior.csv"
    words: list[Word] = ["sample", WORKLOADS / f"{name}.hunch", "--data", runner.scratch / f"{name}.csv"]
    words += [*(more or ("--chains", 4, "--draws", 1000)), "--threads", 1, "--seed", seed, "-o", output]
    seconds = processor_seconds(partial(runner.hunch, *words, *(f"--effect={effect}" for effect in EFFECTS[name])))
    rows = [row for row in read_rows(output) if not row["parameter"].endswith(".typical")]
    ess = min(float(row["ess_bulk"]) for row in rows)
    return {
        "ess_per_s": ess / seconds,
        "min_ess": ess,
        "seconds": seconds,
        "max_rhat": max(float(row["rhat"]) for row in rows),
        "posterior": {row["parameter"]: (float(row["mean"]), float(row["sd"])) for row in rows},
    }


def checksum(runner: Runner, name: str) -> float:
    data, point, output = (runner.scratch / f"{name}{end}.csv" for end in ("", "-point", "-loglik"))
    runner.hunch("run", WORKLOADS / f"{name}.hunch", "--data", data, "--params", point, "--summary", "-o", output)
    return sum(float(row["loglik"]) for row in read_rows(output))


def measures(line: dict[str, Any]) -> list[Word]:
    return [line["ess_per_s"], round(line["min_ess"]), line["seconds"], f"{line['max_rhat']:.3f}"]


def workload_rows(runner: Runner, name: str, peers: dict[str, list[Word]]) -> Iterator[list[Word]]:
    runner.lines(*peers["numpyro"], "data", name, runner.scratch)
    loglik = checksum(runner, name)
    sample(runner, name, 1, "--chains", 1, "--warmup", 10, "--draws", 20)  # This builds the model.
    seeds = SEEDS[:1] if runner.brief else SEEDS
    runs = sorted((sample(runner, name, seed) for seed in seeds), key=lambda run: run["ess_per_s"])
    ours = runs[len(runs) // 2]
    yield [name, "hunch", *measures(ours), "", "", ""]
    for peer, words in peers.items():
        theirs = runner.lines(*words, peer, name, runner.scratch, *(BRIEF_PEERS if runner.brief else []))[0]
        if not math.isclose(loglik, theirs["checksum"], rel_tol=1e-9):
            sys.exit(f"{name}: hunch's checksum is {loglik}, and {peer}'s is {theirs['checksum']}")
        gap = max(abs(theirs["posterior"][row][0] - mean) / sd for row, (mean, sd) in ours["posterior"].items())
        ratio = ours["ess_per_s"] / theirs["ess_per_s"]
        yield [name, peer, *measures(theirs), f"{theirs['warmup_share']:.0%}", ratio, f"{gap:.2f}"]


def beside_peers(runner: Runner) -> None:
    names = [name for name in EFFECTS if runner.wants(name)]
    if not os.environ.get("HUNCH_REAL_DATA") and (real := [name for name in names if name not in SIMULATED]):
        print(f"Left out: {', '.join(real)}, as HUNCH_REAL_DATA names no folder. See tests/real_data/README.md.\n")
        names = [name for name in names if name in SIMULATED]
    if not names:
        return
    script: list[Word] = [runner.python("samplers", "numpyro", "nutpie", "pandas"), "-m", "peers.samplers"]
    peers = {"numpyro": script, "nutpie": script}
    # conda-forge's CmdStan needs its own compiler: Debian 12's does not link its TBB.
    if beside_cmdstan := runner.in_conda("cmdstan"):
        peers["cmdstan"] = beside_cmdstan + script
    else:
        print("Left out: CmdStan, which comes from conda-forge. Install micromamba or conda.\n")
    header = ["workload", "sampler", "ESS per s", "least ESS", "s", "R-hat", "warm-up", "hunch is faster by", "gap, sd"]
    print_table(header, (row for name in names for row in workload_rows(runner, name, peers)))


def studies(runner: Runner) -> None:
    """`recover --studies` on a Rescorla-Wagner learner, with a reversal every 40 trials."""
    design, group, output = (runner.scratch / f"{name}.csv" for name in ("reversals", "group", "power"))
    design.write_text("correct\n" + "".join(f"{('left', 'right')[row // 40 % 2]}\n" for row in range(200)))
    group.write_text("parameter,mean\nalpha.mean,-0.8\nalpha.sd,0.7\nbeta.mean,-1.8\nbeta.sd,0.5\n")
    words: list[Word] = ["recover", f"{ROOT}/models/reversal.hunch:rescorla_wagner", "--data", design, "-o", output]
    words += ["--posterior", group, "--effect", "alpha:group=0.5", "--threads", 2]
    runner.hunch(*words, "--studies", 1, "--subjects", 4)  # This builds the model.

    def row(count: int, subjects: int) -> list[Word]:
        usages = []
        seconds = processor_seconds(
            lambda: usages.append(runner.hunch(*words, "--studies", count, "--subjects", subjects))
        )
        effect = next(row for row in read_rows(output) if row["parameter"] == "alpha.group")
        return [count, subjects, usages[0].seconds, seconds, usages[0].megabytes, effect["power"], effect["coverage"]]

    header = ["studies", "learners of 200 trials", "s on 2 threads", "CPU s", "MB", "power", "coverage"]
    print_table(header, (row(*size) for size in ((100, 60), (2, 600))))
