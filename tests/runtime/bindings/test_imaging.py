"""The tools of imaging read what `hunch export` writes."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from nilearn.glm.first_level import compute_regressor, make_first_level_design_matrix


@pytest.fixture
def exported(trials, typed):
    """Exports the trials, and gives the first subject's onsets and centred readout."""
    trials.assign(onset=np.tile(np.arange(40) * 6.0, 3)).to_csv("timed.csv", index=False)
    given = "learners.hunch:free --data timed.csv --set rate=0.3 --set noise=0.1"
    for form in ("bids", "spm"):
        line = f"hunch export {given} --duration 1.5 --unmodulated outcome --as {form} -o {form}"
        subprocess.run(line.split(), check=True, capture_output=True)
    values = typed(f"run {given}").probability[:40]
    return np.arange(40) * 6.0, (values - values.mean()).to_numpy()


def test_nilearn_builds_a_design_matrix(exported):
    onsets, values = exported
    events = pd.read_csv("bids/sub-007_task-free_events.tsv", sep="\t")
    times = np.arange(130) * 2.0
    design = make_first_level_design_matrix(times, events, hrf_model="spm", drift_model=None)
    assert list(design.columns) == ["outcome", "probability", "constant"]
    for name, heights in [("outcome", np.ones(40)), ("probability", values)]:
        expected, _ = compute_regressor(np.array([onsets, np.full(40, 1.5), heights]), "spm", times)
        np.testing.assert_allclose(design[name], expected[:, 0], atol=1e-12)


@pytest.mark.not_on_windows("it needs Octave")
def test_octave_loads_the_shapes_that_spm_documents(exported):
    Path("script").write_text("""
load('spm/sub-007_task-free_conditions.mat');
assert(names, {'outcome'});
assert(onsets, {(0:39) * 6});
assert(durations, {repmat(1.5, 1, 40)});
assert(isstruct(pmod) && isequal(size(pmod), [1 1]));
assert(pmod(1).name, {'probability'});
assert(pmod(1).poly, {1});
assert(iscell(pmod(1).param) && isequal(size(pmod(1).param{1}), [1 40]));
printf('%.17g ', pmod(1).param{1});
""")
    done = subprocess.run(["octave-cli", "script"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    np.testing.assert_allclose([float(number) for number in done.stdout.split()], exported[1], atol=1e-15)
