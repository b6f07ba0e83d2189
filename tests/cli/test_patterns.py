"""--patterns, the case column and GraphML, read back by other programs."""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import igraph
import networkx
import pytest
from conftest import AWKWARD_IDS, rows, run, write_ring


def unguarded(cell):
    return cell.removeprefix("'")


def test_every_cited_line_is_that_payment_and_planted_rings_lead(example):
    run("detect", example / "payments.csv", "--patterns", "patterns.csv", "-o", "scores.csv")
    cited = rows(Path("patterns.csv"))
    assert ",".join(cited[0]) == "pattern,kind,score,line,source,target,amount,time"
    payments = dict(enumerate(rows(example / "payments.csv"), 2))
    for row in cited:
        payment = payments[int(row["line"])]
        assert (row["source"], row["target"]) == (payment["source"], payment["target"])
        assert float(row["amount"]) == float(payment["amount"])

    ring = {row["source"] for row in cited if row["pattern"] == "1"}
    planted = {row["id"] for row in rows(example / "schemes.csv") if row["kind"] == "ring"}
    assert len(ring) >= 3 and ring <= planted
    scores = rows(Path("scores.csv"))
    members = [row for row in scores if row["id"] in ring]
    assert all("went round the ring" in member["reason"] for member in members)
    assert len({member["case"] for member in members}) == 1
    sizes = Counter(row["case"] for row in scores[:500])
    assert "" not in sizes and max(sizes.values()) <= 50


def test_every_ring_in_a_reason_is_a_listed_cycle(example):
    outputs = ["--patterns", "patterns.csv", "-o", "scores.csv"]
    run("detect", example / "payments.csv", "--set", "patterns.limit=1", *outputs)
    cycles = defaultdict(list)
    for row in rows(Path("patterns.csv")):
        if row["kind"] == "cycle":
            cycles[row["pattern"]].append(row["source"])
    named = set(re.findall(r"round the ring ((?:\w+ > )+)", Path("scores.csv").read_text()))
    assert len(named) > 1
    assert named <= {"".join(f"{name} > " for name in cycle) for cycle in cycles.values()}


def test_scoring_with_a_model_finds_the_same_patterns(example):
    payments = example / "payments.csv"
    run("detect", payments, "--patterns", "direct.csv")
    run("fit", payments, "--model", "saved.model")
    run("score", payments, "--model", "saved.model", "--patterns", "scored.csv")
    assert rows(Path("scored.csv")) == rows(Path("direct.csv")) != []


def test_lines_count_blank_and_broken_ones_in_each_file():
    header = "transaction_id,from,to,amount,time\n"
    Path("a.csv").write_text(header + '\nt1,"A\nLtd",B,90.5,2024-03-01 10:00\n')
    Path("b.csv").write_text(
        header + 't3,C,"A\nLtd",88,2024-03-01 12:00\nt2,B,C,89,2024-03-01 11:00\n'
    )
    run("detect", "a.csv", "b.csv", "--window", "3h", "--patterns", "patterns.jsonl")
    cited = [json.loads(line) for line in Path("patterns.jsonl").read_text().splitlines()]
    assert [(Path(c["file"]).name, c["line"], c["transaction"], c["time"]) for c in cited] == [
        ("a.csv", 3, "t1", "2024-03-01T10:00:00Z"),
        ("b.csv", 4, "t2", "2024-03-01T11:00:00Z"),
        ("b.csv", 2, "t3", "2024-03-01T12:00:00Z"),
    ]
    run("detect", "a.csv", "b.csv", "--window", "90m", "--patterns", "none.csv")
    assert rows(Path("none.csv")) == []


def test_networkx_and_igraph_read_the_scored_graph(example):
    outputs = ["-o", "scores.csv", "-o", "graph.graphml", "--patterns", "patterns.csv"]
    run("detect", example / "payments.csv", "--labels", example / "labels.csv", *outputs)
    scores = rows(Path("scores.csv"))
    payments = rows(example / "payments.csv")

    graph = networkx.read_graphml("graph.graphml", force_multigraph=True)
    assert graph.is_directed() and len(graph) == len(scores)
    for row in scores:
        node = graph.nodes[row["id"]]
        assert (node["score"], node["rank"]) == (float(row["score"]), int(row["rank"]))
        for column in ("case", "reason", "verdict"):
            assert str(node.get(column, "")) == row[column]
    edges = sorted((e["line"], a, b, e["weight"]) for a, b, e in graph.edges(data=True))
    assert edges == [
        (line, p["source"], p["target"], float(p["amount"])) for line, p in enumerate(payments, 2)
    ]
    in_first = {int(row["line"]) for row in rows(Path("patterns.csv")) if row["pattern"] == "1"}
    assert {e["line"] for *_, e in graph.edges(data=True) if e.get("pattern") == 1} == in_first

    other = igraph.Graph.Read_GraphML("graph.graphml")
    assert other.ecount() == len(payments)
    assert other.vs["name"] == [row["id"] for row in scores]
    assert other.vs["reason"] == [row["reason"] for row in scores]


