import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hunch
from hunch import _options
from hunch._keywords import with_keywords


def assert_same(got, expected):
    pd.testing.assert_frame_equal(got, expected, check_exact=True)


def test_run_equals_the_command_line(models, trials, typed, capsys):
    got = models["free"].run(trials, grid={"rate": np.array([0.1, 1 / 3])}, where={"outcome": [0, 1]})
    assert_same(got, typed("run learners.hunch:free --data trials.csv --grid rate=0.1,0.3333333333333333"))
    assert capsys.readouterr().err == got.attrs["notes"]
    assert got.attrs["notes"].startswith("3 subjects (by column 'subject'), 120 rows\n")


def test_fit_and_compare_equal_the_command_line(models, trials, typed):
    fits = models.fit(trials, seed=2)
    assert_same(fits, typed("fit learners.hunch --data trials.csv --seed 2"))
    ranking = typed("compare learners.hunch --data trials.csv --seed 2 --evidence aic")
    assert_same(models.compare("trials.csv", seed=2, evidence="aic"), ranking)
    assert_same(hunch.compare(fits, evidence="aic"), ranking)
    assert list(models.run(trials, params=fits, summary=True).loglik) == list(fits.loglik)


def test_simulate_and_recover_equal_the_command_line(models, typed):
    for command in ("simulate", "recover"):
        got = getattr(models["free"], command)(subjects=2, rows=30, set={"noise": 0.2})
        expected = typed(f"{command} learners.hunch:free --subjects 2 --rows 30 --set noise=0.2")
        assert_same(got, expected.astype({"subject": int}))


def test_regress_takes_columns_or_arrays(models, trials, typed):
    trials = trials.dropna().assign(late=lambda frame: frame.estimate**2)[["subject", "outcome", "estimate", "late"]]
    trials.to_csv("signals.csv", index=False)
    expected = typed("regress learners.hunch --data signals.csv --signals estimate:late")
    assert_same(models.regress(trials, "estimate:late"), expected)
    arrays = {name: rows[["estimate", "late"]].to_numpy() for name, rows in trials.groupby("subject")}
    assert list(models.regress(trials, arrays).log_bayes_factor) == list(expected.log_bayes_factor)


def test_predict_and_export_equal_the_command_line(models, trials, typed):
    free = models["free"]
    fits = free.fit(trials, output="fits.csv")
    expected = typed("predict learners.hunch:free --data trials.csv --params fits.csv --by outcome --replicates 9")
    assert_same(free.predict(trials, params=fits, by=["outcome"], replicates=9), expected)
    trials.assign(onset=np.arange(120) * 2.5).to_csv("timed.csv", index=False)
    line = "hunch export learners.hunch:free --data timed.csv --params fits.csv --as fsl -o typed"
    subprocess.run(line.split(), check=True)
    folders = free.export("timed.csv", "called", params=fits, as_="fsl"), Path("typed")
    ours, theirs = ({path.name: path.read_text() for path in folder.rglob("*.txt")} for folder in folders)
    assert len(ours) == 3
    assert ours == theirs
    with pytest.raises(hunch.UsageError, match="as_="):
        free.export("timed.csv", "called", params=fits, as_="afni")


def test_text_stays_text(models, trials):
    got = models["free"].run(trials, keep="site", summary=True, quiet=True)
    assert list(got.subject) == ["007", "7", "1.10"]
    assert list(got.site) == ["=süd, 1", "01", "01"]
    drawn = models["free"].simulate(trials.rename(columns={"subject": "Participant"}), replay="outcome")
    assert list(drawn.Participant) == list(trials.subject)


def test_frames_come_in_many_forms(models, trials):
    free = models["free"]
    expected = free.run(trials)
    assert_same(free.run(trials.set_index("subject"), align=False), expected)
    assert_same(free.run(trials.convert_dtypes().astype({"outcome": bool, "subject": "category"})), expected)
    assert_same(free.run([trials[:50], trials[50:]]), expected)
    assert_same(
        free.run({name: rows.drop(columns="subject") for name, rows in trials.groupby("subject", sort=False)}), expected
    )
    keys = trials.assign(outcome=0, key=trials.outcome.map({0: "f", 1: "j"}))
    assert_same(free.run(keys, column={"outcome": "key"}, recode={"outcome": {"f": 0, "j": 1}}), expected)


