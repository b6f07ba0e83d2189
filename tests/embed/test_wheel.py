"""The wheel, in a clean environment outside the checkout."""

import sys
from pathlib import Path

import graphad
import numpy as np
from outside import BUILD, ROOT, ranking, run

MAIN_JOB = """
import importlib.metadata, importlib.resources, sys
import graphad

installed = {each.name for each in importlib.metadata.distributions()}
assert installed == {"graphad", "numpy"}, installed
assert (importlib.resources.files("graphad") / "_core.pyi").is_file()
assert graphad.__version__ == importlib.metadata.version("graphad")
columns = graphad.detect(sys.argv[1]).to_dict()
print(list(zip(*(columns[name].tolist() for name in ("id", "score", "reason")))))
"""


def test_the_wheel_gives_the_module_and_the_command(tmp_path, graphad_command, example):
    (wheel,) = BUILD.glob("wheel/*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", "clean")
    python = tmp_path / "clean/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", wheel)

    payments = example / "payments.csv"
    expected = ranking(graphad_command("detect", payments))
    assert ranking(run("clean/bin/graphad", "detect", payments)) == expected
    assert run(python, "-c", MAIN_JOB, payments).stdout.strip() == repr(expected)
    assert "absent.csv" in run("clean/bin/graphad", "detect", "absent.csv", status=2).stderr


def test_its_headers_build_a_plugin():
    source = ROOT / "examples/far_from_mean.cpp"
    run("c++", "-std=c++20", "-shared", "-fPIC", "-I", graphad.get_include(), source, "-o", "my.so")
    points = np.array([[0.5, 1], [1, 0.25], [0, 0], [7, 9]])
    assert graphad.detect(points, plugin="my.so", method="far_from_mean").scores.argmax() == 3


def test_mypy_knows_the_keywords():
    Path("calls.py").write_text(
        "import graphad\n"
        "graphad.detect('a.csv', top=5, source=['bank', 'account'], skip_invalid=True)\n"
        "graphad.detect('a.csv', amuont='eur')\n"
        "graphad.fit('a.csv').score('b.csv', decimal='dot')\n"
    )
    lines = run(sys.executable, "-m", "mypy", "--strict", "calls.py", status=1).stdout.splitlines()
    assert [line.split(":")[1] for line in lines if ": error:" in line] == ["3", "4"]
