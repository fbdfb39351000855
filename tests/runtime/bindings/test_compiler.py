"""The compiler that comes with the package."""

import os
import subprocess
from pathlib import Path

import pytest

from _hunch_native import program


@pytest.fixture
def alone(tmp_path):
    """Runs hunch with nothing on the path."""

    def run(*words):
        environment = os.environ | {"PATH": str(tmp_path), "HUNCH_CXX": "", "HUNCH_CACHE": str(tmp_path / "cache")}
        return subprocess.run([program(), *words], env=environment, capture_output=True, encoding="utf-8")

    return run


def test_with_no_other_compiler_it_gives_the_same_bytes(alone, tmp_path):
    words = ["fit", "learners.hunch:free", "--data", "trials.csv"]
    assert alone(*words).stdout == subprocess.check_output([program(), *words], encoding="utf-8")
    assert all(path.is_file() for path in (tmp_path / "cache").glob("*/*"))


def test_the_doctor_names_it_and_a_fitter_says_what_it_needs(alone):
    doctor = alone("doctor")
    assert doctor.returncode == 0
    assert str(Path("ziglang/zig")) in doctor.stdout
    refused = alone("compile", "learners.hunch:free", "--exe")
    assert refused.returncode == 1
    assert "g++ or clang++" in refused.stderr.splitlines()[-1]
