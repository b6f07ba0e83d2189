"""`graphad audit` on planted wrong labels."""

import json
import math
import random
from pathlib import Path

import pytest
from conftest import rows, run

TABLE = ["--table", "table.csv", "--labels", "labels.csv"]
WITH_EVIDENCE = ["connectivity", "graph_cuts", "random_forest", "weighted_knn"]
WITH_SCORES = ["class_lof", "cross_outlier", "one_class_svm", "svm_cad"]


def write(name, header, records):
    Path(name).write_text("\n".join([header, *(",".join(map(str, row)) for row in records)]) + "\n")


def audit(*arguments):
    return rows(run("audit", *arguments, "--summary", "summary.json").stdout)


def fit(*arguments):
    configuration = json.loads(run("audit", *arguments, "--print-config").stdout)
    Path("run.json").write_text(json.dumps(configuration | {"output": {"model": "model"}}))
    run("run", "run.json")


def summary():
    return json.loads(Path("summary.json").read_text())


def ids(records):
    return {record["id"] for record in records}


def clouds(count=240, moved=(3, 40, 77, 110, 151), unknown=()):
    """Row i is of class i % 3. The moved ones are labelled as the next class."""
    rng = random.Random(1)
    points = [[rng.gauss(7 * (i % 3 == axis), 1) for axis in range(4)] for i in range(count)]
    write("table.csv", "id,a,b,c,d", ([f"r{i}", *point] for i, point in enumerate(points)))
    labels = ([f"r{i}", "ABC"[(i + (i in moved)) % 3]] for i in range(count) if i not in unknown)
    write("labels.csv", "id,label", labels)
    return {f"r{i}" for i in moved}


