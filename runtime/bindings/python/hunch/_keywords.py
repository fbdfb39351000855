"""Rewrites the options that hunch's messages name as the keywords that Python takes."""

import re
from keyword import iskeyword
from typing import get_type_hints

from . import _options

_TYPES = {
    name: str(kind)
    for group in vars(_options).values()
    if hasattr(group, "__total__")
    for name, kind in get_type_hints(group).items()
}
_PIECE = re.compile(
    r"""(?P<theirs>(?<!\w)'[^'\n]*'|^\ *\d+\ \|.*)  # A quoted cell or name, or a line of a model.
    | (?<![^\s(`])--(?P<name>[a-z]+(?:-[a-z]+)*)(?![\w=-])
      (?:\ (?!--)(?P<value>[^\s'`;]*[^\s'`;,.):]))?(?:\.\.\.|,\.\.\.)?""",
    re.VERBOSE | re.MULTILINE,
)
# What follows an option in a sentence, and is not its value.
_PROSE = re.compile(
    r"a|and|as|can|cannot|does|for|has|if|in|is|its|of|on|or|so|the|to|what|when|which|with|would|go|goes|must|may"
    r"|compares|gives|joins?|leaves|names|needs|passes|picks|ranks|reads|says|takes|divides|holds"
    r"|adds|asks|by|copies|draws|interleaves|kept|makes|sorts|tests|that|there|toward|wrote"
)


def _literal(text: str) -> str:
    return text if re.fullmatch(r"-?[0-9.]+|[A-Z]+", text) else f'"{text}"'


def _keyword(name: str, value: str) -> str:
    if name == "recode" and (found := re.fullmatch(r"([^:]+):(.*)", value)):
        pairs = (map(_literal, pair.split("=", 1)) for pair in found[2].split(",") if "=" in pair)
        return f"recode={{{_literal(found[1])}: {{{', '.join(map(': '.join, pairs))}}}}}"
    if name != "where" and "Mapping" in _TYPES.get(name, "") and "=" in value:
        return f"{name}={{{': '.join(map(_literal, value.split('=', 1)))}}}"
    return f"{name}={_literal(value)}"


def _rewritten(match: re.Match[str]) -> str:
    if match["theirs"]:
        return match[0]
    name, value = match["name"].replace("-", "_"), match["value"] or ""
    name += "_" if iskeyword(name) else ""
    is_flag = _TYPES.get(name) == str(bool)
    if is_flag or not value or _PROSE.fullmatch(value):
        rest = match.string[match.end("name") : match.end()]
        return f"{name}={'True' if is_flag else ''}" + rest
    return _keyword(name, value)


def with_keywords(message: str) -> str:
    """As in subject="id" for --subject id, and pool=True for --pool."""
    return _PIECE.sub(_rewritten, message)
