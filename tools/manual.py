"""Prints the man page or a shell's completion: manual.py DESCRIBE man|bash|zsh"""

import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import groupby
from typing import Any

Json = dict[str, Any]


def listed(commands: Json) -> list[Json]:
    """Each command with its name, and with those of its options that are flags."""
    blank = {"value": "", "required": False}
    return [
        command
        | {
            "name": name,
            "flags": [blank | each for each in command["options"] if each.get("only") != "library"],
        }
        for name, command in commands.items()
    ]


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("`", "").replace("'", r"\(aq")
    return "\n.br\n".join(r"\&" + line.strip() for line in escaped.splitlines())


def is_option(flag: Json) -> bool:
    return bool(flag["flag"].startswith("-"))


def synopsis(command: Json) -> str:
    words = ["graphad", command["name"]]
    for flag in command["flags"]:
        if flag["required"]:
            words.append(f"{flag['flag'].split(',')[0]} {flag['value']}".strip())
        elif not is_option(flag):
            words.append(f"[{flag['flag']}{'...' * (flag['type'] == 'strings')}]")
    return " ".join([*words, "[OPTION...]"])


def man_command(command: Json, seen: list[tuple[list[Json], str]]) -> Iterator[str]:
    """A group of flags that an earlier command has too is only referred to."""
    yield f'.SH "GRAPHAD {command["name"].upper()}"'
    yield roff(command["summary"] + ".")
    yield from (".PP", ".RS", roff("\n".join(command["examples"])), ".RE")
    shared = []
    for title, group in groupby(command["flags"], lambda flag: flag["group"]):
        flags = list(group)
        if earlier := [name for known, name in seen if known == flags]:
            shared.append(f"{title}: as for {earlier[0]}.")
            continue
        seen.append((flags, command["name"]))
        yield f'.SS "{title}"'
        for flag in flags:
            names = roff(flag["flag"].replace(",", ", "))
            yield from (".TP", rf"\fB{names}\fR \fI{roff(flag['value'])}\fR", roff(flag["help"]))
    if shared:
        yield from ('.SS "Shared options"', roff("\n".join(shared)))


def man(described: Json) -> Iterator[str]:
    yield f'.TH GRAPHAD 1 "" "graphad {described["version"]}"'
    yield from (".SH NAME", r"graphad \- find anomalies in graphs", ".SH SYNOPSIS")
    yield roff("\n".join(map(synopsis, described["commands"])))
    seen: list[tuple[list[Json], str]] = []
    for command in described["commands"]:
        yield from man_command(command, seen)
    yield ".SH PRESETS"
    for name, description in described["presets"].items():
        yield from (".TP", rf"\fB{roff(name)}\fR", roff(description))
    yield '.SH "EXIT STATUS"'
    yield "0 on success, 2 for a mistake in the input or the configuration, and 1 otherwise."


def bash(described: Json) -> Iterator[str]:
    commands = described["commands"]
    yield "# With no words to offer, the shell completes file names."
    yield "_graphad() {"
    yield "  local word=${COMP_WORDS[COMP_CWORD]} words="
    yield "  if ((COMP_CWORD == 1)); then"
    yield f"    words='{' '.join(command['name'] for command in commands)} --help --version'"
    yield "  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --preset ]]; then"
    yield f"    words='{' '.join(described['presets'])}'"
    yield "  elif [[ $word == -* ]]; then"
    yield "    case ${COMP_WORDS[1]} in"
    for command in commands:
        names = " ".join(flag["flag"] for flag in filter(is_option, command["flags"]))
        yield f"      {command['name']}) words='{names.replace(',', ' ')} --help' ;;"
    yield "    esac"
    yield "  fi"
    yield """  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")"""
    yield "}"
    yield "complete -o default -F _graphad graphad"


def zsh_words(text: str) -> str:
    """The first line of a text, fit to stand between brackets inside single quotes."""
    escapes = {"'": r"'\''", "[": r"\[", "]": r"\]", ":": r"\:", "`": ""}
    return text.splitlines()[0].translate(str.maketrans(escapes))


def zsh(described: Json) -> Iterator[str]:
    commands = described["commands"]
    yield "#compdef graphad"
    yield "if ((CURRENT == 2)); then"
    yield "  local -a names=("
    yield from (f"    '{each['name']}:{zsh_words(each['summary'])}'" for each in commands)
    yield from ("  )", "  _describe command names", "  return", "fi")
    yield from ("shift words", "((CURRENT--))", "case $words[1] in")
    for command in commands:
        yield f"  {command['name']}) _arguments \\"
        for flag in filter(is_option, command["flags"]):
            action = "_files" if flag["value"].startswith(("FILE", "DIR")) else " "
            if flag["flag"] == "--preset":
                action = f"({' '.join(described['presets'])})"
            value = f":{zsh_words(flag['value'])}:{action}" if flag["value"] else ""
            repeats = "*" * (flag["type"] == "strings")
            for name in flag["flag"].split(","):
                yield f"    '{repeats}{name}[{zsh_words(flag['help'])}]{value}' \\"
        yield "    '*:file:_files' ;;"
    yield "esac"


if __name__ == "__main__":
    describe, kind = sys.argv[1:]
    write = {"man": man, "bash": bash, "zsh": zsh}[kind]
    described = json.loads(subprocess.check_output([describe]))
    print(*write(described | {"commands": listed(described["commands"])}), sep="\n")
