"""An optimised build must agree with the checked one: a compiler's fault shows in no sanitizer."""

import csv
import os
import subprocess
from pathlib import Path

import pytest

OPTIMISED = Path(os.environ["GRAPHAD"]).resolve()
CHECKED = Path(os.environ["GRAPHAD_CHECKED"]).resolve()

RUNS = [
    "detect transactions/payments.csv",
    "detect transactions/payments.csv --labels transactions/labels.csv",
    "detect transactions/payments.csv --amount none --time none",
    "audit transactions/payments.csv --labels transactions/truth.csv",
    "detect --table core/table.csv",
    "audit --table core/table.csv --labels core/labels.csv",
    "detect --graphs graphs --labels graphs/labels.csv",
]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for kind, rows in {"transactions": 4000, "core": 400, "graphs": 120}.items():
        subprocess.run(
            [OPTIMISED, "generate", kind, "--rows", str(rows), "-o", folder / kind], check=True
        )
    return folder


def both(data, arguments):
    """The CSV rows that each build prints."""
    for program in (OPTIMISED, CHECKED):
        done = subprocess.run(
            [program, *arguments.split(), "-q"], cwd=data, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        yield list(csv.DictReader(done.stdout.splitlines()))


@pytest.mark.parametrize("arguments", RUNS)
def test_the_scores_agree(data, arguments):
    fast, checked = (
        {row["id"]: float(row["score"] or "nan") for row in rows} for rows in both(data, arguments)
    )
    assert len(set(checked.values())) > 10
    # Vector code adds in another order.
    assert fast == pytest.approx(checked, rel=1e-6, abs=1e-9, nan_ok=True)


def test_the_patterns_agree(data):
    fast, checked = (
        sorted((row["kind"], row["line"]) for row in rows)
        for rows in both(data, "detect transactions/payments.csv --patterns -")
    )
    assert {"cycle", "dense"} <= {kind for kind, _ in checked}
    assert fast == checked
