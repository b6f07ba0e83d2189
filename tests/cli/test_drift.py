"""A model's card, and what `score` says when new data is unlike the model's."""

import csv
import json
import os
import pty
import random
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, run

DAY = 86400
START = 1735689600  # 1 January 2025


def write_month(name, seed, *, days=30, factor=1, channels=("card", "wire")):
    chance = random.Random(seed)
    with open(name, "w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["source", "target", "amount", "timestamp", "channel"])
        for i in range(600):
            payer, payee = chance.sample(range(60), 2)
            amount = round(chance.lognormvariate(4, 1), 2) * factor
            time = START + i * days * DAY // 600
            table.writerow([f"a{payer}", f"a{payee}", amount, time, channels[i % len(channels)]])
    return name


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    labels = folder / "labels.csv"
    labels.write_text("id,label\n" + "".join(f"a{i},{int(i < 15)}\n" for i in range(50)))
    run("fit", write_month(folder / "p.csv", 1), "--labels", labels, "--model", folder / "m.gad")
    return folder / "m.gad"


def drift(model, *data):
    run("score", *data, "--model", model, "--summary", "summary.json")
    warnings = json.loads(Path("summary.json").read_text())["warnings"]
    return [warning["message"] for warning in warnings if warning["code"] == "drift"]


def test_another_month_is_no_drift(model):
    assert drift(model, write_month("p.csv", 2)) == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"factor": 100}, "median amount"),
        ({"days": 1}, "spanned 29 days"),
        ({"channels": ("card", "wire", "crypto")}, '"crypto" in 200 payments'),
    ],
)
def test_drift_is_named(model, change, words):
    (warning,) = drift(model, write_month("p.csv", 2, **change))
    assert words in warning


def test_a_column_of_the_table_in_another_unit_is_named():
    for name, factor in [("old.csv", 1), ("new.csv", 12)]:
        lines = (f"r{i},{20 + i % 50},{(1000.5 + i * 7 % 90) * factor}\n" for i in range(200))
        Path(name).write_text("id,age,income\n" + "".join(lines))
    run("fit", "--table", "old.csv", "--model", "m.gad")
    (warning,) = drift("m.gad", "--table", "new.csv")
    assert '"income"' in warning


def test_the_card_says_what_the_model_learnt_from(model):
    card = json.loads(run("inspect", model).stdout)["card"]
    inspected = json.loads(run("inspect", model.with_name("p.csv"), "--json").stdout)
    assert card["period"] == {"first": "2025-01-01T00:00:00Z", "last": "2025-01-30T22:48:00Z"}
    assert card["counts"] == {"rows": 60, "edges": 600, "labelled 0": 35, "labelled 1": 15}
    assert inspected["files"][0]["checksum"] in card["checksums"].values()
    assert card["validation"]
    assert card["relies_on"]

    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, "inspect", model], stdout=terminal, check=True)
    assert b"2025-01-01T00:00:00Z to 2025-01-30" in os.read(screen, 1 << 16)
