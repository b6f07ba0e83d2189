"""What `detect` finds with no tuning, for each mix of inputs and labels."""

import json
import random
from pathlib import Path

import pytest
from conftest import rows, run

BAD = range(10, 400, 40)


def write(name, header, lines):
    Path(name).write_text("\n".join([header, *(",".join(map(str, line)) for line in lines)]) + "\n")


def average_precision(scores, truth):
    return json.loads(run("evaluate", scores, "--truth", truth, "--json").stdout)[
        "average_precision"
    ]


@pytest.fixture
def _planted():
    """400 nodes. The bad ones form a clique and have a high `spend`."""
    draw = random.Random(1)
    edges = [(i, (i + draw.randrange(1, 400)) % 400) for i in range(400) for _ in range(2)]
    edges += [(i, j) for i in BAD for j in BAD if i < j]
    write("graph.csv", "source,target", edges)
    paid = [(*edge, round(draw.uniform(5, 90), 2), draw.randrange(100)) for edge in edges]
    write("payments.csv", "source,target,amount,time", paid)
    table = [(i, draw.gauss(40, 9), draw.gauss(50 + 90 * (i in BAD), 9)) for i in range(400)]
    write("table.csv", "id,age,spend", table)
    write("known.csv", "id,label", [(i, 1) for i in BAD[:5]])
    write("classes.csv", "id,label", [(i, int(i in BAD)) for i in range(200)])
    write("truth.csv", "id,label", [(i, int(i in BAD)) for i in range(200, 400)])


@pytest.mark.usefixtures("_planted")
@pytest.mark.parametrize("labels", [[], ["--labels", "known.csv"], ["--labels", "classes.csv"]])
@pytest.mark.parametrize(
    "inputs",
    [
        "payments.csv",
        "graph.csv",
        "--table table.csv",
        "graph.csv --table table.csv",
        "payments.csv --table table.csv",
    ],
)
def test_every_mix_of_inputs_finds_the_planted_rows_and_can_be_saved(inputs, labels):
    inputs = inputs.split()
    found = run("detect", *inputs, *labels, "--threads", 1).stdout
    for threads in (2, 7):
        assert run("detect", *inputs, *labels, "--threads", threads).stdout == found
    Path("found.csv").write_text(found)
    assert average_precision("found.csv", "truth.csv") > 0.75  # Chance is 0.025.
    assert all(row["reason"] for row in rows(found))

    run("fit", *inputs, *labels, "--model", "model")
    run("score", *inputs, "--model", "model", "-o", "scored.csv")
    assert average_precision("scored.csv", "truth.csv") > 0.75
    if not labels:
        assert Path("scored.csv").read_text() == found


def test_the_planted_cause_is_the_first_reason():
    example = Path("example")
    run("generate", "transactions", "--rows", 50_000, "-o", example)
    found = {row["id"]: row for row in rows(run("detect", example / "payments.csv").stdout)}
    words = {
        "ring": "ring",
        "clique": "triangles",
        "fan-in": "paid by",
        "fan-out": "accounts within",
    }
    planted = rows(example / "schemes.csv")
    for account in planted:
        first = found[account["id"]]["reason"].split("; ")[0]
        assert words[account["kind"]] in first, (account, first)
        assert ("paid by" in first) == (account["kind"] == "fan-in")
    assert sum(int(found[row["id"]]["rank"]) <= len(planted) for row in planted) > 0.9 * len(
        planted
    )
    assert all(row["reason"] for row in found.values())


@pytest.mark.usefixtures("_planted")
@pytest.mark.parametrize("labels", [[], ["--labels", "classes.csv"]])
def test_a_table_names_the_planted_column_with_its_figure(labels):
    found = {row["id"]: row for row in rows(run("detect", "--table", "table.csv", *labels).stdout)}
    spend = float(rows(Path("table.csv"))[BAD[-1]]["spend"])
    assert found[str(BAD[-1])]["reason"].startswith(f"spend is {spend:.0f} (typical: ")


