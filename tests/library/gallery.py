#!/usr/bin/env python3
"""Rewrites the tables of docs/gallery.md from the files of models/ and recovery.csv. Usage: gallery.py PATH/TO/hunch"""

import itertools
import sys

from library import RECOVERY, ROOT, File, Model, read_files, read_table

GALLERY = ROOT / "docs/gallery.md"
START = "<!-- From here to the next such comment, the page is written by tests/library/gallery.py. -->\n"
END = "<!-- The end of what tests/library/gallery.py writes. -->\n"
POOR = 0.5

Correlations = dict[tuple[str, str, str], float]


def heading(task: str) -> str:
    return task.replace("_", " ").capitalize() if task else "Shipped with data"


def recovery_cells(file: File, model: Model, correlations: Correlations) -> str:
    if model.leaks:
        return "cannot be simulated | "
    found = {param["name"]: correlations[file.name, model.name, param["name"]] for param in model.fitted}
    good = [f"`{name}` {r:.2f}" for name, r in found.items() if r >= POOR]
    poor = [f"**`{name}` {r:.2f}**" for name, r in found.items() if r < POOR]
    return f"{', '.join(good)} | {', '.join(poor)}"


def describe(file: File, correlations: Correlations) -> list[str]:
    lines = [f"### [{file.name}](../models/{file.name}.hunch)", "", file.title, ""]
    if file.task:
        lines += [f"Columns: {file.fields['Columns']}", ""]
    if not any(model.fitted for model in file.models):
        return [*lines, f"With no response to fit: {', '.join(f'`{model.name}`' for model in file.models)}.", ""]
    lines += [f"| Model | Recovered from {file.rows} rows | Poorly recovered |", "|---|---|---|"]
    for model in file.models:
        lines.append(f"| `{model.name}` {model.about} | {recovery_cells(file, model, correlations)} |")
    return [*lines, ""]


def current_page(files: list[File]) -> str:
    correlations = {(r["file"], r["model"], r["parameter"]): float(r["correlation"]) for r in read_table(RECOVERY)}
    ordered = sorted(files, key=lambda file: not file.task)
    contents = ["| Task | Files | Models |", "|---|---|--:|"]
    sections = []
    for task, group in itertools.groupby(ordered, key=lambda file: file.task):
        members = list(group)
        links = ", ".join(f"[{file.path.stem}](#{file.name.replace('/', '')})" for file in members)
        contents.append(f"| {heading(task)} | {links} | {sum(len(file.models) for file in members)} |")
        sections += [f"## {heading(task)}", ""]
        for file in members:
            sections += describe(file, correlations)
    before, _, rest = GALLERY.read_text(encoding="utf-8").partition(START)
    return before + START + "\n".join(["", *contents, "", *sections, ""]) + END + rest.partition(END)[2]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    GALLERY.write_text(current_page(read_files(sys.argv[1])), encoding="utf-8")
