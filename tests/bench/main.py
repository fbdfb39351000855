"""Prints hunch's speed and memory as Markdown tables. docs/performance.md gives the method."""

import argparse
import platform
import tempfile
from pathlib import Path

import commands
import kernels
import limits
from workshop import ROOT, Workshop

PARTS = {
    "kernels": kernels.beside_peers,
    "siblings": kernels.siblings,
    "structure": commands.structure,
    "latency": commands.latency,
    "files": commands.files,
    "scaling": commands.scaling,
    "threads": commands.threads,
    "regress": commands.regress,
    "limits": limits.at_and_past,
}
USUAL = [part for part in PARTS if part != "limits"]


def processor() -> str:
    names = [line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")]
    return f"{len(names)} cores of {names[0].partition(':')[2].strip()}" if names else platform.machine()


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("tree", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all but limits by default"
    )
    parser.add_argument(
        "--only", nargs="+", metavar="WORKLOAD", help="of the kernels (W1 to W5, W4fit) or of the limits"
    )
    parser.add_argument("--packages", action="store_true", help="also install and time dynamax, pymdp and pyhgf")
    parser.add_argument(
        "--peers", type=Path, default=ROOT.parent / "shared/peers", help="the folder with peers.py and its workloads"
    )
    options = parser.parse_args()
    if unknown := [part for part in options.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(PARTS)}")
    print(f"{processor()}\n")
    with tempfile.TemporaryDirectory() as scratch:
        shop = Workshop(options.tree.resolve(), Path(scratch), options.peers.resolve(), options.only, options.packages)
        for part in options.parts or (["kernels"] if options.only else USUAL):
            PARTS[part](shop)


if __name__ == "__main__":
    main()
