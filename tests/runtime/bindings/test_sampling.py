import gc
import pickle
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hunch

# So few draws, of three subjects, rightly bring warnings.
pytestmark = pytest.mark.filterwarnings("ignore::hunch.HunchWarning")
SHORT = {"chains": 2, "warmup": 60, "draws": 100}


def assert_same(got, expected):
    pd.testing.assert_frame_equal(got, expected, check_exact=True, check_dtype=False)


def test_sample_equals_the_command_line(models, trials, typed):
    got = models["free"].sample(trials, effect="rate:site", prior={"rate.sd": "normal(0, 0.5)"}, keep="site", **SHORT)
    expected = typed(
        "sample learners.hunch:free --data trials.csv --effect rate:site --prior rate.sd=normal(0,0.5) --keep site "
        "--chains 2 --warmup 60 --draws 100 --each each.csv --save draws.csv"
    )
    assert_same(got.table, expected)
    assert list(got.subjects.subject) == ["007", "7", "1.10"]
    assert list(got.subjects.site) == ["=süd, 1", "01", "01"]
    assert got.subjects.rate.to_numpy() == pytest.approx(pd.read_csv("each.csv").rate, rel=1e-14)
    saved = pd.read_csv("draws.csv", dtype=str).map(float)
    assert_same(got.draws, saved)
    assert got.draws["rate[007]"].mean() == pytest.approx(got.subjects.rate[0], rel=1e-12)
    assert "effect of site" in got.notes
    again = models["free"].sample(trials, effect="rate:site", posterior=got.draws)
    assert_same(again.table, got.table)
    assert_same(again.draws, got.draws)
    assert list(models["free"].run(trials, params=got.subjects, summary=True).subject) == ["007", "7", "1.10"]


@pytest.mark.parametrize(
    "options", [{"effect": "site"}, {"within": "half", "common": "noise"}, {"separate": True}], ids=",".join
)
def test_arviz_summarises_to_the_same_numbers(models, trials, options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It announces its next version.
        import arviz
    got = models["free"].sample(trials.assign(half=np.arange(120) % 40 // 20), **options, **SHORT)
    data = got.to_arviz()
    summary = arviz.summary(data, round_to="none")
    table = got.table.set_index("parameter").rename(columns={"rhat": "r_hat", "mcse": "mcse_mean"})
    for column in ("mean", "sd", "mcse_mean", "ess_bulk", "ess_tail", "r_hat"):
        assert summary.loc[table.index, column].to_numpy() == pytest.approx(table[column], rel=1e-8), column
    assert data.posterior["rate"].mean(["chain", "draw"]).to_numpy() == pytest.approx(got.subjects.rate, rel=1e-12)
    assert data.posterior["subject"][0] == ("007,0" if "within" in options else "007")
    assert data.sample_stats["diverging"].sum() == got.draws[".divergent"].sum()


def test_arviz_is_optional(models, trials, monkeypatch):
    monkeypatch.setitem(sys.modules, "arviz", None)
    with pytest.raises(ImportError, match="pip install arviz"):
        models["free"].sample(trials, **SHORT).to_arviz()


def test_several_models_are_told_apart_and_ranked(models, trials):
    both = models.sample(trials, save="draws.csv", **SHORT)
    with pytest.raises(hunch.UsageError, match="choose among free, fixed"):
        _ = both.draws
    Path("draws.fixed.csv").unlink()
    assert "rate.mean" in both["free"].draws
    assert "rate.mean" not in both["fixed"].draws
    assert set(both["fixed"].table.model) == set(both["fixed"].subjects.model) == {"fixed"}
    ranking = hunch.compare(both)
    assert list(ranking.model) == ["free", "fixed"]
    assert ranking.elpd_loo[0] == pytest.approx(both["free"].subjects.elpd_loo.sum(), rel=1e-12)


def test_a_posterior_is_drawn_and_predicts(models, trials):
    both = models.sample(trials, effect="site", **SHORT)
    assert {"free-effects", "free-by-site", "fixed-priors"} <= set(hunch.report(both))
    assert not [name for name in hunch.report(both["free"]) if name.startswith("fixed")]
    predicted = models.predict(trials, posterior=both, replicates=9)
    assert set(predicted.model) == {"free", "fixed"}
    assert_same(models.predict(trials, posterior=pickle.loads(pickle.dumps(both)), replicates=9), predicted)
    assert_same(models.run(trials, params=both), models.run(trials, params=both.subjects))


def test_whole_studies_are_recovered_as_on_the_command_line(models, trials, typed):
    free, short = models["free"], {"chains": 1, "warmup": 40, "draws": 50}
    pilot = free.sample(trials, save="pilot.csv", **short)
    got = free.recover(rows=20, studies=2, subjects=[4, 6], effect={"rate:group": 1}, posterior=pilot, **short)
    expected = typed(
        "recover learners.hunch:free --rows 20 --studies 2 --subjects 4,6 --effect rate:group=1 --posterior pilot.csv "
        "--chains 1 --warmup 40 --draws 50"
    )
    assert_same(got, expected)
    assert got.power.dtype == got.coverage.dtype == float


def test_a_posterior_shows_itself_and_outlives_its_files(models, trials, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    got = models["free"].sample(trials, **SHORT)
    assert repr(got).startswith("Posterior of free on 3 subjects\n")
    assert "<td>rate.typical</td>" in got._repr_html_()
    stored, mean = pickle.dumps(got), got.table["mean"][0]
    del got
    gc.collect()
    assert not list(scratch.iterdir())
    assert pickle.loads(stored).draws["noise.mean"].mean() == pytest.approx(mean, rel=1e-12)
