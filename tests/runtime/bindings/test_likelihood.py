import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import hunch
from _hunch_native import prefix


@pytest.fixture
def likelihood(models, trials):
    return models["free"].likelihood(trials)


def by_hand(rows, noise, rate):
    value, total = 0.5, 0
    for outcome, estimate in zip(rows.outcome, rows.estimate, strict=True):
        value += rate * (outcome - value)
        total += 0 if np.isnan(estimate) else stats.norm.logpdf(estimate, value, noise)
    return total


def test_value_and_gradient_are_right(likelihood, trials):
    assert (likelihood.names, likelihood.bounds) == (("noise", "rate"), [(0, 1), (0, 1)])
    assert list(likelihood.start) == [0.1, 0.3]
    rows, point = trials[trials.subject == "007"], np.array([0.2, 0.4])
    value, gradient = likelihood["007"].with_gradient(point)
    assert value == pytest.approx(by_hand(rows, *point), rel=1e-12)
    slopes = [(by_hand(rows, *(point + step)) - by_hand(rows, *(point - step))) / 2e-6 for step in 1e-6 * np.eye(2)]
    assert gradient == pytest.approx(slopes, rel=1e-6)
    assert likelihood({"rate": 0.4, "noise": 0.2}) == sum(one(point) for one in likelihood)
    assert likelihood[7](point) != value


def test_a_simplex_is_given_entry_by_entry(tmp_path):
    (tmp_path / "die.hunch").write_text(
        "input face : 1..4\n"
        "param p : real[1..4] in simplex = [0.5, 0, 0.25, 0.25] ~ dirichlet([2, 1, 3, 4])\n"
        "response face ~ p"
    )
    likelihood = hunch.load(tmp_path / "die.hunch").likelihood(pd.DataFrame({"subject": 1, "face": [1, 3, 3, 4]}))
    assert likelihood.simplexes == [likelihood.names] == [("p.1", "p.3", "p.4")]
    point = np.array([0.2, 0.3, 0.5])
    value, gradient = likelihood.with_gradient(point)
    assert value == pytest.approx(np.log(point) @ [1, 2, 1])
    assert np.diff(gradient) == pytest.approx(np.diff([1, 2, 1] / point))
    assert likelihood.log_prior(point)[0] == pytest.approx(stats.dirichlet.logpdf(point, [2, 3, 4]))
    assert likelihood([0.2, 0.3, 0.4]) == -np.inf
    assert "must be 1" in likelihood.why_impossible([0.2, 0.3, 0.4])


def test_it_agrees_with_fit(likelihood, models, trials):
    fits = models["free"].fit(trials)
    assert list(likelihood.by_subject(fits)[0]) == list(fits.loglik)

    def cost(point):
        (value, gradient), (prior, slope) = likelihood["007"].with_gradient(point), likelihood.log_prior(point)
        return -value - prior, -gradient - slope

    found = optimize.minimize(cost, likelihood.start, jac=True, bounds=[(0.01, 0.99)] * 2, tol=1e-12)
    assert found.x == pytest.approx([fits.noise[0], fits.rate[0]], rel=1e-4)
    assert likelihood.log_prior([0.5, 0.2])[0] == pytest.approx(stats.beta.logpdf(0.2, 2, 3), rel=1e-12)


def test_many_points_give_the_bits_of_one_at_a_time(likelihood):
    points = np.asfortranarray(np.random.default_rng(2).uniform(-0.1, 1, (5, 14, 2)))
    values, gradients = likelihood.with_gradient(points)
    with ThreadPoolExecutor(4) as pool:
        singly = list(pool.map(likelihood.with_gradient, points.reshape(-1, 2)))
    assert values.ravel().tolist() == [value for value, _ in singly]
    assert gradients.reshape(-1, 2).tolist() == [list(gradient) for _, gradient in singly]
    assert np.array_equal(values == -np.inf, (points < 0).any(axis=-1))
    assert not gradients[values == -np.inf].any()


def test_an_impossible_point_is_explained(likelihood):
    assert likelihood([0, 0.3]) == -np.inf
    assert "(data.csv:2)" in likelihood.why_impossible([0, 0.3])
    assert likelihood.why_impossible([0.1, 2]) == "rate = 2 is outside its bounds, [0, 1]"
    assert likelihood.why_impossible(likelihood.start) is None


def test_parameters_can_be_held(likelihood, models, trials):
    assert models["free"].likelihood(trials, set={"noise": 0.2})(0.4) == likelihood([0.2, 0.4])
    assert models["free"].likelihood(trials, set={"noise": 0.2, "rate": 0.4})([]) == likelihood([0.2, 0.4])


def test_it_can_be_sent_to_another_process(likelihood, trials):
    trials["outcome"] = 0
    copy = pickle.loads(pickle.dumps(likelihood["7"]))
    assert copy(copy.start) == likelihood["7"](copy.start)


def test_slips_are_refused(likelihood, models, trials):
    for point in ([0.1], [np.nan, 0.1], {"noise": 0.1}, {"noise": 0.1, "rate": 0.1, "rat": 0.1}):
        with pytest.raises(hunch.UsageError):
            likelihood(point)
    with pytest.raises(hunch.UsageError, match="in that order"):
        likelihood.by_subject(models["free"].fit(trials)[::-1])
    with pytest.raises(hunch.UsageError, match="no subject '0'"):
        likelihood[0]
    with pytest.raises(hunch.HunchError, match=r"^data\.csv: there is no column 'outcome'"):
        models["free"].likelihood(trials.drop(columns="outcome"))
    with pytest.raises(hunch.UsageError, match="nose"):
        models["free"].likelihood(trials, set={"nose": 1})


def test_subjects_in_lanes_give_the_bits_of_one_at_a_time(models, trials):
    people = np.repeat(np.arange(12), [10] * 8 + [7, 13, 6, 14])
    likelihood = models["free"].likelihood(trials.assign(subject=people))
    points = np.random.default_rng(3).uniform(0.1, 0.9, (12, 2))
    points[2, 0], points[5, 1] = 0, 2  # One impossible, and one out of bounds.
    values, gradients = likelihood.by_subject(points)
    singly = [one.with_gradient(point) for one, point in zip(likelihood, points, strict=True)]
    assert values.tolist() == [value for value, _ in singly]
    assert gradients.tolist() == [list(gradient) for _, gradient in singly]
    assert list(np.flatnonzero(np.isinf(values))) == [2, 5]


@pytest.mark.not_on_windows("it reads an ELF library")
def test_it_needs_no_version_of_the_cpp_library_that_python_has_loaded():
    needs = subprocess.check_output(["readelf", "--version-info", prefix() / "lib/libhunch_embed.so"], text=True)
    assert "GLIBC_" in needs
    assert "GLIBCXX" not in needs
