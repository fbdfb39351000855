"""Reads the files of models/: what their comments say, and what `hunch check` finds in them."""

import csv
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
MODELS = ROOT / "models"
RECOVERY = Path(__file__).with_name("recovery.csv")
NOT_TASKS = {"findings", "supplement"}  # These belong to the page on the Split-HMM.


@dataclass
class Model:
    name: str
    about: str
    columns: set[str]
    fitted: list[dict[str, Any]]
    leaks: bool

    @property
    def recoverable(self) -> bool:
        return bool(self.fitted) and not self.leaks


@dataclass
class File:
    path: Path
    name: str  # As `hunch examples` lists it.
    title: str
    fields: dict[str, str]
    models: list[Model]

    @property
    def task(self) -> str:
        """Empty for a file that is shipped with its data."""
        return self.name.rpartition("/")[0]

    @property
    def design(self) -> list[str]:
        """The options that give a simulation its rows."""
        return ["--rows", str(self.rows)] if self.task else ["--data", str(MODELS / f"data/{self.name}.csv")]

    @property
    def rows(self) -> int:
        if self.task:
            return int(self.fields["Rows"].partition(",")[0])
        subjects = [row["subject"] for row in read_table(MODELS / f"data/{self.name}.csv")]
        return subjects.count(subjects[0])


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} gave status {done.returncode}:\n{done.stderr}{done.stdout}")
    return done.stdout


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _read_model(text: str, checked: dict[str, Any]) -> Model:
    """A model is described by the comment above it, or at the end of its line."""
    block = re.search(rf"^(?:# (.*)\n)?model {checked['name']} (?:.*\}}(?: +# (.*))?$|(?s:.*?)^\}})", text, re.M)
    assert block, checked["name"]
    return Model(
        name=checked["name"],
        about=block[2] or block[1] or "",
        columns={column for each in checked["inputs"] if each["needed"] for column in each["columns"]},
        fitted=[param for param in checked["parameters"] if param["fitted"]],
        leaks=bool(re.search(r"response .* leaks\b", block[0])),
    )


def _read_file(hunch: str, path: Path) -> File:
    text = path.read_text(encoding="utf-8")
    checked = json.loads(run(hunch, "check", path, "--format", "json"))
    header = text.partition("\n\n")[0].replace("\n#   ", " ")
    return File(
        path=path,
        name=path.relative_to(MODELS).with_suffix("").as_posix(),
        title=header.partition("\n#\n")[0].removeprefix("# ").replace("\n# ", " "),
        fields=dict(re.findall(r"^# (Columns|Rows|Reference|Departures): (.*)", header, re.M)),
        models=[_read_model(text, model) for model in checked["models"]],
    )


def read_files(hunch: str) -> list[File]:
    """Those with shipped data, and then task by task. Raises RuntimeError if a model does not pass the checks."""
    by_task = [path for path in sorted(MODELS.glob("*/*.hunch")) if path.parent.name not in NOT_TASKS]
    return [_read_file(hunch, path) for path in sorted(MODELS.glob("*.hunch")) + by_task]
