"""What the installed command has to do alike on every system."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pytest

import hunch

Typed = Callable[[str], pd.DataFrame]


def names_here() -> set[str]:
    return {path.name for path in Path().iterdir()}


def test_arguments_may_be_in_any_script(typed: Typed) -> None:
    Path("模型.hunch").write_text("input outcome : 0..1 param λ = 1 readout y = λ", encoding="utf-8")
    shutil.copy("trials.csv", "試行.csv")
    assert list(typed("run 模型.hunch --data 試行.csv --grid λ=2,3").y.unique()) == [2, 3]
    subprocess.run(["hunch", "run", "模型.hunch", "--data", "試行.csv", "-o", "結果.csv"], check=True)
    assert set(pd.read_csv("結果.csv").model) == {"模型"}


def test_the_cache_and_temporary_files_may_be_in_any_folder(typed: Typed, monkeypatch: pytest.MonkeyPatch) -> None:
    (home := Path("山田 Zoë").absolute()).mkdir()
    for variable in ("HUNCH_CACHE", "TMPDIR", "TMP"):
        monkeypatch.setenv(variable, str(home))
    done = subprocess.run(
        ["hunch", "run", "learners.hunch:free", "--data", "trials.csv", "-o", "rows.mat"], capture_output=True
    )
    assert (done.returncode, done.stderr.count(b"warning")) == (0, 0), done.stderr
    assert [path.is_file() for path in home.glob("*/*")] == [True]
    Path("echo.hunch").write_text(
        "input probability : real param mean = 0 response probability ~ normal(mean, 1) readout y = probability"
    )
    expected = typed("run learners.hunch:free --data trials.csv").probability
    assert list(hunch.load("echo.hunch").likelihood("rows.mat").subjects) == ["007", "7", "1.10"]
    assert list(typed("run echo.hunch --data rows.mat").y) == list(expected)


def test_wildcards_expand(trials: pd.DataFrame) -> None:
    Path("données").mkdir()
    for number, (_, rows) in enumerate(trials.groupby("subject", sort=False)):
        rows.to_csv(f"données/{number}.csv", index=False)
    Path("données/.hidden.csv").touch()
    Path("données/notes.txt").touch()
    line = "hunch run learners.hunch:free --summary --data "
    expected = subprocess.check_output(line + "trials.csv", shell=True)
    for pattern in ("données/*.csv", Path("d*s/?.csv")):
        assert subprocess.check_output(f"{line}{pattern}", shell=True) == expected


def test_an_output_is_replaced_and_no_journal_is_left() -> None:
    Path("fits.csv").write_text("old\n" * 1000)
    before = names_here()
    words = ["hunch", "fit", "learners.hunch", "--data", "trials.csv"]
    expected = subprocess.check_output(words)
    for _ in range(2):
        subprocess.run([*words, "-o", "fits.csv"], check=True)
        assert Path("fits.csv").read_bytes() == expected
        assert names_here() == before | {"fits.csv.record.json"}


def test_a_seed_has_64_bits(typed: Typed) -> None:
    low, high = (typed(f"simulate learners.hunch:free --rows 5 --seed {seed}") for seed in (1, 2**32 + 1))
    assert list(low.estimate) != list(high.estimate)
