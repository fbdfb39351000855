"""The largest models and data that hunch takes, and what it costs to refuse the next size up."""

import csv
import math
import sys
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from runner import Runner, Word, print_table

MEGABYTE = 1 << 20
HEAD = "input x : real\ninput y : 0..1\nparam p in [0, 1] = 0.25\n"
DATA = "x,y\n2,0\n3,1\n"


@dataclass
class Limit:
    """Given n, `files` are model.hunch and maybe others. At `most`, the last row's r is `expected`."""

    name: str
    most: int
    files: Callable[[int], dict[str, str]]
    expected: float
    chosen: str = ""
    options: tuple[str, ...] = ()


def model(text: Callable[[int], str]) -> Callable[[int], dict[str, str]]:
    return lambda n: {"model.hunch": HEAD + text(n)}


def repeated(pattern: str, times: int) -> str:
    """In the pattern, {0} counts from 1 and {1} from 0."""
    return "".join(pattern.format(i + 1, i) for i in range(times))


def balanced_sum(terms: list[str]) -> str:
    half = len(terms) // 2
    return f"({balanced_sum(terms[:half])}+{balanced_sum(terms[half:])})" if half else terms[0]


def megabyte_of(name: str, text: str, expected: float, *options: str) -> Limit:
    """As many of the text's lines as fit."""
    assert len(text) > 0.97 * MEGABYTE, f"{name}: there are only {len(text)} bytes"
    kept = (HEAD + text)[:MEGABYTE].rpartition("\n")[0] + "\n"
    return Limit(f"1 MB of {name}", MEGABYTE, lambda n: {"model.hunch": kept.ljust(n, "#")}, expected, "", options)


def imports(n: int) -> dict[str, str]:
    chain = {f"{i}.hunch": f'import "{i + 1}.hunch"' for i in range(1, n)}
    return chain | {"model.hunch": 'import "1.hunch"', f"{n}.hunch": HEAD + "readout r = x"}


def wide_input(n: int) -> dict[str, str]:
    names = [f"v.{i}.{j}" for i in range(1, 1001) for j in range(1, 101)]
    return {
        "model.hunch": f"input v : real[1..1000][1..{n}] readout r = sum([sum(v[i]) for i in 1..1000])",
        "data": ",".join(names) + "\n" + ",".join("2" for _ in names) + "\n",
    }


def data(text: Callable[[int], str]) -> Callable[[int], dict[str, str]]:
    return lambda n: {"model.hunch": HEAD + "readout r = x", "data": text(n)}


