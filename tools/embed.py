"""Writes text files into a C++ header: embed.py NAMESPACE OUTPUT FILE...

Each file becomes a constant named after it, and `all` lists them by file name.
"""

import re
import sys
from pathlib import Path


def constant(path: Path) -> str:
    return re.sub(r"\W", "_", path.stem if path.suffix == ".json" else path.name)


def main() -> None:
    namespace, output, *names = sys.argv[1:]
    paths = [Path(name) for name in names]
    lines = ["#pragma once", "#include <array>", f"namespace {namespace} {{"]
    for path in paths:
        text = path.read_text(encoding="utf-8")
        lines.append(
            f'inline constexpr const char* {constant(path)} = R"embedded({text})embedded";'
        )
    entries = ", ".join(f'{{"{path.stem}", {constant(path)}}}' for path in paths)
    lines += [
        "struct File { const char* name; const char* text; };",
        f"inline constexpr std::array<File, {len(paths)}> all{{{{{entries}}}}};",
        "}",
    ]
    Path(output).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
