"""The wheel, in a clean environment outside the checkout."""

import sys

from outside import BUILD, ranking, run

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
