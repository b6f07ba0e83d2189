import csv
import io
import subprocess
from pathlib import Path

import graphad

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"


def run(*command, status=0, **options):
    """Checks the exit status. The result has stdout and stderr as text."""
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def ranking(done):
    """The id, score and reason of each row that the command has printed."""
    rows = csv.DictReader(io.StringIO(done.stdout, newline=""))
    return [(row["id"], float(row["score"]), row["reason"]) for row in rows]


def listed(result):
    columns = result.to_dict()
    return list(zip(map(str, columns["id"]), columns["score"], columns["reason"], strict=True))


def loaded(type, data=None, **inputs):
    """The value as the steps get it."""
    name = f"input.{type}"
    return graphad.run({"steps": []}, data, keep_value=name, **inputs).value(name)
