"""Random labels cannot be learnt, and columns that give the label away are named."""

import json
import random
from pathlib import Path

import pytest
from conftest import run

ROWS = range(1, 1001)
GRAPHS = ["graph.csv", "payments.csv", "graph.csv --table t.csv", "payments.csv --table t.csv"]


def write(name, header, lines):
    Path(name).write_text("\n".join([*header, *(",".join(map(str, row)) for row in lines)]) + "\n")


def write_labels(bad):
    write("classes.csv", ["id,label"], [(i, int(i in bad)) for i in ROWS])
    write("known.csv", ["id"], [[i] for i in ROWS if i in bad])


def stack_notes(*arguments):
    run(*arguments, "--summary", "summary.json")
    steps = json.loads(Path("summary.json").read_text())["steps"]
    return next(step["notes"] for step in steps if step["use"] == "stack")


@pytest.fixture
def _look_alikes():
    """Rows of eight kinds, which differ within a kind only by their random label."""
    write("graph.csv", ["source,target"], [(i, f"shop{i % 8}") for i in ROWS])
    write("payments.csv", ["source,target,amount,time"], [(i, f"shop{i % 8}", 9, 1) for i in ROWS])
    write("t.csv", ["id,a,b"], [(i, i % 4, i % 8 // 4) for i in ROWS])
    owners, edges = [], []
    for i in ROWS:
        first, size = len(owners) + 1, 3 + i % 8
        edges += [(first + k, first + k + 1) for k in range(size - 1)]
        owners += [[i]] * size
    Path("paths").mkdir()
    write("paths/P_A.txt", [], edges + [edge[::-1] for edge in edges])
    write("paths/P_graph_indicator.txt", [], owners)
    write_labels(set(random.Random(1).sample(ROWS, 200)))


@pytest.mark.usefixtures("_look_alikes")
@pytest.mark.parametrize("labels", ["classes.csv", "known.csv"])
@pytest.mark.parametrize("inputs", [*GRAPHS, "--table t.csv", "--graphs paths"])
def test_detect_finds_random_labels_only_by_chance(inputs, labels):
    notes = stack_notes("detect", *inputs.split(), "--labels", labels)
    assert notes["cross_validated_precision"] < notes["chance_precision"] + 0.1
    assert notes["cross_validated_roc_auc"] < 0.6


@pytest.mark.usefixtures("_look_alikes")
@pytest.mark.parametrize("inputs", GRAPHS)
def test_audit_finds_random_labels_only_by_chance(inputs):
    notes = stack_notes("audit", *inputs.split(), "--labels", "classes.csv")
    assert notes["cross_validated_roc_auc"] < 0.6


@pytest.mark.parametrize("labels", ["classes.csv", "known.csv"])
@pytest.mark.parametrize("leak", ["size", "filled", "status", None])
def test_a_telling_column_is_named(leak, labels):
    draw = random.Random(2)
    bad = set(draw.sample(ROWS, 41))

    def row(i):
        def looks_bad(column):
            return i in bad if column == leak else draw.random() < 0.1

        size = draw.random() + 5 * looks_bad("size")
        filled = draw.random() if looks_bad("filled") else ""
        status = draw.choice(["frozen", "closed"] if looks_bad("status") else ["open", "new"])
        return i, size, filled, status

    write("t.csv", ["id,size,filled,status"], map(row, ROWS))
    write_labels(bad)
    warned = run("detect", "--table", "t.csv", "--labels", labels).stderr
    assert ("gives the label away" in warned) == (leak is not None)
    assert leak is None or f'"{leak}" nearly gives' in warned
