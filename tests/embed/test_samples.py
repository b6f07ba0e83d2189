"""Runs the code samples of the README and of docs/.

A page's fenced blocks run in order in one scratch folder, which starts with the files of `graphad
generate transactions`, those of `write_stand_ins` and a copy of examples/. What a block does
depends on its opening line:

    ```sh           runs in bash, and every command must succeed
    ```console      the same, for the lines that start with "$ "
    ```python       runs, and shares its names with the page's later blocks
    ```cpp, ```c    is built against the installed library, and run
    ```json         must parse; one with "input" must fit the schema, and is run if it has "steps"
    ```text, ```csv is not code
    ```LANG NAME    is saved as the file NAME for later blocks
    ```LANG examples/NAME   must be a part of that file, which test_install.py builds

Commands that build or install graphad itself are what runs this test, so they cannot run in it. Of
`./dev COMMAND`, only the command's name is checked. Any other such block follows a line
`<!-- run by FILE -->` that names where it is tested.
"""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import jsonschema
import numpy as np
import pandas as pd
import pytest
from outside import ROOT, run

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(
    r"(?:<!-- run by (?P<elsewhere>\S+) -->\n)?"
    r"^(?P<indent> *)```(?P<language>\S*) ?(?P<name>\S*)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
SCHEMA = json.loads((ROOT / "docs/graphad.schema.json").read_text())


class Page:
    def __init__(self, environment):
        self.environment = environment
        self.names = {"__name__": "__main__"}

    def sh(self, code):
        for command in re.findall(r"^\./dev (\w+)", code, re.MULTILINE):
            assert f"\ndev_{command}() " in (ROOT / "dev").read_text()
        code = re.sub(r"^\./dev (.*\\\n)*.*", "", code, flags=re.MULTILINE)
        run("bash", "-e", "-c", code, env=self.environment, input="", timeout=300)

    def console(self, code):
        self.sh("\n".join(re.findall(r"^\$ ((?:.*\\\n)*.*)", code, re.MULTILINE)))

    def python(self, code):
        exec(compile(code, "sample", "exec"), self.names)

    def cpp(self, code):
        self._build_and_run("c++ -std=c++20", "sample.cpp", code)

    def c(self, code):
        self._build_and_run("cc", "sample.c", code)

    def json(self, code):
        if {"input", "steps"} <= self.checked_keys(code):
            Path("sample.json").write_text(code)
            self.sh("graphad run sample.json")

    def text(self, code):
        pass

    csv = text

    @staticmethod
    def checked_keys(code):
        parsed = json.loads(code)
        keys = set(parsed) if isinstance(parsed, dict) else set()
        if "input" in keys:
            jsonschema.validate(parsed, SCHEMA)
        return keys

    def _build_and_run(self, compiler, name, code):
        Path(name).write_text(code)
        self.sh(f"{compiler} -Wall -Werror {name} $(pkg-config --cflags --libs graphad)\n./a.out")

    def take(self, block):
        code = re.sub(f"^{block['indent']}", "", block["code"], flags=re.MULTILINE)
        language, name = block["language"], block["name"]
        if block["elsewhere"]:
            assert (ROOT / block["elsewhere"]).is_file()
        elif name.startswith("examples/"):
            assert code in (ROOT / name).read_text(), f"this is not a part of {name}"
        elif name:
            if language == "json":
                self.checked_keys(code)
            Path(name).write_text(code)
        else:
            assert language in vars(Page), f"say what the block holds: {__doc__}"
            getattr(self, language)(code)


def write_stand_ins():
    """For the files that the pages speak of as the reader's own."""
    shutil.copy("labels.csv", "cases.csv")
    shutil.copy("truth.csv", "reviewed.csv")
    ids = pd.read_csv("truth.csv", index_col="id").index
    numbers = np.random.default_rng(0).normal(size=(len(ids), 16))
    signals = pd.DataFrame(numbers, ids).add_prefix("x")
    signals.to_csv("signals.csv")
    signals.iloc[:, :4].to_csv("customers.csv")
    signals.iloc[:, :4].assign(drug=signals.x0 > 0, scan=signals.x1 > 1).to_csv("patients.csv")


@pytest.mark.filterwarnings("ignore::graphad.DataWarning")
@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_the_samples_of_a_page(path, prefix, libdir, with_pkg_config, example):
    shutil.copytree(example, ".", dirs_exist_ok=True)
    write_stand_ins()
    shutil.copytree(ROOT / "examples", "examples")
    Path("build").mkdir()
    Path("build/cli").symlink_to(prefix / "bin")
    search = os.pathsep.join(
        [f"{prefix}/bin", str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    page = Page(with_pkg_config | {"PATH": search, "LD_LIBRARY_PATH": str(libdir)})

    text = path.read_text()
    blocks = list(BLOCK.finditer(text))
    assert 2 * len(blocks) == len(re.findall(r"^ *```", text, re.MULTILINE)), "a fence is unread"
    for block in blocks:
        try:
            page.take(block)
        except Exception as error:
            error.add_note(f"in {path.name}:{text.count(chr(10), 0, block.start('code'))}")
            raise


def test_the_schema_takes_a_printed_run_and_refuses_mistakes(graphad_command, example):
    printed = graphad_command(
        "detect", example / "payments.csv", "--labels", example / "labels.csv", "--print-config"
    )
    jsonschema.validate(json.loads(printed.stdout), SCHEMA)
    for mistake in (
        {"steps": [{"use": "knn_graph", "with": {"k": 0}}]},
        {"steps": [{"use": "knn_graph", "with": {"kay": 3}}]},
        {"steps": [{"use": "knn_graph", "from": {"graph": "input"}}]},
        {"input": {"graph": {"ammount": "eur"}}},
        {"output": {"score": "scores.csv"}},
    ):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(mistake, SCHEMA)
