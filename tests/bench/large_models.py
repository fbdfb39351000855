"""From an edit to a fit, for models that take long to build."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from commands import first_subject
from runner import HERE, ROOT, Runner, Word, print_table, processor_seconds

LATENT_CAUSES = """domain Cause = 1..6
input rating : real
param persistence in [0, 1] = 0.9
param strength in [0.1, 5] = 1
param noise in [0.01, 1] = 0.2
state cause : Cause start normalize([1 / c for c in Cause]) step stay(prev(cause), persistence)
response rating ~ normal(sum(forecast(cause) * [seen1(c)[true] for c in Cause]), noise)
"""
FEATURE = """input feature{0} : bool ~ bernoulli(0.3)
table seen{0}(Cause) -> bool ~ dirichlet(strength)
observe feature{0} ~ seen{0}(cause)
"""


def _models(runner: Runner) -> Iterator[tuple[str, list[Word], bool]]:
    """Each has a name, the arguments of its fit, and whether 0.1.0 optimises it."""
    moral = first_subject(ROOT / "models/data/moral.csv", runner.scratch)
    yield "moral.hunch:full", [ROOT / "models/moral.hunch:full", "--data", moral], True
    file: Path = HERE / "models/attributions.hunch"
    yield file.name, [file, "--data", runner.simulate(file, 1, 20), "--starts", 1], True
    for features in (17, 30):
        file = runner.scratch / f"causes{features}.hunch"
        text = LATENT_CAUSES + "".join(FEATURE.format(i + 1) for i in range(features))
        file.write_text(f"{text}model causes {{}}\n")
        yield f"latent causes, {features} features", [file, "--data", runner.simulate(file, 8, 200)], features == 17


def fits(runner: Runner) -> None:
    def times(of: Runner, words: list[Word]) -> list[float]:
        of.clear_cache()
        return [processor_seconds(lambda: of.hunch("fit", *words, "--threads", 1)) for _ in range(2)]

    def row(name: str, words: list[Word], is_compared: bool) -> list[Word]:
        ours = times(runner, words)
        if runner.against is None:
            return [name, *ours]
        return [name, *ours, *(times(replace(runner, tree=runner.against), words) if is_compared else ["", ""])]

    header = ["`fit`", "edited, CPU s", "unedited", *(["other, edited", "unedited"] if runner.against else [])]
    print_table(header, (row(*model) for model in _models(runner)))
