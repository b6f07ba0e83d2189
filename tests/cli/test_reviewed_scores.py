"""With no store, the scores file is the record of a review."""

import csv
from pathlib import Path

from conftest import rows, run, write_ring

AGAIN = ["--labels", "scores.csv", "-o", "scores.csv"]


def write_in(cells_by_id):
    table = [row | cells_by_id.get(row["id"], {}) for row in rows(Path("scores.csv"))]
    names = list(dict.fromkeys(name for row in table for name in row))
    with open("scores.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, names)
        writer.writeheader()
        writer.writerows(table)


def written():
    return {
        row["id"]: (row["verdict"], row["note"], row["ticket"], row["sum"])
        for row in rows(Path("scores.csv"))
        if row["verdict"] or row["note"] or row["ticket"]
    }


def test_notes_and_verdicts_outlast_absence_and_a_short_list():
    everyone = ["=gone", *(f"a{i}" for i in range(30))]
    write_ring(Path("monday.csv"), everyone)
    write_ring(Path("tuesday.csv"), everyone[1:])
    run("detect", "monday.csv", "-o", "scores.csv")
    last = [row["id"] for row in rows(Path("scores.csv")) if row["id"] != "'=gone"][-2:]
    write_in(
        {
            "'=gone": {"verdict": "bad", "note": 'filed, "twice"\nsee log', "ticket": "007"},
            last[0]: {"note": "'=ask the branch", "ticket": "8", "sum": "-12.5"},
            last[1]: {"verdict": "escalated"},
        }
    )
    before = written()
    for day in ("tuesday.csv", "tuesday.csv", "monday.csv"):
        run("detect", day, *AGAIN, "--top", 3)
        assert written() == before
        scores = {row["id"]: row["score"] for row in rows(Path("scores.csv"))}
        assert len(scores) == len(rows(Path("scores.csv")))
        assert bool(scores["'=gone"]) == (day == "monday.csv")


def test_a_cleared_account_that_would_top_the_list_gets_a_warning(example):
    payments = example / "payments.csv"
    run("detect", payments, "-o", "scores.csv")
    scores = rows(Path("scores.csv"))
    cleared = scores[300]["id"]
    write_in({cleared: {"verdict": "good"}})
    assert "cleared" not in run("detect", payments, *AGAIN).stderr

    wires = [
        f"{cleared},{scores[-i]['id']},{4000 + 7 * i},{1738195200 + 300 * i}" for i in range(1, 121)
    ]
    Path("wires.csv").write_text("\n".join(["source,target,amount,timestamp", *wires]))
    warning = run("detect", payments, "wires.csv", *AGAIN).stderr
    assert cleared in warning and "would now top the list" in warning