def test_models_are_chosen_joined_and_written_as_text(models, trials):
    assert models.names == ("free", "fixed")
    assert hunch.load("learners.hunch:fixed").names == ("fixed",)
    assert "rate   in [0, 1] = 0.3 ~ beta(2, 3)" in repr(models["free"])
    copy = hunch.load('import "learners.hunch"  # import "nothing"\nmodel copy extends fixed {}')
    fits = (copy + models["fixed"]).run(trials, summary=True)
    assert list(fits.model) == ["copy"] * 3 + ["fixed"] * 3
    assert list(fits.loglik[:3]) == list(fits.loglik[3:])
    assert hunch.load("input x : real readout y = x", name="echo").names == ("echo",)
    assert "delta_rule" in hunch.load(hunch.examples() / "tracking.hunch").names


def test_errors_have_the_command_lines_message(models, trials):
    def said(*words):
        message = subprocess.run(["hunch", *words], capture_output=True, encoding="utf-8").stderr
        return with_keywords(message.removeprefix("error: ").rstrip())

    Path("model.hunch").write_text("readout y = x")
    with pytest.raises(hunch.HunchError) as caught:
        hunch.load("readout y = x")
    assert str(caught.value) == said("check", "model.hunch")

    trials.loc[3, "outcome"] = 2
    trials.to_csv("data.csv", index=False)
    with pytest.raises(hunch.HunchError, match=r"^data\.csv:5: '2'") as caught:
        models.run(trials)
    assert said("run", "learners.hunch", "--data", "data.csv").endswith(f"error: {caught.value}")

    with pytest.raises(hunch.HunchError, match=r"absent\.hunch"):
        hunch.load("my absent.hunch")
    with pytest.raises(hunch.UsageError, match=r"no option strats=.*starts="):
        models.fit(trials, strats=3)
    with pytest.raises(hunch.UsageError, match="comma"):
        models.run(trials, where={"site": "=süd, 1"})
    with pytest.raises(hunch.UsageError, match="choose among free, fixed"):
        models.simulate(rows=3)


def test_warnings_and_failed_fits_keep_the_table(models, trials):
    with pytest.warns(hunch.HunchWarning, match="holds only 1") as caught:
        models["free"].run(trials.assign(outcome=1))
    assert caught[0].filename == __file__
    with pytest.warns(hunch.HunchWarning, match="some fits failed"):
        fits = models["free"].fit(trials, set={"noise": 0}, output="fits.csv")
    assert list(fits.status) == ["failed"] * 3
    with pytest.raises(hunch.HunchError, match="no column 'outcome'"):
        models["free"].fit(trials.drop(columns="outcome"), output="fits.csv")


@pytest.mark.not_on_windows("it uses POSIX's signals and process groups")
def test_ctrl_c_stops_hunch_and_leaves_nothing(models, tmp_path):
    models["free"].fit("trials.csv")  # So that no compiler is running.
    script = "import hunch; hunch.load('learners.hunch:free').fit('trials.csv', starts=10**7)"
    (scratch := tmp_path / "scratch").mkdir()
    environment = os.environ | {"PYTHONPATH": str(Path(hunch.__file__).parents[1]), "TMPDIR": str(scratch)}
    with subprocess.Popen(
        [sys.executable, "-c", script],
        env=environment,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as python:
        assert "3 subjects" in python.stderr.readline()
        python.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in python.communicate(timeout=120)[1]
    assert not list(scratch.iterdir())
    with pytest.raises(ProcessLookupError):
        os.killpg(python.pid, 0)


@pytest.mark.parametrize(
    "command", ["run", "simulate", "fit", "sample", "compare", "recover", "regress", "predict", "export"]
)
def test_the_typed_keywords_are_the_options(command):
    options = set(
        re.findall(
            r"(?m)^  (?:-o, )?--([\w-]+)", subprocess.check_output(["hunch", command, "--help"], encoding="utf-8")
        )
    )
    keywords = getattr(_options, f"{command.title()}Options").__annotations__
    positional = {"data", "fits", "signals", "signal-file"} | {{"sample": "shard", "export": "output"}.get(command)}
    assert {keyword.rstrip("_").replace("_", "-") for keyword in keywords} - {"quiet"} == options - positional
