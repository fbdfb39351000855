#!/usr/bin/env python3
"""Recovers the parameters of the shipped models, and records the result in recovery.csv.

Usage: recover.py PATH/TO/hunch [NAME...], where a name is a file's, as `hunch examples` lists it, or a model's.
With no name it takes them all. Then run gallery.py.
"""

import csv
import random
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from library import RECOVERY, File, Model, read_files, read_table, run

SUBJECTS = 50
HEADERS = ["file", "model", "parameter", "subjects", "rows", "correlation"]


def near(param: dict[str, Any]) -> tuple[float, float]:
    lower, upper = param["value"] - 0.5, param["value"] + 0.5
    return (
        lower if param["lower"] is None else max(lower, param["lower"]),
        upper if param["upper"] is None else min(upper, param["upper"]),
    )


def true_values(model: Model, folder: Path) -> list[str]:
    """`recover` draws from priors and bounds. A model that lacks them gets values within 0.5 of the declared ones."""
    if all(param["prior"] or None not in (param["lower"], param["upper"]) for param in model.fitted):
        return []
    draw = random.Random(1)
    table = folder / "true.csv"
    with table.open("w", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(["subject", *(param["name"] for param in model.fitted)])
        for subject in range(SUBJECTS):
            writer.writerow([subject + 1, *(draw.uniform(*near(param)) for param in model.fitted)])
    return ["--params", str(table)]


def recover(hunch: str, file: File, model: Model) -> list[dict[str, str]]:
    with tempfile.TemporaryDirectory() as name:
        table = Path(name) / "fits.csv"
        options = [*file.design, *true_values(model, Path(name)), "--subjects", SUBJECTS, "--threads", 1]
        run(hunch, "recover", f"{file.path}:{model.name}", *options, "-o", table)
        fits = read_table(table)
    records = []
    for param in (param["name"] for param in model.fitted):
        r = statistics.correlation([float(fit[f"{param}.true"]) for fit in fits], [float(fit[param]) for fit in fits])
        cells = [file.name, model.name, param, str(len(fits)), str(file.rows), f"{r:.2f}"]
        records.append(dict(zip(HEADERS, cells, strict=True)))
    return records


def record(models: list[tuple[File, Model]], new: list[dict[str, str]]) -> None:
    """Puts a model's new records in place of its old ones, and drops those of models that are gone."""
    order = {(file.name, model.name): place for place, (file, model) in enumerate(models)}
    kept = order.keys() - {(new[0]["file"], new[0]["model"])}
    records = [old for old in read_table(RECOVERY) if (old["file"], old["model"]) in kept] + new
    with RECOVERY.open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, HEADERS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(sorted(records, key=lambda each: order[each["file"], each["model"]]))


def main(hunch: str, *names: str) -> int:
    models = [(file, model) for file in read_files(hunch) for model in file.models if model.recoverable]
    if unknown := set(names) - {name for file, model in models for name in (file.name, model.name)}:
        sys.exit(f"nothing to recover is called {', '.join(sorted(unknown))}")
    status = 0
    for file, model in models:
        if names and file.name not in names and model.name not in names:
            continue
        try:
            found = recover(hunch, file, model)
        except RuntimeError as failure:
            print(failure, file=sys.stderr)
            status = 1
        else:
            record(models, found)
            print(model.name, *(f"{each['parameter']}={each['correlation']}" for each in found), flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
