import os
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.not_on_windows("it needs R, Octave and tcsh")
BINDINGS = Path(__file__).parents[3] / "runtime/bindings"

R = """
source(file.path(Sys.getenv("BINDINGS"), "hunch.R"))
model <- file.path(getwd(), "learners.hunch")
trials <- read.csv("trials.csv", colClasses = c(subject = "character", site = "character"), encoding = "UTF-8")
fits <- hunch("fit", model, data = trials, set = c(noise = 1 / 3), keep = "site", pool = FALSE)
stopifnot(identical(fits$subject[1:3], c("007", "7", "1.10")), identical(fits$site[1:3], unique(trials[c(1, 4)])$site))
stopifnot(identical(hunch("compare", fits = fits)$model, c("free", "fixed")))
grid <- hunch("run", paste0(model, ":free"), data = "trials.csv", grid = list(rate = c(0.1, 0.2)), summary = TRUE)
stopifnot(identical(grid$rate, rep(c(0.1, 0.2), 3)))
said <- tryCatch(hunch("run", model, data = trials[-2]), error = conditionMessage)
stopifnot(grepl("error: data.csv: there is no column 'outcome'", said, fixed = TRUE))
stopifnot(grepl("failed", tryCatch(hunch("fit", model, data = trials, set = "noise=0"), warning = conditionMessage)))
stopifnot(identical(hunch("compare", fits = unname(split(fits, fits$model)))$model, c("fixed", "free")))
people <- split(trials[c("outcome", "estimate")], trials$subject)
stopifnot(identical(unique(hunch("run", model, data = people, summary = TRUE)$subject), names(people)))
shown <- capture.output(outline <- hunch("check", model), hunch("doctor"), hunch("examples"))
stopifnot(outline[1] == "model free", any(grepl("compiler", shown)), any(grepl("^tracking", shown)))
invisible(capture.output(hunch("examples", "tracking", output = "copied")))
stopifnot(file.exists("copied/tracking.hunch"))
stopifnot(grepl("absent.hunch", tryCatch(hunch("check", "absent.hunch"), error = conditionMessage)))
group <- suppressWarnings(hunch("sample", paste0(model, ":free"), data = trials, chains = 2, warmup = 60, draws = 50))
stopifnot(identical(group$subjects$subject, c("007", "7", "1.10")), nrow(group$draws) == 100)
stopifnot(all.equal(unname(colMeans(group$draws[group$table$parameter])), group$table$mean))
cat(sprintf("%.17g", fits$loglik))
"""

MATLAB = """
addpath(getenv('BINDINGS'));
model = fullfile(pwd, 'learners.hunch');
evalc("trials = hunch('run', [model ':free'], '--data', {'trials.csv'}, '--keep', 'outcome,estimate,site');");
trials = rmfield(trials, 'model');
evalc("fits = hunch('fit', model, '--data', trials, '--set', sprintf('noise=%.17g', 1 / 3), '--seed', 1);");
assert(fits.subject(1:3), {'007'; '7'; '1.10'});
evalc("ranking = hunch('compare', '--fits', fits);");
assert(ranking.model, {'free'; 'fixed'});
fail("hunch('run', model, '--data', rmfield(trials, 'outcome'))", "table4.mat: there is no column 'outcome'");
fail("hunch('fit', model, '--data', trials, '--set', 'noise=0')", 'warning', 'failed');
short = {'--data', trials, '--chains', 2, '--warmup', 60, '--draws', 50};
evalc("[group, people, draws] = hunch('sample', [model ':free'], short);");
assert(people.subject, {'007'; '7'; '1.10'});
assert(mean(draws.rate_mean), group.mean(strcmp(group.parameter, 'rate.mean')), 1e-12);
assert(mean(draws.rate_007_), people.rate(1), 1e-12);
evalc("[~, ~, draws] = hunch('sample', model, short);");
assert(cellfun(@(one) isfield(one, 'rate_mean'), draws), [true; false]);
printf('%.17g ', fits.loglik);
"""


@pytest.mark.parametrize(("program", "script"), [("Rscript", R), ("octave-cli", MATLAB)], ids=["R", "MATLAB"])
def test_fits_equal_the_command_line(program, script, typed):
    Path("script").write_text(script)
    done = subprocess.run(
        [program, "script"], env=os.environ | {"BINDINGS": str(BINDINGS)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    expected = typed("fit learners.hunch --data trials.csv --set noise=0.3333333333333333")
    assert [float(number) for number in done.stdout.split()] == list(expected.loglik)


def test_the_r_package_passes_its_check_and_works(tmp_path):
    def run(*words):
        environment = os.environ | {"R_LIBS": str(tmp_path / "hunch.Rcheck")}
        return subprocess.run(
            words, cwd=tmp_path if "CMD" in words else None, env=environment, capture_output=True, text=True
        )

    assert run("R", "CMD", "build", BINDINGS / "r").returncode == 0
    # R would otherwise ask CRAN about the packages that this one names.
    (tmp_path / "src/contrib").mkdir(parents=True)
    (tmp_path / "src/contrib/PACKAGES").touch()
    (tmp_path / ".Rprofile").write_text(f'options(repos = c(CRAN = "{tmp_path.as_uri()}"))\n')
    checked = run("R", "CMD", "check", "--no-manual", *tmp_path.glob("hunch_*.tar.gz")).stdout
    doubts = [line for line in checked.splitlines() if line.endswith(("ERROR", "WARNING", "NOTE"))]
    assert doubts == ["* checking DESCRIPTION meta-information ... WARNING", "Status: 1 WARNING"], checked
    assert "Non-standard license specification" in checked
    done = run("Rscript", Path(__file__).with_name("package.R"))
    assert done.returncode == 0, done.stderr


# Octave has no strings, and always runs /bin/sh. These stand in for MATLAB's.
LIKE_MATLAB = {
    "@string/string.m": "function s = string(text)\ns = class(struct('text', text), 'string');\nend",
    "@string/cellstr.m": "function c = cellstr(s)\nc = {s.text};\nend",
    "@string/ismissing.m": "function m = ismissing(s)\nm = isempty(s.text);\nend",
    "system.m": "function [status, said] = system(line)\nsetenv('LINE', line);\n"
    """[status, said] = builtin('system', 'tcsh -f -c "$LINE"');\nend""",
    "script": """
addpath(getenv('BINDINGS'));
rows = struct('subject', {string('Zoë!'), string('Zoë!'), string('b')}, 'outcome', {1, 0, 1}, 'estimate', 0.5);
evalc("result = hunch('run', fullfile(pwd, 'learners.hunch:free'), '--data', rows);");
assert(result.subject, {'Zoë!'; 'Zoë!'; 'b'});
assert(result.probability, [0.65; 0.455; 0.65], 1e-15);
""",
}


def test_matlab_works_under_tcsh_and_with_strings_in_a_struct_array():
    Path("@string").mkdir()
    for name, text in LIKE_MATLAB.items():
        Path(name).write_text(text, encoding="utf-8")
    done = subprocess.run(
        ["octave-cli", "script"], env=os.environ | {"BINDINGS": str(BINDINGS)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert not Path("1").exists()