def test_top_limits_the_graph_to_the_listed_accounts(example):
    run("detect", example / "payments.csv", "--top", 40, "-o", "scores.csv", "-o", "top.graphml")
    listed = {row["id"] for row in rows(Path("scores.csv"))}
    among = [p for p in rows(example / "payments.csv") if {p["source"], p["target"]} <= listed]
    graph = networkx.read_graphml("top.graphml", force_multigraph=True)
    assert set(graph) == listed and len(listed) == 40
    assert graph.number_of_edges() == len(among) > 0


def test_awkward_ids_stay_text_in_every_file():
    write_ring(Path("ring.csv"), AWKWARD_IDS)
    outputs = ["-o", "scores.csv", "-o", "graph.graphml", "--patterns", "patterns.csv"]
    run("detect", "ring.csv", "--window", 99, *outputs, "--report", "report.html")

    cycle = [row for row in rows(Path("patterns.csv")) if row["kind"] == "cycle"]
    assert [unguarded(row["source"]) for row in cycle] == AWKWARD_IDS
    assert [unguarded(row["transaction"]) for row in cycle] == AWKWARD_IDS
    for row in rows(Path("scores.csv")) + cycle:
        for column in {"id", "reason", "source", "target", "transaction"} & set(row):
            assert not row[column].startswith(("=", "+", "-", "@"))

    graph = networkx.read_graphml("graph.graphml")
    spelt = [name.replace("\x1b", "\\u001b") for name in AWKWARD_IDS]
    assert Counter(name for _, name in graph.nodes(data="name")) == Counter(spelt)
    assert igraph.Graph.Read_GraphML("graph.graphml").vcount() == len(AWKWARD_IDS)

    page = Path("report.html").read_text()
    assert page.count("<script") == page.count("</script") == 2
    assert "\x1b" not in page and "<img" not in page


def test_outputs_are_the_same_bytes_on_any_number_of_threads(example):
    def written(threads):
        outputs = ["-o", "graph.graphml", "--patterns", "patterns.csv", "--report", "report.html"]
        run("detect", example / "payments.csv", "--threads", threads, *outputs)
        return [Path(name).read_bytes() for name in outputs[1::2]]

    assert written(1) == written(3)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--report", "report.pdf"], "the report is written as .html"),
        (["--patterns", "patterns.xlsx"], "patterns are written as .csv or .jsonl"),
        (["--truth", "ring.csv"], "only used by --report"),
        (["--report", "report.html", "--truth", "absent.csv"], "absent.csv"),
    ],
)
def test_a_mistaken_output_is_refused_and_nothing_is_written(flags, message):
    write_ring(Path("ring.csv"), "ABC")
    assert message in run("detect", "ring.csv", *flags, status=2).stderr
    assert [path.name for path in Path().iterdir()] == ["ring.csv"]


def test_patterns_of_a_derived_graph_are_not_cited_as_payments(example):
    steps = [
        {"use": "account_features"},
        {"use": "knn_graph"},
        {"use": "patterns", "from": {"graph": "knn_graph"}},
    ]
    given = {"graph": {"path": str(example / "payments.csv")}}
    config = {"input": given, "steps": steps, "output": {"patterns": "patterns.csv"}}
    Path("run.json").write_text(json.dumps(config))
    assert "patterns of input.graph" in run("run", "run.json", status=2).stderr


def test_lines_are_right_in_a_file_with_cash():
    run("generate", "bank", "--rows", 5000, "-o", ".")
    run("detect", "payments.csv", "--patterns", "patterns.csv")
    payments = dict(enumerate(rows(Path("payments.csv")), 2))
    cited = rows(Path("patterns.csv"))
    assert cited
    for row in cited:
        payment = payments[int(row["line"])]
        assert (row["source"], row["transaction"]) == (payment["source"], payment["payment_id"])
