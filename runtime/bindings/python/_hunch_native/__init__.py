"""The installation that pip puts in this folder. It is apart from `hunch`, so that the command imports no pandas."""

import os
import shutil
import sys
from pathlib import Path


def prefix() -> Path:
    """The folder with bin/hunch: this one or, in a checkout, the build tree whose hunch is on the path."""
    here = Path(__file__).parent
    if (here / "bin/hunch").exists():
        return here
    found = shutil.which("hunch")
    if found and (tree := Path(found).resolve().parents[1]).joinpath("include/hunch").exists():
        return tree
    raise ImportError("the hunch program is missing; install the package with pip, which builds it")


def main() -> None:
    os.execv(prefix() / "bin/hunch", ["hunch", *sys.argv[1:]])
