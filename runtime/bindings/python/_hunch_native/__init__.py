"""The installation that pip puts in this folder. It is apart from `hunch`, so that the command imports no pandas."""

import os
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

_ON_WINDOWS = os.name == "nt"
_PROGRAM = "bin/hunch.exe" if _ON_WINDOWS else "bin/hunch"

# hunch builds models with this where the system has no compiler.
if (_zig := find_spec("ziglang")) and _zig.origin:
    os.environ.setdefault("HUNCH_ZIG", str(Path(_zig.origin).with_name("zig")))


def prefix() -> Path:
    """The folder with bin/hunch: this one or, in a checkout, the build tree whose hunch is on the path."""
    here = Path(__file__).parent
    if (here / _PROGRAM).exists():
        return here
    found = shutil.which("hunch")
    if found and (tree := Path(found).resolve().parents[1]).joinpath("include/hunch").exists():
        return tree
    raise ImportError("the hunch program is missing; install the package with pip")


def program() -> Path:
    return prefix() / _PROGRAM


def library() -> Path:
    return prefix() / ("lib/libhunch_embed.dll" if _ON_WINDOWS else "lib/libhunch_embed.so")


def main() -> None:
    if not _ON_WINDOWS:
        os.execv(program(), ["hunch", *sys.argv[1:]])
    # Windows cannot replace a process. Ctrl-C reaches both, and is for hunch to answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call([str(program()), *sys.argv[1:]]))
