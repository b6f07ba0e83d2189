"""Tests of the real command. GRAPHAD names the program; the default is build/cli/graphad."""

import csv
import io
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("GRAPHAD", ROOT / "build/cli/graphad")).resolve()

AWKWARD_IDS = [
    "</script><script>console.error(1)</script>",
    "<img src=x onerror=console.error(2)>",
    "<!-- /* scripts */",
    "=SUM(A1)",
    "'quoted",
    '-A & "B", Ltd;\nfloor 2',
    "\x1b[31mred",
    "\\u001b[31mred",
    "__proto__",
    "Zoë 銀行",
]


def run(*arguments, status=0, **options):
    """Runs graphad and checks its exit status. The result has stdout and stderr as text."""
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )
    assert done.returncode == status, done.stderr
    return done


def rows(source):
    """The rows of a CSV file, or of CSV text."""
    text = source.read_bytes().decode() if isinstance(source, Path) else source
    return list(csv.DictReader(io.StringIO(text, newline="")))


def write_ring(path, ids):
    """Each id pays the next, in a transaction that is named after it."""
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["transaction_id", "source", "target", "amount", "step"])
        for i, name in enumerate(ids):
            table.writerow([name, name, ids[(i + 1) % len(ids)], 900.5 - i, i])


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """A folder with payments.csv, labels.csv, truth.csv and schemes.csv. Do not write to it."""
    folder = tmp_path_factory.mktemp("example")
    run("generate", "transactions", "--rows", 20000, "-o", folder)
    return folder


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "unsanitized: limits memory or drives a browser, so ./dev sanitize leaves it out"
    )


@pytest.fixture
def small_bank():
    """The arguments for a few accounts with cash, two currencies, devices, owners and a table."""
    payments = [
        "transaction_id,source,target,amount,currency,channel,time",
        *(
            f"t{i},a{i % 37},a{(7 * i + 1) % 41},{20 + i % 53}.5,EUR,card,"
            f"2025-03-{1 + i // 10:02} 12:00"
            for i in range(280)
        ),
        "t-cash-1,,mule,9100.50,EUR,cash,2025-03-10 09:00",
        "t-cash-2,,mule,9200.25,EUR,cash,2025-03-11 09:00",
        "t-wire,mule,boss,18000,EUR,wire,2025-03-12 09:00",
        "t-fee,mule,a2,70,USD,wire,2025-03-13 09:00",
        "t-on,boss,a3,17500,EUR,wire,2025-03-14 09:00",
    ]
    customers = [f"a{i},{'DE' if i % 2 else 'PT'},{30 + i}" for i in range(41)]
    for name, lines in {
        "bank.csv": payments,
        "customers.csv": ["id,country,age", "mule,PT,19", "boss,DE,55", *customers],
        "devices.csv": ["id,key", "mule,phone-1", "boss,phone-1", "mule,phone-2"],
        "owners.csv": ["id,owner", "mule,Ann", "a1,Ann"],
    }.items():
        Path(name).write_text("\n".join(lines) + "\n")
    beside = ["--table", "customers.csv", "--link", "device=devices.csv", "--owner", "owners.csv"]
    return ["bank.csv", *beside]