def links(count=240, step=0):
    """Every link leads `step` classes on."""
    rng = random.Random(2)
    pairs = [
        (i, 3 * rng.randrange(count // 3) + (i + step) % 3) for i in range(count) for _ in range(4)
    ]
    write("graph.csv", "source,target", ([f"r{a}", f"r{b}"] for a, b in pairs))


@pytest.fixture(scope="module")
def cores(tmp_path_factory):
    folders = [tmp_path_factory.mktemp("core") for _ in range(5)]
    for seed, folder in enumerate(folders, 1):
        run("generate", "core", "--seed", seed, "-o", folder)
    return folders


def core_scores(folder, *flags):
    """Scores with their points' kinds, highest first; ties count against anomalies."""
    kind = {row["id"]: row["kind"] for row in rows(folder / "kinds.csv")}
    ranked = audit("--table", folder / "table.csv", "--labels", folder / "labels.csv", *flags)
    pairs = [(float(row["score"]), kind[row["id"]]) for row in ranked]
    return sorted(pairs, key=lambda pair: (-pair[0], pair[1] == "anomaly"))


def mean_on_top(cores, kind, *flags):
    tops = [core_scores(folder, *flags)[:12] for folder in cores]
    return sum(found == kind for top in tops for _, found in top) / len(cores)


@pytest.mark.parametrize(
    ("flags", "least"),
    [
        ("", 12),
        ("--preset audit_blend", 12),
        ("--method connectivity", 12),
        ("--method cross_outlier", 11),
        ("--method svm_cad", 10.6),
    ],
)
def test_core_anomalies_outrank_the_fringe_and_the_outliers(cores, flags, least):
    assert mean_on_top(cores, "anomaly", *flags.split()) >= least


@pytest.mark.parametrize("method", ["class_lof", "one_class_svm"])
def test_class_outlier_methods_find_the_outliers_of_core_instead(cores, method):
    assert mean_on_top(cores, "outlier", "--method", method) >= 9
    assert mean_on_top(cores, "anomaly", "--method", method) <= 1


def test_the_anomalies_of_core_are_flagged_and_nothing_else(cores):
    for folder in cores:
        ranked = audit("--table", folder / "table.csv", "--labels", folder / "labels.csv")
        wrong = ids(row for row in rows(folder / "truth.csv") if row["label"] == "1")
        assert ids(row for row in ranked if row["flag"] == "1") == wrong


def test_lambda_is_what_keeps_outliers_down(cores):
    flags = ["--method", "connectivity", "--set", "knn_graph.clip=none"]
    scores = core_scores(cores[0], *flags)
    assert max(score for score, kind in scores if kind == "outlier") <= 0.002
    assert abs(mean_on_top(cores, "anomaly", *flags, "--set", "connectivity.lambda=0") - 8) <= 1


def test_each_row_gets_a_suggestion_a_probability_and_neighbours():
    moved = clouds(unknown=range(200, 240))
    ranked = audit(*TABLE)

    assert ids(ranked[:5]) == ids(row for row in ranked if row["flag"] == "1") == moved
    assert all(row["suggested"] == "ABC"[int(row["id"][1:]) % 3] for row in ranked)
    label = {row["id"]: row["label"] for row in ranked}
    for row in ranked[:5]:
        assert [label[other] for other in row["neighbours"].split("; ")] == [row["suggested"]] * 3
        assert float(row["probability"]) > 0.5 and row["reason"]
    assert ids(row for row in ranked if not row["score"]) == {f"r{i}" for i in range(200, 240)}
    notes = summary()["steps"][-1]["notes"]
    assert abs(notes["estimated_wrong_labels"] - 5) <= 1
    assert notes["leave_one_out_accuracy"] == pytest.approx(195 / 200)


def test_a_trusted_label_is_not_doubted():
    moved = clouds()
    write("trusted.csv", "id", [["r3"]])
    ranked = audit(*TABLE, "--trusted", "trusted.csv")
    assert ids(row for row in ranked if row["flag"] == "1") == moved - {"r3"}


@pytest.mark.parametrize("method", WITH_SCORES)
def test_a_trusted_label_ranks_last(method):
    clouds()
    first = audit(*TABLE, "--method", method)[0]["id"]
    write("trusted.csv", "id", [[first]])
    ranked = audit(*TABLE, "--method", method, "--trusted", "trusted.csv")
    scores = {row["id"]: float(row["score"]) for row in ranked}
    assert scores[first] == min(0, *scores.values()) < max(scores.values())


def test_a_tie_counts_as_a_guess():
    """Each node of the ring A A B B A A ... has one neighbour of each class."""
    write("graph.csv", "source,target", ([i, (i + 1) % 40] for i in range(40)))
    write("labels.csv", "id,label", ([i, "AABB"[i % 4]] for i in range(40)))
    audit("graph.csv", "--labels", "labels.csv", "--method", "harmonic")
    notes = next(step["notes"] for step in summary()["steps"] if step["use"] == "label_doubt")
    assert notes["leave_one_out_accuracy"] == 0.5


@pytest.mark.parametrize("table", [[], ["--table", "table.csv"]])
@pytest.mark.parametrize("step", [0, 1])
def test_graphs_whose_links_join_like_or_unlike_nodes(table, step):
    moved = clouds()
    links(step=step)
    assert ids(audit("graph.csv", *table, "--labels", "labels.csv")[:5]) == moved


@pytest.mark.parametrize("table", [[], ["--table", "table.csv"]])
def test_a_graph_with_hundreds_of_classes(table):
    """Each class is a clique of four nodes."""
    nodes = range(1200)
    write("graph.csv", "source,target", ([i, j] for i in nodes for j in range(i - i % 4, i)))
    write("table.csv", "id,a,b", ([i, i // 4 % 17, i // 4 % 19] for i in nodes))
    write("labels.csv", "id,label", ([i, f"c{0 if i == 50 else i // 4}"] for i in nodes))
    first = audit("graph.csv", *table, "--labels", "labels.csv")[0]
    assert (first["id"], first["suggested"]) == ("50", "c12")


def test_a_node_with_no_link_is_not_suspect():
    clouds()
    links(count=237)
    with open("graph.csv", "a") as graph:
        graph.write("r237,r237\nr238,r238\nr239,r239\n")
    ranked = audit("graph.csv", "--labels", "labels.csv")
    assert {row["score"] for row in ranked if row["id"] in ("r237", "r238", "r239")} == {"0"}


def test_cleared_accounts_that_behave_like_bad_ones_come_first():
    example = Path("example")
    run("generate", "transactions", "--rows", 50000, "-o", example)
    truth = rows(example / "truth.csv")
    cleared = ids([row for row in truth if row["label"] == "1"][::5])
    write(
        "labels.csv",
        "id,label",
        ([r["id"], 0 if r["id"] in cleared else r["label"]] for r in truth),
    )
    inputs = [example / "payments.csv", "--labels", "labels.csv"]
    for seed in range(5):
        top = audit(*inputs, "--seed", seed)[: len(cleared)]
        assert len(ids(top) & cleared) >= 0.7 * len(cleared)


def test_label_columns_share_their_graphs_and_match_separate_runs():
    clouds()
    labels = [
        [row["id"], row["label"], "yes" if i % 3 == 0 or i == 10 else "no"]
        for i, row in enumerate(rows(Path("labels.csv")))
    ]
    write("labels.csv", "id,ward,treated", labels)
    columns = ["--label-column", "ward", "--label-column", "treated"]

    together = audit(*TABLE, *columns)
    steps = [step["name"] for step in summary()["steps"]]
    assert (steps.count("plain_graph"), steps.count("unclipped_graph"), steps.count("blend")) == (
        1,
        1,
        2,
    )
    for column in ("ward", "treated"):
        alone = {row["id"]: row["score"] for row in audit(*TABLE, "--label-column", column)}
        assert alone == {row["id"]: row["score"] for row in together if row["column"] == column}
    assert next(row["id"] for row in together if row["column"] == "treated") == "r10"


def test_labels_that_are_noise_get_a_warning():
    clouds()
    rng = random.Random(3)
    write("labels.csv", "id,label", ([f"r{i}", rng.choice("AB")] for i in range(240)))
    audit(*TABLE)
    assert "neighbours_do_not_predict" in [warning["code"] for warning in summary()["warnings"]]


@pytest.mark.parametrize("inputs", [TABLE, ["graph.csv", *TABLE]])
def test_threads_do_not_change_an_audit(inputs):
    clouds()
    links()
    assert audit(*inputs, "--threads", 1) == audit(*inputs, "--threads", 3)


@pytest.mark.parametrize("flags", [[], ["--method", "connectivity"]])
def test_a_model_judges_new_rows_whatever_their_batch(flags):
    clouds(moved=())
    fit(*TABLE, *flags)
    scores = []
    for count in (6, 60):
        clouds(count, moved=(4,))
        ranked = rows(run("score", *TABLE, "--model", "model").stdout)
        assert ranked[0]["id"] == "r4"
        scores.append({row["id"]: row["score"] for row in ranked})
    assert scores[0].items() <= scores[1].items()


@pytest.mark.parametrize("table", [[], ["--table", "table.csv"]])
def test_a_model_of_a_graph_judges_new_labels(table):
    inputs = ["graph.csv", *table, "--labels", "labels.csv"]
    clouds(moved=())
    links()
    fit(*inputs)
    moved = clouds()
    assert ids(rows(run("score", *inputs, "--model", "model").stdout)[:5]) == moved


@pytest.mark.parametrize("method", [*WITH_EVIDENCE, "svm_cad", "class_lof", "one_class_svm"])
def test_each_method_finds_labels_moved_between_clouds(method):
    moved = clouds()
    assert ids(audit(*TABLE, "--method", method)[:5]) == moved


AWKWARD = {
    "constant": lambda i: [7, 7],
    "duplicates": lambda i: [i % 3, i % 3],
    "huge": lambda i: [1e300 * (i % 5 - 2), -1e308 if i == 4 else 1e-300 * i],
}


@pytest.mark.parametrize("method", [None, *WITH_EVIDENCE, *WITH_SCORES])
@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_tables_give_finite_scores(kind, method):
    write("table.csv", "id,a,b", ([f"r{i}", *AWKWARD[kind](i)] for i in range(30)))
    write("labels.csv", "id,label", ([f"r{i}", "AB"[i % 2]] for i in range(30)))
    ranked = audit(*TABLE, *(["--method", method] if method else []))
    assert len(ranked) == 30
    assert all(math.isfinite(float(row["score"])) for row in ranked)


@pytest.mark.parametrize(
    "inputs", [TABLE, ["graph.csv", "--labels", "labels.csv"], ["graph.csv", *TABLE]]
)
def test_one_class_is_refused_and_a_class_of_one_row_is_not(inputs):
    clouds(6, moved=())
    links(6)
    write("labels.csv", "id,label", ([f"r{i}", "A"] for i in range(6)))
    assert "two" in run("audit", *inputs, status=2).stderr
    write("labels.csv", "id,label", ([f"r{i}", "AB"[i == 0]] for i in range(6)))
    assert all(0 <= float(row["probability"]) <= 1 for row in audit(*inputs))


def test_a_class_too_small_for_a_method_is_named():
    clouds(6, moved=())
    write("labels.csv", "id,label", ([f"r{i}", "rare" if i == 0 else "usual"] for i in range(6)))
    assert '"rare" has 1' in run("audit", *TABLE, "--method", "svm_cad", status=2).stderr
