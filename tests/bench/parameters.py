"""How the cost of a gradient and of a fit grows with the number of parameters."""

from pathlib import Path

from runner import Runner, Word, print_table

SUBJECTS, ROWS = 16, 1000
HEAD = """domain Feature = 1..{size}
input x : real[Feature]
input choice : bool
"""
MODELS = {
    "regression": """param weights : real[Feature] = [sin(f) / sqrt({size}) for f in Feature] ~ normal(0, 1)
response choice ~ bernoulli(sigmoid(sum(weights * x)))
""",
    "learner": """input outcome : real ~ normal(x[1], 1)
param rates : real[Feature] in [0, 1] = 0.5 / {size}
let prediction : real = sum(prev(weights) * x)
memory weights : real[Feature] start 0 step prev(weights) + rates * x * (outcome - prediction)
response choice ~ bernoulli(sigmoid(prediction))
""",
    "episodes": """episodes of 4
param prior_counts : real[Feature] in [0.1, 5] = 1
table relevance -> Feature ~ dirichlet(prior_counts)
state relevant : Feature start relevance
input outcome : bool ~ bernoulli(sigmoid(x[1]))
observe outcome ~ bernoulli(sigmoid(x[relevant]))
response choice ~ bernoulli(forecast(outcome)[true])
""",
    "smoother": """episodes of 4
param weights : real[Feature] = [sin(f) / sqrt({size}) for f in Feature]
table move(bool) -> bool ~ dirichlet(1)
state engaged : bool start uniform step move(prev(engaged))
input outcome : bool ~ bernoulli(sigmoid(x[1]))
observe outcome ~ bernoulli(sigmoid(engaged * sum(weights * x)))
response choice ~ forecast(outcome)
""",
}


def _model_and_data(runner: Runner, kind: str, size: int) -> tuple[Path, Path]:
    file = runner.scratch / f"{kind}{size}.hunch"
    file.write_text((HEAD + MODELS[kind]).format(size=size))
    return file, runner.simulate_on_regressors(file, SUBJECTS, ROWS, size)


def growth(runner: Runner) -> None:
    def row(kind: str, size: int) -> list[Word]:
        file, data = _model_and_data(runner, kind, size)
        value, gradient = (
            runner.kernel(file=file, data=data, subject="subject", work=work, grid=16, step=1e-4)["seconds"]
            for work in ("loglik", "gradient")
        )
        fit = (
            runner.best("fit", file, "--data", data, "--threads", 1, repeats=1).seconds if kind == "regression" else ""
        )
        return [kind, size, *(1e9 * each / (16 * SUBJECTS * ROWS) for each in (value, gradient)), gradient / value, fit]

    header = ["model", "parameters", "value, ns a row", "gradient", "ratio", f"`fit` of {SUBJECTS} x {ROWS} rows, s"]
    print_table(header, (row(kind, size) for kind in MODELS for size in (4, 9, 40, 64, 150)))
