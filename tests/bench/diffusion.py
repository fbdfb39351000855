"""Reaction times: the Wiener log likelihood beside Stan and JAX, and `sample` on a learning diffusion."""

import math
import random
import statistics
import sys
from functools import partial
from typing import Any

from runner import WORKLOADS, Runner, Word, print_table, processor_seconds
from sampling import SEEDS, read_rows

# For each parameter: its bounds, and the group's mean and sd of its logit.
GROUP = {
    "rate": (0, 1, -1.5, 0.5),
    "scale": (0, 10, -0.8, 0.4),
    "bound": (0.1, 5, -0.9, 0.3),
    "delay": (0, 1, -0.8, 0.3),
}


def gradient(runner: Runner) -> None:
    model, subjects, rows = WORKLOADS / "wiener.hunch", 96, 200
    data = runner.simulate(model, subjects, rows)
    script: list[Word] = [runner.python("samplers", "numpyro", "nutpie", "pandas"), "-m", "peers.wiener"]
    peers = runner.lines(*script, "jax", data)
    if beside_cmdstan := runner.in_conda("cmdstan"):
        peers += runner.lines(*beside_cmdstan, *script, "cmdstan", data)
    else:
        print("Left out: CmdStan, which comes from conda-forge. Install micromamba or conda.\n")
    ours = runner.kernel(file=model, data=data, subject="subject", work="gradient", seconds=2) | {"peer": "hunch"}

    def row(line: dict[str, Any]) -> list[Word]:
        # Stan cuts its series shorter.
        allowed = 1e-8 if line["peer"].startswith("Stan") else 1e-11
        pairs = zip(ours["checksum"], line["checksum"], strict=True)
        gap = max(abs(a - b) for a, b in pairs if b is not None) / (subjects * rows)
        if not gap <= allowed:
            sys.exit(
                f"wiener: hunch's checksum is {ours['checksum']}, and that of {line['peer']} is {line['checksum']}"
            )
        return [line["peer"], line["seconds"] * 1e9 / (subjects * rows), line["seconds"] / ours["seconds"], gap]

    print_table(
        ["wiener, with its gradient", "ns per row", "hunch is faster by", "gap per row"], map(row, [ours, *peers])
    )


def posterior(runner: Runner) -> None:
    model = WORKLOADS / "learning_diffusion.hunch"
    people, data, table, each = (runner.scratch / f"{name}.csv" for name in ("people", "trials", "table", "each"))
    draws = random.Random(1)
    truths = {
        name: [low + (high - low) / (1 + math.exp(-draws.gauss(mean, sd))) for _ in range(30)]
        for name, (low, high, mean, sd) in GROUP.items()
    }
    lines = [("subject", *truths), *zip(range(1, 31), *truths.values(), strict=True)]
    people.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    runner.hunch("simulate", model, "--params", people, "--rows", 200, "-o", data)
    words: list[Word] = ["sample", model, "--data", data, "-o", table, "--each", each]
    runner.hunch(*words, "--chains", 1, "--warmup", 20, "--draws", 20)  # This builds the model.

    def row(seed: int) -> list[Word]:
        seconds = processor_seconds(partial(runner.hunch, *words, "--seed", seed))
        rows, own = read_rows(table), read_rows(each)
        recovery = min(statistics.correlation(truths[name], [float(row[name]) for row in own]) for name in GROUP)
        ess, rhat = min(float(row["ess_bulk"]) for row in rows), max(float(row["rhat"]) for row in rows)
        return [seed, seconds, round(ess), f"{rhat:.3f}", recovery]

    header = ["learning_diffusion, seed", "CPU s", "least ESS", "R-hat", "least r with the truth"]
    print_table(header, map(row, SEEDS))


def beside_peers(runner: Runner) -> None:
    if runner.wants("wiener"):
        gradient(runner)
    if runner.wants("learning_diffusion"):
        posterior(runner)
