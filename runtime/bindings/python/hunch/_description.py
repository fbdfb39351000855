"""What `hunch check --format json` says of a model."""

from collections.abc import Iterable
from html import escape
from math import inf
from typing import Any

import pandas as pd

Description = dict[str, Any]


def bounds(parameter: Description) -> tuple[float, float]:
    """JSON has null for an infinity."""
    lower, upper = parameter["lower"], parameter["upper"]
    return -inf if lower is None else lower, inf if upper is None else upper


def real_names(model: Description) -> set[str]:
    """Of the parameters, and of the inputs, readouts and summaries that have no levels. A vector has one name."""
    items = [item["name"] for part in ("parameters", "inputs", "readouts") for item in model[part] if _is_real(item)]
    return {name.partition(".")[0] for name in items + model["summaries"]}


def _is_real(item: Description) -> bool:
    return not item.get("levels")


def parameters(models: Iterable[Description]) -> pd.DataFrame:
    rows = [
        (model["name"], item["name"], *bounds(item), item["value"], item["prior"], item["fitted"])
        for model in models
        for item in model["parameters"]
    ]
    return pd.DataFrame(rows, columns=["model", "name", "lower", "upper", "value", "prior", "fitted"])


def inputs(models: Iterable[Description]) -> pd.DataFrame:
    rows = [{"model": model["name"], **item} for model in models for item in model["inputs"]]
    return pd.DataFrame(rows, columns=["model", "name", "levels", "columns", "needed", "response"])


def readouts(models: Iterable[Description]) -> pd.DataFrame:
    rows = [{"model": model["name"], **item} for model in models for item in model["readouts"]]
    return pd.DataFrame(rows, columns=["model", "name", "levels"])


def as_html(model: Description) -> str:
    shown_inputs = pd.DataFrame(
        [(item["name"], ", ".join(item["levels"] or ["real"]), item["response"]) for item in model["inputs"]],
        columns=["input", "values", "response"],
    )
    shown_parameters = parameters([model]).drop(columns="model").rename(columns={"name": "parameter"}).fillna("")
    parts = [f"<h4>model {escape(model['name'])}</h4>"]
    parts += [table.to_html(index=False, max_rows=40) for table in (shown_inputs, shown_parameters) if len(table)]
    lists = {
        "Readouts": dict.fromkeys(item["name"].partition(".")[0] for item in model["readouts"]),
        "Summaries": model["summaries"],
    }
    parts += [f"<p>{title}: {escape(', '.join(names))}</p>" for title, names in lists.items() if names]
    return "\n".join(parts)
