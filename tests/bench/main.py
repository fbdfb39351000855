"""Prints hunch's speed and memory as Markdown tables. docs/performance.md gives the method."""

import argparse
import platform
import tempfile
from pathlib import Path

import against
import commands
import diffusion
import kernels
import large_models
import limits
import parameters
import sampling
from runner import Runner

PARTS = {
    "kernels": kernels.beside_peers,
    "siblings": kernels.siblings,
    "stepping": kernels.stepping,
    "parameters": parameters.growth,
    "structure": commands.structure,
    "latency": commands.latency,
    "large": large_models.fits,
    "files": commands.files,
    "scaling": commands.scaling,
    "threads": commands.threads,
    "regress": commands.regress,
    "limits": limits.at_and_past,
    "sampling": sampling.beside_peers,
    "studies": sampling.studies,
    "diffusion": diffusion.beside_peers,
    "against": against.another_build,
}
USUAL = [part for part in PARTS if part not in ("limits", "sampling", "studies", "diffusion", "against")]


def processor() -> str:
    names = [line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")]
    return f"{len(names)} cores of {names[0].partition(':')[2].strip()}" if names else platform.machine()


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("tree", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all but the last five by default"
    )
    parser.add_argument(
        "--only",
        nargs="+",
        metavar="WORKLOAD",
        help="those of tests/bench/workloads/README.md, or of the limits; with --against, also shipped models' files",
    )
    parser.add_argument("--packages", action="store_true", help="also install and time dynamax, pymdp and pyhgf")
    parser.add_argument("--brief", action="store_true", help="in sampling: one short chain of each peer, and one seed")
    parser.add_argument(
        "--against",
        type=Path,
        metavar="TREE",
        help="times this build beside another, which has bin/hunch and tests/bench/bench",
    )
    options = parser.parse_args()
    if unknown := [part for part in options.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(PARTS)}")
    if options.against and not (options.against / "tests/bench/bench").is_file():
        parser.error(
            f"there is no {options.against}/tests/bench/bench; build it with ./dev bench --help in that checkout"
        )
    print(f"{processor()}\n")
    with tempfile.TemporaryDirectory() as scratch:
        other = options.against and options.against.resolve()
        runner = Runner(options.tree.resolve(), Path(scratch), options.only, options.packages, other, options.brief)
        for part in options.parts or (["against"] if other else ["kernels"] if options.only else USUAL):
            PARTS[part](runner)


if __name__ == "__main__":
    main()
