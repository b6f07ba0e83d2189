"""With no store, the scores file is the record of a review."""

import csv
from pathlib import Path

import pytest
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


@pytest.mark.parametrize("store", [[], ["--store", "work.db"]])
def test_a_reviewers_columns_are_kept_though_graphad_knows_their_names(store):
    write_ring(Path("ring.csv"), [f"a{i}" for i in range(30)])
    run("detect", "ring.csv", "-o", "scores.csv")
    own = {"alert": "alert-9", "case_id": "case-77", "rule": "R12", "alert_status": "open"}
    write_in({"a4": own | {"verdict": "bad", "Typology": "mule"}})
    for _ in range(2):
        run("detect", "ring.csv", *AGAIN, *store)
        (row,) = [row for row in rows(Path("scores.csv")) if row["id"] == "a4"]
        kept = {name: row[f"own_{name}" if store and name != "rule" else name] for name in own}
        assert kept == own and row["own_Typology"] == "mule"


def test_columns_of_an_earlier_run_are_dropped_but_not_what_was_typed_into_them():
    write_ring(Path("ring.csv"), [f"a{i}" for i in range(30)])
    Path("watch.csv").write_text("id\na7\n")
    run("detect", "ring.csv", "-o", "scores.csv", "--store", "work.db", "--watch", "watch.csv")
    write_in({"a4": {"verdict": "bad", "alert_status": "with legal"}})
    run("detect", "ring.csv", *AGAIN)
    scores = rows(Path("scores.csv"))
    assert not {"alert", "case_id", "rule"} & set(scores[0])
    assert {r["id"]: r["alert_status"] for r in scores if r["alert_status"]} == {"a4": "with legal"}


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
