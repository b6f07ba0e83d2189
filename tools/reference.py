"""Writes steps.md and graphad.schema.json from the manifests: reference.py DESCRIBE DOCS [--check]

With --check nothing is written, and the exit status says whether the files are up to date.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from keywords import keywords_module

Json = dict[str, Any]

TEXT: Json = {"type": "string"}
TEXTS: Json = {"type": ["string", "array"], "items": TEXT}
COUNT: Json = {"type": "integer", "minimum": 0}


def prose(text: str) -> str:
    return "".join("\\" * (letter in "|*<") + letter for letter in text)


def row(*cells: str) -> str:
    return "| " + " | ".join(map(prose, cells)) + " |"


def table(*titles: str) -> Iterator[str]:
    yield from ("", row(*titles), row(*["---"] * len(titles)))


def step_section(step: Json) -> Iterator[str]:
    yield from ("", f"## {step['name']}", "")
    yield prose(" ".join(filter(None, [step["summary"], step.get("description"), step["words"]])))
    yield from table("", "Port", "Type", "Meaning")
    for verb, side in (("Reads", "inputs"), ("Gives", "outputs")):
        for name, port in step[side].items():
            yield row(verb, f"`{name}`", port["words"], port.get("description", ""))
    if step["parameters"]:
        yield from table("Parameter", "Default", "Takes", "Meaning")
    for name, parameter in step["parameters"].items():
        default = f"`{json.dumps(parameter['default'])}`"
        yield row(f"`{name}`", default, parameter["words"], parameter["description"])


def page(steps: list[Json]) -> Iterator[str]:
    yield "<!-- `./dev reference` writes this page from the manifests in plugins/. -->"
    yield from ("# Steps", "")
    yield "A [configuration](configuration.md) names steps with `use` and sets their parameters"
    yield "under `with`. Their ports carry [values](values.md). `graphad plugins NAME` prints the"
    yield "same for any step, and [graphad.schema.json](graphad.schema.json) lets an editor check a"
    yield "configuration."
    yield from table("Module", "Step", "Summary")
    for step in sorted(steps, key=lambda step: step["module"]):
        yield row(step["module"], f"[`{step['name']}`](#{step['name']})", step["summary"])
    for step in steps:
        yield from step_section(step)


def closed(properties: Json) -> Json:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def parameter_schema(parameter: Json) -> Json:
    limits = ("enum", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum")
    schema: Json = {"type": parameter["type"].removesuffix("s")}
    schema |= {key: parameter[key] for key in limits if key in parameter}
    if parameter["type"].endswith("s"):
        schema = {"type": "array", "items": schema}
    if "or" in parameter:
        schema = {"anyOf": [schema, {"enum": parameter["or"]}]}
    return {"description": parameter["description"], "default": parameter["default"], **schema}


def step_schema(step: Json) -> Json:
    ports = {name: {"$ref": "#/$defs/source"} for name in step["inputs"]}
    parameters = {name: parameter_schema(each) for name, each in step["parameters"].items()}
    return {
        "if": {"properties": {"use": {"const": step["name"]}}},
        "then": {
            "description": step["summary"],
            "properties": {"from": closed(ports), "with": closed(parameters)},
        },
    }


def option_schema(option: Json) -> Json:
    """A list of one needs no brackets, and a position or a step no quotes."""
    word = ["string", "number"]
    loose: dict[str, Json] = {
        "string": {"type": word},
        "strings": {"type": [*word, "array"], "items": {"type": word}},
    }
    return parameter_schema(option) | loose.get(option["type"], {})


def input_schema(sections: Json) -> Json:
    keys = {
        name: {key: option_schema(option) for key, option in options.items()}
        for name, options in sections.items()
    }
    beside = keys.pop("all")
    # A section may be only its path.
    either = {"type": ["object", "string", "null"]}
    return closed({name: closed(options) | either for name, options in keys.items()} | beside)


def output_schema(options: Json) -> Json:
    """The keys are those of the options, and the names of values."""
    types = {"string": TEXT, "strings": TEXTS, "count": COUNT, "boolean": {"type": "boolean"}}
    keys = {
        key.removeprefix("/output/"): {"description": option["help"]} | types[option["type"]]
        for key, option in options.items()
        if key.startswith("/output/")
    }
    saved = {"description": "Where to save the value STEP.PORT", **TEXT}
    return closed(keys) | {"patternProperties": {r"\.": saved}}


def schema(steps: list[Json], described: Json) -> Json:
    step = closed(
        {
            # Any other name may be a plugin's.
            "use": {"anyOf": [{"enum": [each["name"] for each in steps]}, TEXT]},
            "as": {"type": "string", "pattern": "^[A-Za-z0-9_-]+$"},
            "from": {"type": "object"},
            "with": {"type": "object"},
            "optional": {"type": "boolean"},
            "if": TEXTS,
            "unless": TEXTS,
        }
    )
    step |= {"required": ["use"], "allOf": list(map(step_schema, steps))}
    include = closed({"include": TEXT, "if": TEXTS, "unless": TEXTS}) | {"required": ["include"]}
    keys = {
        "$schema": TEXT,
        "version": {"const": 1},
        "task": {"enum": ["detect", "audit"]},
        "seed": COUNT,
        "input": input_schema(described["input"]),
        "steps": {"type": "array", "items": {"anyOf": [step, include]}},
        "output": output_schema(described["keys"]),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": "`./dev reference` writes this file from the manifests in plugins/.",
        "title": "A run of graphad",
        **closed(keys),
        "$defs": {"source": {"type": ["string", "array", "null"], "items": TEXT}},
    }


def compact(value: Any, indent: str = "") -> str:
    """JSON in which whatever fits on a line has only one."""
    flat = json.dumps(value)
    if len(flat) <= 240 or not isinstance(value, dict | list):
        return flat
    inner = indent + " "
    if isinstance(value, dict):
        items = [f"{json.dumps(key)}: {compact(item, inner)}" for key, item in value.items()]
    else:
        items = [compact(item, inner) for item in value]
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{flat[-1]}"


def main() -> None:
    describe, docs, *check = sys.argv[1:]
    steps = json.loads(subprocess.check_output([describe, "steps"]))
    described = json.loads(subprocess.check_output([describe]))
    for name, text in {
        "steps.md": "\n".join(page(steps)) + "\n",
        "graphad.schema.json": compact(schema(steps, described)) + "\n",
        "../python/graphad/_keywords.py": keywords_module(described["commands"]),
    }.items():
        path = Path(docs, name)
        if not check:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path} is stale; run ./dev reference")


if __name__ == "__main__":
    main()
