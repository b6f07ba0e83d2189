"""The dictionary steps, run on a table through the command."""

import json
import random
from pathlib import Path

import pytest
from conftest import rows, run

COLUMNS = 16
ODD = {f"r{k}" for k in range(0, 800, 20)}


@pytest.fixture(autouse=True)
def _table(_in_scratch_folder):
    """Each row mixes two of six usual atoms, or in ODD two of six others. Half have labels."""
    rng = random.Random(1)
    atoms = [[rng.gauss(0, 1) for _ in range(COLUMNS)] for _ in range(12)]
    table = ["id," + ",".join(f"x{j}" for j in range(COLUMNS))]
    labels = ["id,label"]
    for k in range(800):
        odd = f"r{k}" in ODD
        pair = rng.sample(atoms[6:] if odd else atoms[:6], 2)
        u, v = rng.uniform(0.5, 1.5), rng.uniform(0.5, 1.5)
        cells = (u * a + v * b + rng.gauss(0, 0.1) for a, b in zip(*pair, strict=True))
        table.append(f"r{k}," + ",".join(f"{cell:.4f}" for cell in cells))
        if k < 400:
            labels.append(f"r{k},{int(odd)}")
    Path("table.csv").write_text("\n".join(table))
    Path("labels.csv").write_text("\n".join(labels))


def run_steps(steps, **output):
    """The scores, and each step's part of the summary."""
    config = {
        "version": 1,
        "input": {"table": {"path": "table.csv"}, "labels": {"path": "labels.csv"}},
        "steps": steps,
        "output": {"scores": "scores.csv", "summary": "summary.json", **output},
    }
    Path("run.json").write_text(json.dumps(config))
    run("run", "run.json")
    summary = json.loads(Path("summary.json").read_text())
    return rows(Path("scores.csv")), {step["name"]: step for step in summary["steps"]}


def test_a_filter_feeds_a_classifier_and_every_id_is_in_the_output():
    scores, steps = run_steps(
        [
            {"use": "error_filter", "with": {"scale": "none"}},
            {"use": "select"},
            {"use": "lc_ksvd", "from": {"features": "select", "labels": "select"}},
            {"use": "suspicion"},
        ]
    )
    assert sorted(row["id"] for row in scores) == sorted(f"r{k}" for k in range(800))
    first, second = steps["error_filter"]["notes"]["remaining"]
    assert 800 > first > second == sum(row["score"] != "" for row in scores)
    unlabelled_odd = {name for name in ODD if int(name[1:]) >= 400}
    assert len(unlabelled_odd & {row["id"] for row in scores[:20]}) >= 16


def test_a_dictionary_and_its_codes_are_saved_and_rebuild_the_rows():
    scores, _ = run_steps(
        [
            {"use": "learn_dictionary", "with": {"atoms": 12, "sparsity": 2}},
            {"use": "sparse_code"},
        ],
        **{"learn_dictionary.dictionary": "atoms.json", "sparse_code.codes": "codes.csv"},
    )
    atoms = json.loads(Path("atoms.json").read_text())["atoms"]
    code, row = rows(Path("codes.csv"))[1], rows(Path("table.csv"))[1]
    rebuilt = [
        sum(float(code[f"atom_{k}"]) * atom[j] for k, atom in enumerate(atoms))
        for j in range(COLUMNS)
    ]
    error = sum((float(row[f"x{j}"]) - rebuilt[j]) ** 2 for j in range(COLUMNS)) ** 0.5
    assert error == pytest.approx(next(float(r["score"]) for r in scores if r["id"] == "r1"))


@pytest.mark.parametrize(
    "method", ["error_filter", "usefulness_filter", "atom_diagnostics", "sparse_code"]
)
def test_each_method_scores_every_row(method):
    scores = rows(run("detect", "--table", "table.csv", "--method", method).stdout)
    assert len(scores) == 800
    assert float(scores[0]["score"]) > float(scores[-1]["score"])
