"""The Python package's keywords with their types, from the table of options."""

import json
import keyword
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]

HEAD = '''\
# Written by `./dev reference` from jobs/options.json. Do not edit.
"""The keywords of each call, for editors and mypy."""

# fmt: off
from typing import Any, Literal, TypedDict

from graphad._calls import Count, FilePath, Flag, Progress, Text, Texts
'''

# Commands with no call of their name, and options that a call takes as an argument or not at all.
NO_CALL = {"generate", "plugins"}
NO_KEYWORD = {"config", "json", "quiet", "format"}
NO_KEYWORD_IN = {
    "fit": {"model", "print-config"},
    "review": {"id"},
    "score": {"model", "plugin", "registry"},
}
# These also take Python's own objects.
OBJECTS = {"method", "model", "plugin", "registry", "set"}


def type_of(option: Json) -> str:
    if option["name"] in OBJECTS or option.get("path", "").startswith("read"):
        return "Any"
    if "enum" in option:
        return f"Literal[{', '.join(map(json.dumps, option['enum']))}] | None"
    if option.get("path") == "write":
        return "Texts" if option["type"] == "strings" else "FilePath | None"
    return {"boolean": "Flag", "count": "Count", "string": "Text", "strings": "Texts"}[
        option["type"]
    ]


def keywords_of(command: str, options: list[Json]) -> Iterator[tuple[str, str]]:
    left_out = NO_KEYWORD | NO_KEYWORD_IN.get(command, set())
    names = {option["name"] for option in options}
    for option in options:
        if option["name"] not in left_out:
            name = option["name"].replace("-", "_")
            yield name + "_" * keyword.iskeyword(name), type_of(option)
    if "table" in names and "graph" not in names:
        yield "graph", "Any"
    if "preset" in names:
        yield "add", "Any"
    yield "progress", "Progress"


def keywords_module(commands: Json) -> str:
    lines = [HEAD]
    for command, described in commands.items():
        if command not in NO_CALL:
            keywords = dict(keywords_of(command, described["options"]))
            lines += ["", f"class {command.title()}(TypedDict, total=False):"]
            lines += [f"    {name}: {type}" for name, type in keywords.items()] + [""]
    return "\n".join(lines)
