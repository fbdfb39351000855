"""Whole commands, as a user waits for them."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from runner import HERE, ROOT, WORKLOADS, Runner, Usage, Word, print_table

COUNTS = HERE / "models/counts.hunch"
WALK_STATES = 48**3


def structure(runner: Runner) -> None:
    def walks(name: str) -> list[Word]:
        file = HERE / "models/walks.hunch"
        short, long = (runner.simulate(f"{file}:{name}", 1, rows) for rows in (200, 2000))
        seconds = runner.kernel(file=file, model=name, data=short, work="summaries")["seconds"]
        peaks = [runner.best("run", f"{file}:{name}", "--data", data, "--summary", repeats=1) for data in (short, long)]
        memory = f"{peaks[0].megabytes:.0f} MB on 200 rows, {peaks[1].megabytes:.0f} MB on 2,000"
        return [
            f"three walks of 48 levels, observed {name}",
            f"{seconds * 1e9 / 200 / WALK_STATES:.2f} ns per joint state and row; {memory}",
        ]

    def refits() -> list[Word]:
        blocks = runner.simulate(f"{ROOT}/models/roving.hunch:second_order", 200, 800)
        usage = runner.hunch("run", ROOT / "models/hmm.hunch", "--data", blocks, "--missing", "catch")
        return ["`run models/hmm.hunch`, 200 blocks of 800 rows", f"{usage.seconds:.1f} s, with compiling"]

    print_table(["work", "cost"], [walks("apart"), walks("summed"), refits()])


def first_subject(data: Path, folder: Path) -> Path:
    header, *lines = data.read_text().splitlines(keepends=True)
    first = lines[0].partition(",")[0] + ","
    (folder / data.name).write_text("".join([header, *(line for line in lines if line.startswith(first))]))
    return folder / data.name


def latency(runner: Runner) -> None:
    """The slowest model of each shipped file, on the first subject of its data."""

    def edited(*words: Word) -> float:
        runner.clear_cache()
        return runner.hunch(*words).seconds

    def row(file: Path) -> list[Word]:
        data = first_subject(ROOT / f"models/data/{file.stem}.csv", runner.scratch)
        names = re.findall(r"^model (\w+)", file.read_text(), re.MULTILINE)
        has_response = re.search(r"^\s*response ", file.read_text(), re.MULTILINE)
        fits = [edited("fit", f"{file}:{name}", "--data", data) for name in names if has_response]
        runs = [edited("run", f"{file}:{name}", "--data", data) for name in names]
        again = [1000 * runner.best("run", f"{file}:{name}", "--data", data).seconds for name in names]
        whole = edited("run", file, "--data", data)
        return [file.name, max(runs), max(fits) if fits else "", max(again), f"{whole:.2f} for {len(names)}"]

    header = ["file", "`run`, edited (s)", "`fit`, edited (s)", "`run`, unedited (ms)", "`run`, all edited (s)"]
    print_table(header, map(row, sorted((ROOT / "models").glob("*.hunch"))))


def files(runner: Runner) -> None:
    data, output = runner.simulate(COUNTS, 100, 20_000), runner.scratch / "output.csv"
    reading = runner.best("run", COUNTS, "--data", data, "--summary", "--threads", 1)
    writing = runner.best("run", COUNTS, "--data", data, "--threads", 1, "-o", output)
    read_rate = data.stat().st_size / 1e6 / reading.seconds
    write_rate = output.stat().st_size / 1e6 / (writing.seconds - reading.seconds)
    long = runner.simulate(f"{ROOT}/models/roving.hunch:first_order", 1000, 10_000)
    streamed = runner.hunch(
        "run", f"{ROOT}/models/dirichlet_catch.hunch:dc_tp1_catch", "--data", long, "--grid", "tau=0:0.3:4"
    )
    print_table(
        ["work", "cost"],
        [
            ["reading CSV, one thread", f"{read_rate:.0f} MB/s"],
            ["writing CSV, one thread", f"{write_rate:.0f} MB/s"],
            ["`run` on ten million rows, grid of 4", f"{streamed.megabytes:.0f} MB, {streamed.seconds:.1f} s"],
        ],
    )


def scaling(runner: Runner) -> None:
    model = HERE / "models/hgf.hunch"

    def rows(command: str, subjects: int, length: int) -> Iterator[list[Word]]:
        sizes = [(subjects, length), (subjects, 10 * length), (10 * subjects, length)]
        base, *larger = (
            runner.best(
                command, model, "--data", runner.simulate(model, *size), *(["--summary"] if command == "run" else [])
            )
            for size in sizes
        )
        for what, usage in zip(("rows", "subjects"), larger, strict=True):
            yield [
                f"`{command}`, {subjects} subjects of {length} rows",
                what,
                usage.seconds / base.seconds,
                usage.megabytes / base.megabytes,
            ]

    def after_fitting(subjects: int) -> dict[str, Usage]:
        slider, fits = HERE / "models/slider.hunch", runner.scratch / "fits.csv"
        given = ["--data", runner.simulate(slider, subjects, 300, onset=1)]
        runner.hunch("fit", slider, *given, "-o", fits)
        given += ["--params", fits]
        return {
            "predict": runner.best("predict", slider, *given, "--along", "row"),
            "export": runner.best("export", slider, *given, "-o", runner.scratch / "regressors"),
            "report": runner.best("report", fits),
        }

    few, many = after_fitting(40), after_fitting(400)
    later: list[list[Word]] = [
        [
            f"`{command}`, 40 subjects of 300 rows",
            "subjects",
            many[command].seconds / usage.seconds,
            many[command].megabytes / usage.megabytes,
        ]
        for command, usage in few.items()
    ]
    print_table(["from", "ten times the", "time", "memory"], [*rows("run", 200, 2000), *rows("fit", 40, 300), *later])


def threads(runner: Runner) -> None:
    data = runner.kernel_data()
    fit = ["fit", WORKLOADS / "hierarchy.hunch", "--data", data / "hierarchy.csv", "--starts", 8, "--threads"]
    outputs = [runner.scratch / "one.csv", runner.scratch / "two.csv"]
    one, two = (runner.best(*fit, count, "-o", output, repeats=5).seconds for count, output in enumerate(outputs, 1))
    both = min(runner.together([*fit, 1], [*fit, 1]).seconds for _ in range(5))
    same = "identical" if outputs[0].read_bytes() == outputs[1].read_bytes() else "DIFFERENT"
    print_table(
        ["hierarchy_fit's speed-up by two threads", "by two processes", "output"], [[one / two, 2 * one / both, same]]
    )


def regress(runner: Runner) -> None:
    subprocess.run([HERE / "regress", runner.tree / "bin/hunch"], env=runner.environment(), check=True)
