"""A run on a machine that is short of memory or of a library, and what it says of that machine."""

import json
import resource
import shutil
import subprocess
import zlib
from datetime import UTC, datetime
from pathlib import Path

import pytest
from conftest import PROGRAM, rows, run


@pytest.mark.unsanitized
@pytest.mark.parametrize("threads", [1, 4])
def test_under_any_limit_on_memory_a_run_ends_with_its_result_or_says_why(threads):
    run("generate", "core", "-o", ".")
    audit = ["audit", "--table", "table.csv", "--labels", "labels.csv", "--threads", str(threads)]
    expected = run(*audit).stdout
    endings = set()
    for megabytes in (150, 200, 250, 300, 350, 450, 600, 2000):
        done = subprocess.run(
            [PROGRAM, *audit],
            capture_output=True,
            text=True,
            preexec_fn=lambda size=megabytes << 20: resource.setrlimit(
                resource.RLIMIT_AS, (size, size)
            ),
            timeout=120,  # Only ends a test that would otherwise hang.
        )
        if done.returncode == 0:
            assert done.stdout == expected
        else:
            assert done.returncode == 1 and "memory" in done.stderr.lower(), (megabytes, done)
        endings.add(done.returncode)
    assert endings == {0, 1}


def test_a_module_without_its_library_disables_only_its_own_steps(example):
    shutil.copy(PROGRAM, "graphad-copy")
    modules = Path("graphad")
    modules.mkdir()
    for file in (PROGRAM.parents[1] / "plugins").glob("*"):
        if file.suffix in (".so", ".json"):
            (modules / file.name).symlink_to(file)
    baselines = (modules / "baselines.so").read_bytes()
    (modules / "baselines.so").unlink()
    (modules / "baselines.so").write_bytes(baselines.replace(b"libsvm.so", b"libnon.so"))

    def copy(*arguments):
        return subprocess.run(["./graphad-copy", *arguments], capture_output=True, text=True)

    payments = example / "payments.csv"
    assert rows(copy("detect", payments).stdout) == rows(run("detect", payments).stdout)
    refused = copy("detect", payments, "--method", "one_class_svm")
    assert refused.returncode == 1
    assert "install the package that provides libnon.so" in refused.stderr


def test_the_registry_lists_each_modules_steps():
    registry = json.loads((PROGRAM.parents[1] / "plugins/graphad-registry.json").read_text())
    listed = {step["name"] for step in json.loads(run("plugins", "--json").stdout)}
    assert listed == {name for names in registry["provides"].values() for name in names}


def test_the_summary_says_when_the_run_was_and_with_which_libraries(example):
    start = datetime.now(UTC).replace(microsecond=0)
    labels = example / "labels.csv"
    run("detect", example / "payments.csv", "--labels", labels, "--summary", "summary.json")
    summary = json.loads(Path("summary.json").read_text())
    assert start <= datetime.fromisoformat(summary["time"]) <= datetime.now(UTC)
    assert summary["libraries"]["openblas"].startswith("OpenBLAS 0.")
    assert summary["libraries"]["zlib"].split(".")[0] == zlib.ZLIB_VERSION.split(".")[0]
    assert any("xgboost" in step["notes"] for step in summary["steps"])


@pytest.mark.parametrize("name", ["é" * 5000, "Acme Ltd " * 1000 + "x"], ids=["word", "words"])
def test_a_long_id_does_not_bury_a_message(name):
    Path("table.csv").write_text(f"id,x\n{name},1\nb,2\n{name},3\n")
    message = run("detect", "--table", "table.csv", status=2).stderr
    assert name[:15] in message
    assert len(message) < 500
