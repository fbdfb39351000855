import io
import os
import subprocess

import numpy as np
import pandas as pd
import pytest

import hunch

LEARNERS = """
input outcome : 0..1 ~ bernoulli(0.7)
input estimate : real
param noise in [0, 1] = 0.1
memory value start 0.5 step prev(value) + rate * (outcome - prev(value))
response estimate ~ normal(value, noise)
readout probability = value
model free { param rate in [0, 1] = 0.3 ~ beta(2, 3) }
model fixed { let rate = 0.1 }
"""


@pytest.fixture(autouse=True)
def trials(tmp_path, monkeypatch):
    """Also leaves learners.hunch and trials.csv in the current folder, which has an awkward name."""
    folder = tmp_path / "Zoë's $study"
    folder.mkdir()
    monkeypatch.chdir(folder)
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"subject": np.repeat(["007", "7", "1.10"], 40), "outcome": random.integers(0, 2, 120)})
    learned = frame.groupby("subject")["outcome"].transform(lambda outcomes: outcomes.ewm(alpha=0.3).mean())
    frame["estimate"] = learned + random.normal(0, 0.1, 120)
    frame.loc[5, "estimate"] = np.nan
    frame["site"] = np.repeat(["=süd, 1", "01", "01"], 40)
    frame.to_csv("trials.csv", index=False)
    (folder / "learners.hunch").write_text(LEARNERS)
    return frame


@pytest.fixture
def models(trials):
    return hunch.load("learners.hunch")


@pytest.fixture
def typed():
    """The table that a command line prints."""

    def run(line):
        printed = subprocess.run(["hunch", *line.split()], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
        table = pd.read_csv(io.StringIO(printed), dtype={"subject": str})
        cells = pd.read_csv(io.StringIO(printed), dtype=str)
        return table.assign(**{name: list(map(float, cells[name])) for name in table.select_dtypes(float)})

    return run


def pytest_runtest_setup(item: pytest.Item) -> None:
    if os.name == "nt" and (mark := item.get_closest_marker("not_on_windows")):
        pytest.skip(f"{item.name}: {mark.args[0]}")


def pytest_sessionfinish(session):
    """A test that is skipped has not passed, unless it cannot apply."""
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped", [])
    if any(os.name != "nt" or "not_on_windows" not in report.keywords for report in skipped):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
