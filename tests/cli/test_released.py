"""What users stored with a release must open in every later one. The samples are never edited."""

import json

import pytest
from conftest import ROOT, rows, run

RELEASED = ROOT / "tests/released"


def samples(pattern):
    found = sorted(RELEASED.glob(f"*/{pattern}"))
    assert found
    return pytest.mark.parametrize("path", found, ids=lambda p: f"{p.parent.name}/{p.name}")


def assert_same_scores(text, kept):
    scores = [{r["id"]: float(r["score"] or "nan") for r in rows(one)} for one in (text, kept)]
    assert len(scores[1]) > 5
    # Another processor may round otherwise. These rows were not fitted, so none lies on a cut.
    assert scores[0] == pytest.approx(scores[1], rel=1e-3, abs=1e-6, nan_ok=True)


def data_of(path):
    if path.name.startswith("each_payment"):
        return path.with_name("each_payment.csv")
    return path.with_name("table.csv" if path.name.startswith("table") else "payments.csv")


@samples("*.gad")
def test_a_model_gives_the_scores_that_it_gave(path):
    data = ["--table", data_of(path)] if path.name.startswith("table") else [data_of(path)]
    assert_same_scores(run("score", *data, "--model", path).stdout, path.with_suffix(".scores.csv"))


@samples("*.checkpoint")
def test_a_checkpoint_resumes(path, tmp_path):
    (tmp_path / "state").write_bytes(path.read_bytes())
    model = ["--model", path.with_suffix(".gad")] if path.with_suffix(".gad").exists() else []
    threshold = ["--threshold", "0"] if path.name.startswith("payments") else []
    resuming = ["stream", *model, *threshold, "--checkpoint", "state", "--resume"]
    done = run(*resuming, input=data_of(path).read_text())
    assert_same_scores(done.stdout, path.with_suffix(".resumed.csv"))


@samples("*.json")
def test_a_configuration_runs(path):
    assert len(rows(run("run", path).stdout)) == len(rows(path.with_name("payments.scores.csv")))
    # A parameter that came later takes the value that keeps the method as it was.
    printed = json.loads(run("run", path, "--print-config").stdout)["steps"]
    assert {step["with"]["form"] for step in printed if step["use"] == "dictionary_error"} == {
        "paper"
    }
