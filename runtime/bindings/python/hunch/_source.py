"""Where models come from."""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path

from ._call import Call
from ._description import Description
from ._errors import HunchError
from ._program import text_of

_IMPORT = re.compile(r'#.*|"[^"]*"|(?P<keyword>\bimport\s*)"(?P<file>[^"]*)"')


@dataclass(frozen=True)
class Source:
    """A file of models, or text that stands for a file."""

    path: Path
    text: str | None = None
    chosen: tuple[str, ...] = ()

    @staticmethod
    def from_text(text: str, name: str) -> "Source":
        """The text will be saved elsewhere, so its imports are tied to the current folder."""

        def anchored(match: re.Match[str]) -> str:
            return f'{match["keyword"]}"{Path(match["file"]).absolute().as_posix()}"' if match["keyword"] else match[0]

        return Source(Path(f"{name}.hunch"), _IMPORT.sub(anchored, text))

    def only(self, name: str) -> "Source":
        return replace(self, chosen=(name,))

    def add_to(self, call: Call) -> None:
        path = self.path
        if self.text is not None:
            path = call.new_file(str(path))
            path.write_text(self.text, encoding="utf-8")
        # A name that no list could hold is the file's own, and so its only model's.
        is_whole = not self.chosen or re.search("[,:]", self.chosen[0])
        call.words.append(str(path) if is_whole else f"{path}:{','.join(self.chosen)}")

    def outlines(self) -> dict[str, str]:
        """By name, what `hunch check` says of each model."""
        with Call() as call:
            self.add_to(call)
            printed = text_of("check", call)
        pieces = re.split(r"^(?=model )", printed, flags=re.MULTILINE)[1:]
        return {piece.splitlines()[0].removeprefix("model "): piece.rstrip() for piece in pieces}

    def descriptions(self) -> list[Description]:
        with Call() as call:
            self.add_to(call)
            call.words.append("--format=json")
            try:
                models: list[Description] = json.loads(text_of("check", call))["models"]
            except HunchError:
                self.outlines()  # This has the errors in words.
                raise
        return models