def workbook(n: int) -> dict[str, str]:
    rows = '<row><c t="inlineStr"><is><t>x</t></is></c></row><row><c><v>3</v></c></row>'
    start, end, filler = f"<worksheet><sheetData>{rows}</sheetData>", "</worksheet>", "<a/>".ljust(1000)
    room = n - len(start) - len(end)
    return {"model.hunch": HEAD + "readout r = x", "sheet": start + (filler * (room // 1000)).ljust(room) + end}


def limits() -> Iterator[Limit]:
    last = "readout r = r15000\n"
    yield megabyte_of("readouts", last + repeated("readout r{0} = x * {0} + p\n", 40_000), 45_000.25)
    summaries = repeated("summary r{0} = total(x * {0} + p)\n", 40_000)
    yield megabyte_of("summaries", "summary r = total(x)\n" + summaries, 5, "--summary")
    memories = repeated("memory m{0} start 0 step prev(m{0}) + x*{0} readout r{0}=m{0}\n", 40_000)
    yield megabyte_of("memories", last + memories, 75_000)
    yield megabyte_of("parameters", last + repeated("param q{0} = {0} readout r{0} = q{0} * x\n", 40_000), 45_000)
    terms = [f"x*{i}" for i in range(104_000)]
    yield megabyte_of("one sum", f"readout r = {balanced_sum(terms)}\n", 3 * sum(range(104_000)))
    yield Limit("a name of 200 bytes", 200, model(lambda n: f"let {'a' * n} = x readout r = {'a' * n}"), 3)
    yield Limit("1,000 models", 1000, model(lambda n: repeated("model m{0} {{ readout r = {0} }}\n", n)), 999, ":m999")
    yield Limit("100 levels of nesting", 100, model(lambda n: f"readout r = {'abs(' * n}x{')' * n}"), 3)
    yield Limit("100 levels of imports", 100, imports, 3)
    yield Limit("a chain of 3,000", 2998, model(lambda n: "readout r = x" + " + x" * n), 3 * 2999)
    calls = "let f(a: real) = " + balanced_sum([f"a*{i}" for i in range(250)]) + "\n"
    yield Limit(
        "100,000 operations from calls",
        100,
        model(lambda n: calls + repeated("readout r{0} = f(x + {0})\n", n) + "readout r = r100"),
        103 * sum(range(250)),
    )
    states = "state s{0} : 0..1 ~ bernoulli(p) let y{0} = y observe y{0} ~ stay(s{0}, 0.75)\n"
    yield Limit(
        "200 states",
        200,
        model(lambda n: repeated(states, n) + "readout r = predictive_surprise()"),
        -200 * math.log(0.375),
    )
    draws = "let y{0} = y observe y{0} ~ bernoulli(p)\n"
    yield Limit(
        "1,000 observations",
        1000,
        model(lambda n: repeated(draws, n) + "readout r = predictive_surprise()"),
        -1000 * math.log(0.25),
    )
    yield Limit(
        "10,000 levels, listed",
        10_000,
        model(lambda n: f"let v : real[1..{n}] = [{repeated('x * {0} + p, ', n)}] readout r = sum(v)"),
        3 * sum(range(10_001)) + 2500,
    )
    domains = "domain D{0} = {0}0001..{0}9999 readout r{0} = max([x * d for d in D{0}])\n"
    yield Limit("a million levels", 100, model(lambda n: repeated(domains, n) + "readout r = r1"), 3 * 19_999)
    yield Limit("100,000 entries of an input", 100, wide_input, 200_000)
    yield Limit(
        "100,000 entries of a parameter and a readout",
        100,
        model(lambda n: f"param q : real[1..1000][1..{n}] = 2 readout all = q * x readout r = all[1000][100]"),
        6,
    )
    yield Limit(
        "10,000 rows back",
        10_000,
        lambda n: {"model.hunch": HEAD + f"readout r = prev(time, {n})", "data": "x\n" + "1\n" * 10_002},
        2,
    )
    walks = "state a : 1..1024 start uniform step walk(prev(a), p) state b : 1..{} start uniform step stay(prev(b), p)"
    observed = " observe y ~ bernoulli((a + b) / 4100) readout r = forecast(y)[1]"
    yield Limit(
        "2^20 joint states",
        1024,
        lambda n: {
            "model.hunch": HEAD + walks.format(n) + observed,
            "data": "y\nNA\n1\n",
        },
        0.25,
    )
    learner = "table t(1..4096) -> 1..{0} ~ dirichlet(1) input u : 1..4096 input v : 1..{0} observe v ~ t(u) "
    yield Limit(
        "2^24 cells in a table",
        4096,
        lambda n: {"model.hunch": learner.format(n) + "readout r = predictive_surprise()", "data": "u,v\n7,9\n7,9\n"},
        math.log(4097 / 2),
    )
    yield Limit(
        "2^24 cells in a right side",
        4096,
        model(lambda n: f"state a : 1..{n} start uniform step gaussian(prev(a), 1/p) readout r = mean(belief(a))"),
        2048.5,
    )
    yield Limit("a line of 16 MB", 16_000_000, data(lambda n: "x,note\n" + "3,".ljust(n, "a") + "\n"), 3)
    yield Limit("100,000 columns", 100_000, data(lambda n: "x" + repeated(",c{0}", n - 1) + "\n3" + ",1" * (n - 1)), 3)
    yield Limit("500 MB unpacked", 500_000_000, workbook, 3)


def write_files(folder: Path, files: dict[str, str]) -> None:
    folder.mkdir(exist_ok=True)
    for name, text in ({"data": DATA} | files).items():
        if name != "sheet":
            (folder / name).write_text(text)
    if "sheet" in files:
        link = '<Relationship Id="a" Type="/worksheet" Target="one.xml"/>'
        with zipfile.ZipFile(folder / "data", "w", zipfile.ZIP_DEFLATED) as book:
            book.writestr("xl/workbook.xml", '<workbook><sheets><sheet name="One" r:id="a"/></sheets></workbook>')
            book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{link}</Relationships>")
            book.writestr("xl/one.xml", files["sheet"])


def at_and_past(runner: Runner) -> None:
    folder = runner.scratch / "limit"

    def row(limit: Limit) -> list[Word]:
        words = ["run", f"{folder}/model.hunch{limit.chosen}", "--data", folder / "data", *limit.options]
        write_files(folder, limit.files(limit.most + 1))
        past = runner.refusal("limit of", *words)
        write_files(folder, limit.files(limit.most))
        at = runner.hunch(*words, "-o", folder / "result.csv")
        *_, last = csv.DictReader((folder / "result.csv").read_text().splitlines())
        if not math.isclose(float(last["r"]), limit.expected, rel_tol=1e-9):
            sys.exit(f"{limit.name}: r is {last['r']}, not {limit.expected}")
        return [limit.name, at.seconds, round(at.megabytes), past.seconds, round(past.megabytes)]

    chosen = (limit for limit in limits() if not runner.only or any(word in limit.name for word in runner.only))
    print_table(["limit", "build and run, s", "MB", "refusal past it, s", "MB"], map(row, chosen))
