"""The wheel of `./dev wheel`, in an environment that holds only it, NumPy and pytest."""

import csv
import importlib.metadata
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import graphad
import numpy as np
import pytest

PACKAGE = Path(graphad.__file__).parent
BUNDLED = PACKAGE.with_name("graphad.libs")
BINARIES = [*PACKAGE.rglob("*.so"), *BUNDLED.iterdir()]
ON_EVERY_LINUX = r"(linux-vdso|ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so"


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True, env={}).stdout


def command(*arguments):
    return run(Path(sys.executable).with_name("graphad"), *arguments)


@pytest.fixture(autouse=True)
def _example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("generate", "transactions", "--rows", "20000", "-o", ".")


@pytest.mark.parametrize("labels", [{}, {"labels": "labels.csv"}])
def test_the_command_and_python_find_the_planted_accounts(labels):
    flags = [f"--{name}={path}" for name, path in labels.items()]
    printed = list(csv.DictReader(io.StringIO(command("detect", "payments.csv", *flags))))
    columns = graphad.detect("payments.csv", **labels).to_dict()
    assert [row["id"] for row in printed] == list(columns["id"])
    assert [float(row["score"]) for row in printed] == list(columns["score"])

    with Path("truth.csv").open() as file:
        truth = {row["id"]: int(row["label"]) for row in csv.DictReader(file)}
    assert np.mean([truth[row["id"]] for row in printed[:20]]) > 5 * np.mean([*truth.values()])


def test_every_module_loads():
    registry = json.loads((PACKAGE / "graphad/graphad-registry.json").read_text())
    listed = {step["name"] for step in json.loads(command("plugins", "--json"))}
    assert listed == {name for names in registry["provides"].values() for name in names}


def test_cholesky_works_without_cholmod():
    def solved(solver):
        # The two solvers hold a row's own label out in different ways, so none is held out here.
        chosen = {"soft_harmonic.solver": solver, "soft_harmonic.in_sample": True}
        return graphad.detect(
            "payments.csv", labels="labels.csv", method="soft_harmonic", set=chosen
        )

    exact = solved("cholesky")
    assert "cholmod" not in exact.summary["libraries"]
    assert "cholesky" in [step["notes"].get("solver") for step in exact.summary["steps"]]
    np.testing.assert_allclose(exact.scores, solved("iterative").scores, atol=1e-4)


def test_it_takes_only_the_c_and_cpp_runtimes_from_the_system():
    for binary in PACKAGE.rglob("*.so"):
        for line in run("/usr/bin/ldd", binary).splitlines():
            name, *place = line.split()
            if not re.match(ON_EVERY_LINUX, Path(name).name):
                assert Path(place[1]).resolve().parent == BUNDLED.resolve(), line


def test_it_asks_for_no_glibc_after_2_28():
    asked = {int(n) for path in BINARIES for n in re.findall(rb"GLIBC_2\.(\d+)", path.read_bytes())}
    assert max(asked) <= 28


def test_it_carries_its_libraries_licences_and_no_cholmod():
    files = importlib.metadata.files("graphad")
    licences = {path.stem: path.read_text() for path in files if path.parent.name == "bundled"}
    assert "Apache License" in licences["libxgboost"]
    assert "Redistribution" in licences["libopenblas"]
    assert "Mozilla Public License" in licences["eigen"]
    assert not any(b"cholmod_l_" in path.read_bytes() for path in BINARIES)
