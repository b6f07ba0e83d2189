"""Collections of small graphs, and subgraphs cut from one large graph."""

from pathlib import Path

import pytest
from conftest import rows, run


@pytest.fixture(scope="module")
def graphs(tmp_path_factory):
    """600 graphs, of which 60 hold a ring or a clique, and 150 have labels."""
    folder = tmp_path_factory.mktemp("graphs")
    run("generate", "graphs", "--rows", 600, "-o", folder)
    return folder


def bad_in(path):
    return [row["id"] for row in rows(path) if row["label"] == "1"]


def precision_at_20(scores, graphs):
    """Among the rows with no label, which come first."""
    assert len(scores) == 600
    assert all(row["reason"] for row in scores[:20])
    return len({row["id"] for row in scores[:20]} & set(bad_in(graphs / "truth.csv"))) / 20


def detect(graphs, *flags):
    return rows(run("detect", "--graphs", graphs, *flags).stdout)


def test_with_no_labels_rings_and_cliques_come_first(graphs):
    assert precision_at_20(detect(graphs), graphs) >= 0.5


def test_good_labels_alone_and_equal_graphs_are_no_obstacle():
    Path("equal").mkdir()
    Path("equal/x_A.txt").write_text("1, 2\n3, 4\n5, 6\n")
    Path("equal/x_graph_indicator.txt").write_text("1\n1\n2\n2\n3\n3\n")
    Path("labels.csv").write_text("id,label\n1,0\n")
    scores = detect("equal", "--labels", "labels.csv")
    assert [row["id"] for row in scores] == ["2", "3", "1"]
    assert len({row["score"] for row in scores}) == 1


def test_known_bad_graphs_lead_to_more(graphs):
    Path("known.csv").write_text("\n".join(["id", *bad_in(graphs / "labels.csv")]))
    assert precision_at_20(detect(graphs, "--labels", "known.csv"), graphs) >= 0.7


def test_labels_give_the_same_ranking_on_any_number_of_threads(graphs):
    labels = ["--labels", graphs / "labels.csv"]
    scores = detect(graphs, *labels, "--threads", 1)
    assert precision_at_20(scores, graphs) >= 0.9
    assert detect(graphs, *labels, "--threads", 3) == scores


def test_a_table_beside_the_graphs_is_learnt_from(graphs):
    """Here the labels follow a column, and have nothing to do with shape."""
    Path("table.csv").write_text("id,age\n" + "".join(f"{k},{k % 50}\n" for k in range(1, 601)))
    labels = "".join(f"{k},{int(k % 50 >= 40)}\n" for k in range(1, 301))
    Path("labels.csv").write_text("id,label\n" + labels)
    scores = detect(graphs, "--table", "table.csv", "--labels", "labels.csv")
    assert all(int(row["id"]) % 50 >= 40 for row in scores[:20])


def test_an_audit_finds_swapped_labels(graphs):
    truth = rows(graphs / "truth.csv")
    swapped = {row["id"] for row in truth[::60]}
    lines = [f"{row['id']},{int(row['label']) ^ (row['id'] in swapped)}" for row in truth]
    Path("labels.csv").write_text("\n".join(["id,label", *lines]))
    doubts = rows(run("audit", "--graphs", graphs, "--labels", "labels.csv").stdout)
    assert len(swapped & {row["id"] for row in doubts[:10]}) >= 8


@pytest.mark.parametrize("labelled", [False, True])
def test_a_model_scores_other_graphs(graphs, labelled):
    run("generate", "graphs", "--rows", 600, "--seed", 7, "-o", "earlier")
    labels = ["--labels", "earlier/labels.csv"] if labelled else []
    run("fit", "--graphs", "earlier", *labels, "--model", "shapes.model")
    scores = rows(run("score", "--graphs", graphs, "--model", "shapes.model").stdout)
    assert precision_at_20(scores, graphs) >= (0.9 if labelled else 0.5)


@pytest.mark.parametrize("labelled", [False, True])
def test_laplacians_of_egonets_find_the_accounts_in_cliques(labelled):
    """A long chain of payments, in which every hundredth account starts a clique of six."""
    edges = [(k, k + step) for k in range(600) for step in (1, 7)]
    cliques = [range(start, start + 6) for start in range(50, 600, 100)]
    edges += [(a, b) for clique in cliques for a in clique for b in clique if a > b]
    payments = "".join(f"a{a},a{b},{10 + a % 7}\n" for a, b in edges)
    Path("payments.csv").write_text("source,target,amount\n" + payments)
    bad = {f"a{k}" for clique in cliques for k in clique}
    cases = "".join(f"a{k},{int(f'a{k}' in bad)}\n" for k in range(300))
    Path("cases.csv").write_text("id,label\n" + cases)
    labels = ["--labels", "cases.csv"] if labelled else []
    scores = rows(run("detect", "payments.csv", *labels, "--method", "separable_laplacian").stdout)
    assert len(scores) == 607
    assert len(bad & {row["id"] for row in scores[:15]}) >= (12 if labelled else 10)


def test_on_payments_the_laplacian_tells_a_fan_in_from_a_fan_out():
    spokes = [(f"hub{k}", f"s{k}_{j}", k % 2) for k in range(60) for j in range(5 + k // 2 % 3)]
    lines = (
        f"{spoke},{hub},9.5\n" if bad else f"{hub},{spoke},9.5\n" for hub, spoke, bad in spokes
    )
    Path("payments.csv").write_text("payer,payee,amount\n" + "".join(lines))
    Path("cases.csv").write_text("id,label\n" + "".join(f"hub{k},{k % 2}\n" for k in range(40)))
    done = run("detect", "payments.csv", "--labels", "cases.csv", "--method", "separable_laplacian")
    score = {row["id"]: float(row["score"]) for row in rows(done.stdout)}
    assert all((score[f"hub{k}"] > 0.5) == k % 2 for k in range(40, 60))