@pytest.mark.usefixtures("_planted")
def test_the_summary_has_held_out_precision_and_names_a_leak():
    run("detect", "--table", "table.csv", "--labels", "truth.csv", "--summary", "few.json")
    summary = json.loads(Path("few.json").read_text())
    notes = next(step["notes"] for step in summary["steps"] if step["use"] == "stack")
    assert notes["cross_validated_precision"] == 1
    assert notes["chance_precision"] == 5 / 200

    write("all.csv", "id,label", [(i, int(i in BAD)) for i in range(400)])
    warned = run("detect", "--table", "table.csv", "--labels", "all.csv").stderr
    assert '"spend" nearly gives the label away' in warned


def test_a_model_of_one_month_serves_another():
    for month in (1, 2):
        run("generate", "transactions", "--rows", 100_000, "--seed", month, "-o", month)
    labelled = {row["id"] for row in rows(Path("1/labels.csv"))}
    held_back = [row.values() for row in rows(Path("1/truth.csv")) if row["id"] not in labelled]
    write("held_back.csv", "id,label", held_back)
    run("fit", "1/payments.csv", "--labels", "1/labels.csv", "--model", "model")
    for month in (1, 2):
        run("score", f"{month}/payments.csv", "--model", "model", "-o", f"{month}.csv")
    first = average_precision("1.csv", "held_back.csv")
    assert first > 0.8
    assert average_precision("2.csv", "2/truth.csv") >= 0.9 * first


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize("kind", ["wide", "sparse", "duplicates"])
def test_awkward_features(kind, labelled):
    draw = random.Random(2)

    def row(i):
        if kind == "wide":
            return [round(draw.gauss(4 * (i in BAD and j < 30), 1), 2) for j in range(600)]
        if kind == "sparse":
            return [int(draw.random() < (0.7 if i in BAD and j < 40 else 0.01)) for j in range(300)]
        return [i % 2, i % 3, 9 if i in BAD else i % 5 // 4, 7]

    table = [[i, *row(i)] for i in range(400)]
    write("table.csv", ",".join(["id", *(f"c{j}" for j in range(len(table[0]) - 1))]), table)
    write("labels.csv", "id,label", [(i, int(i in BAD)) for i in range(200)])
    write("truth.csv", "id,label", [(i, int(i in BAD)) for i in range(200, 400)])
    run("detect", "--table", "table.csv", *["--labels", "labels.csv"] * labelled, "-o", "found.csv")
    assert average_precision("found.csv", "truth.csv") > 0.9


@pytest.mark.usefixtures("_planted")
@pytest.mark.parametrize(
    "method",
    [
        "core_distance",
        "covariance_distance",
        "egonet_excess",
        "isolation_forest",
        "neighbour_contrast",
        "scheme_surprise",
        "stack",
        "tail_sum",
    ],
)
def test_each_method_prepares_what_it_needs(method):
    inputs = ["graph.csv", "--table", "table.csv", "--labels", "classes.csv"]
    run("detect", *inputs, "--method", method, "-o", "found.csv")
    assert average_precision("found.csv", "truth.csv") > 0.2


def test_two_harmonic_views_can_be_stacked(example):
    steps = [
        {"use": "account_features"},
        {"use": "knn_graph", "with": {"k": 15}},
        {
            "use": "soft_harmonic",
            "as": "alike",
            "from": {"graph": "knn_graph"},
            "with": {"gamma": 0.1},
        },
        {"use": "soft_harmonic", "as": "linked", "from": {"graph": "input"}},
        {"use": "stack", "from": {"evidence": ["alike", "linked"]}},
        {"use": "suspicion", "from": {"evidence": "stack"}},
    ]
    paths = {"graph": example / "payments.csv", "labels": example / "labels.csv"}
    config = {
        "version": 1,
        "input": {kind: {"path": str(path)} for kind, path in paths.items()},
        "steps": steps,
        "output": {
            "scores": "found.csv",
            "report": "page.html",
            "account_features.features": "f.csv",
        },
    }
    Path("run.json").write_text(json.dumps(config))
    run("run", "run.json")
    assert average_precision("found.csv", example / "truth.csv") > 0.5
    assert len(rows(Path("f.csv"))) == len(rows(Path("found.csv")))
