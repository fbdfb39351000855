"""Names in what `hunch check` says of a model."""

import re


def _lines(outline: str, section: str) -> list[str]:
    found = re.search(rf"^  {section}\n((?:    .*\n?)*)", outline, re.MULTILINE)
    return [line.strip() for line in found[1].splitlines()] if found else []


def parameters(outline: str) -> set[str]:
    return {line.partition(" ")[0] for line in _lines(outline, "parameters")}


def real_names(outline: str) -> set[str]:
    """Of the parameters, and of the inputs, readouts and summaries that have no levels. A vector has one name."""
    inputs = [line.split()[0] for line in _lines(outline, "inputs") if re.match(r"\S+ +real\b", line)]
    listed = [name for line in _lines(outline, "readouts") + _lines(outline, "summaries") for name in line.split(", ")]
    return {name.partition(".")[0] for name in (*parameters(outline), *inputs, *listed) if " " not in name}
