"""Every detector runs on payments with no set-up and gives reasons, or says what it needs."""

import re
from pathlib import Path

import pytest
from conftest import rows, run


def listed(title):
    """The names in one section of `graphad plugins`, each with the rest of its line."""
    section = run("plugins").stdout.split(title)[1].split("\n\n")[0]
    return dict(re.findall(r"^ +([a-z_]+) +(.*)", section, re.MULTILINE))


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    run("generate", "transactions", "--rows", 2500, "-o", folder)
    truth = rows(folder / "truth.csv")
    lines = (f"{row['id']},{row['label']}\n" for row in truth[::2])
    (folder / "half.csv").write_text("id,label\n" + "".join(lines))
    return folder


def test_detectors_are_listed_apart_from_helpers():
    detectors, helpers = listed("Detectors"), listed("Helpers")
    assert {"dictionary_error", "soft_harmonic", "isolation_forest"} <= detectors.keys()
    assert {"knn_graph", "combine_scores", "suspicion", "cases"} <= helpers.keys()
    assert not detectors.keys() & helpers.keys()
    assert re.match(
        "a graph, --labels +Who is near a known case", detectors["regularized_harmonic"]
    )
    assert detectors["isolation_forest"].startswith("any input")


def test_each_detector_gives_reasons_or_says_what_it_needs(small):
    for name, line in listed("Detectors").items():
        flags = ["--labels", small / "half.csv"] if "--labels" in line else []
        needs = re.findall("--(?!labels|graphs)[a-z]+", line.split("  ")[0])
        done = run(
            "detect", small / "payments.csv", "--method", name, *flags, status=2 * bool(needs)
        )
        if needs:
            assert any(flag in done.stderr for flag in needs), name
            continue
        scored = [row for row in rows(done.stdout) if row["score"]]
        assert max(scored, key=lambda row: float(row["score"]))["reason"], name
        assert not scored[0]["verdict"] or "graphad audit" in done.stderr, name


@pytest.mark.parametrize("name", ["connectivity", "backbone", "harmonic", "soft_harmonic"])
def test_a_method_that_spreads_labels_names_a_known_case(small, name):
    done = run("detect", small / "payments.csv", "--labels", small / "half.csv", "--method", name)
    ranking = rows(done.stdout)
    bad = {row["id"] for row in ranking if row["verdict"] == "bad"}
    assert all(row["reason"] for row in ranking)
    assert bad & set(re.findall(r"[\w-]+", ranking[0]["reason"]))


def test_a_run_with_no_score_says_why():
    Path("table.csv").write_text("id,x,y\n" + "".join(f"r{k},{k % 7},{k % 3}\n" for k in range(30)))
    done = run("detect", "--table", "table.csv", "--method", "online_harmonic")
    assert "give --labels" in done.stderr


def test_a_model_on_other_accounts_raises_no_false_alarm(small):
    run("fit", small / "payments.csv", "--labels", small / "half.csv", "--model", "model.gad")
    first, *payments = (small / "payments.csv").read_text().splitlines()
    ends = [first.split(",").index(name) for name in ("source", "target")]
    renamed = (
        ",".join("new" + cell if j in ends else cell for j, cell in enumerate(line.split(",")))
        for line in payments
    )
    Path("later.csv").write_text("\n".join([first, *renamed]))
    assert "undecided" not in run("score", "later.csv", "--model", "model.gad").stderr
