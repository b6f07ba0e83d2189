"""Every kind of data gives what the command gives on the same data in a file."""

import json
import sys
from pathlib import Path

import graphad
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from outside import listed, loaded, ranking

pytestmark = pytest.mark.filterwarnings("ignore::graphad.DataWarning")


@pytest.fixture(scope="module")
def payments():
    random = np.random.default_rng(1)
    ends = random.integers(1000, 1300, (2, 3000))
    return pd.DataFrame(
        {
            "payer": ends[0],
            "payee": ends[1],
            "amount": random.lognormal(4, 1, 3000).round(3),
            "time": pd.Timestamp("2024-02-20")
            + pd.to_timedelta(random.integers(0, 4e9, 3000), "ms"),
        }
    )


@pytest.fixture(scope="module")
def customers():
    random = np.random.default_rng(2)
    frame = pd.DataFrame(random.normal(size=(300, 3)), columns=["age", "income", "risk"])
    frame.loc[5, "income"] = np.nan
    frame.insert(0, "id", random.permutation(np.arange(1000, 1300)))
    return frame.assign(region=random.choice(["north", "süd", "a,b"], 300), online=frame.age > 1)


@pytest.fixture(scope="module")
def from_file(payments, graphad_command, tmp_path_factory):
    payments.to_csv(file := tmp_path_factory.mktemp("python") / "payments.csv", index=False)
    return ranking(graphad_command("detect", file))


def with_ids_as(frame, dtype):
    return frame.astype({"payer": str, "payee": str}).astype({"payer": dtype, "payee": dtype})


FRAMES = {
    "integers": lambda frame: frame,
    "floats": lambda frame: frame.astype({"payee": float}),
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "strings": lambda frame: with_ids_as(frame, "string[pyarrow]"),
    "objects": lambda frame: with_ids_as(frame, object),
    "categories": lambda frame: with_ids_as(frame, "category"),
    "sliced": lambda frame: with_ids_as(pd.concat([frame[:7], frame]), "string[pyarrow]")[7:],
    "zone": lambda frame: frame.assign(
        time=frame.time.dt.tz_localize("UTC").dt.tz_convert("+05:30")
    ),
    "text dates": lambda frame: frame.astype({"time": str}),
    "indexed": lambda frame: frame.set_index("time"),
    "polars": pl.from_pandas,
    "polars strings": lambda frame: pl.from_pandas(with_ids_as(frame, object)).lazy(),
    "dict": lambda frame: {name: frame[name].to_numpy() for name in frame},
    "tuples": lambda frame: list(frame.itertuples(index=False)),
    "records": lambda frame: frame.to_records(index=False),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_a_frame_of_payments(kind, payments, from_file):
    assert listed(graphad.detect(FRAMES[kind](payments))) == from_file


def test_polars_needs_no_pyarrow(payments, from_file, monkeypatch):
    frame = pl.from_pandas(with_ids_as(payments, object))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert graphad.detect(frame).to_polars().select("id", "score", "reason").rows() == from_file


def test_paths_and_options(graphad_command, example):
    payments, labels = example / "payments.csv", example / "labels.csv"
    done = graphad_command("detect", payments, "--labels", labels, "--seed", 4, "--top", 30)
    assert listed(graphad.detect(payments, labels=labels, seed=4, top=30)) == ranking(done)


def test_payments_with_a_table_and_labels(graphad_command, payments, customers):
    labels = {1000 + 3 * i: int(i % 4 == 0) for i in range(60)}
    payments.to_csv("payments.csv", index=False)
    customers.to_csv("customers.csv", index=False)
    pd.Series(labels, name="label").to_csv("labels.csv", index_label="id")
    for task in (graphad.detect, graphad.audit):
        files = ("payments.csv", "--table", "customers.csv", "--labels", "labels.csv")
        done = graphad_command(task.__name__, *files, "--top", 40)
        assert listed(task(payments, table=customers, labels=labels, top=40)) == ranking(done)


def test_a_table(graphad_command, customers):
    customers.to_csv("customers.csv", index=False)
    expected = ranking(graphad_command("detect", "--table", "customers.csv"))
    for table in (customers, customers.set_index("id"), pl.from_pandas(customers)):
        assert listed(graphad.detect(table=table)) == expected


def test_a_first_argument_without_ends_is_a_table(customers):
    numbers = customers[["id", "age", "risk"]]
    assert listed(graphad.detect(numbers)) == listed(graphad.detect(table=numbers))


def test_a_matrix_keeps_every_bit_and_every_column():
    matrix = np.random.default_rng(3).normal(size=(50, 4)) * [1, 1e-9, 1e20, 1]
    matrix[:, 0] = np.arange(50)
    matrix[:5, 3] = [1.234, -0.07, 1e15 + 0.5, -12, 0.1 + 0.2]
    for options in ({}, {"decimal": "comma"}):
        assert np.array_equal(loaded("features", matrix, **options)["values"], matrix)
    assert np.array_equal(
        loaded("features", table=scipy.sparse.csr_array(matrix))["values"], matrix
    )


def test_ids_come_back_as_they_were(payments, customers):
    assert set(graphad.detect(payments).to_pandas()["id"]) == {*payments.payer, *payments.payee}
    assert graphad.detect(payments).to_polars()["id"].dtype == pl.Int64

    texts = ["0042", "42", "NA", "# x", " é ", "=1+1", 'a,"b"\n']
    assert graphad.detect({"from": texts, "to": texts[1:] + texts[:1]}).ids.tolist() == texts
    large = pd.Series([2**53 + 1, 2**53, 5], dtype="Int64")
    assert graphad.detect({"from": large, "to": large[::-1]}).ids.tolist() == [2**53 + 1, 5, 2**53]

    numbers = customers[["age", "risk"]]
    days = pd.date_range("2024-01-01", periods=300)
    for table in (numbers, numbers[numbers.age > 0], numbers.set_axis(days)):
        assert graphad.detect(table=table).ids.tolist() == table.index.tolist()
    assert graphad.detect(table=customers[9:]).ids.tolist() == customers.id[9:].tolist()
    assert graphad.detect(nx.grid_2d_graph(4, 5)).ids.tolist() == list(nx.grid_2d_graph(4, 5))


@pytest.mark.parametrize("directed", [False, True])
def test_graph_objects_and_matrices(graphad_command, directed):
    graph = nx.gnm_random_graph(80, 300, seed=5, directed=directed)
    graph.add_node(80)
    nx.set_edge_attributes(graph, {(u, v): 0.25 + u * v % 7 for u, v in graph.edges}, "weight")
    matrix = nx.to_scipy_sparse_array(graph)
    for given in (graph, igraph.Graph.from_networkx(graph), matrix, matrix.toarray()):
        value = loaded("graph", graph=given)
        assert value["directed"] == [directed]
        assert (value.to_scipy() != matrix).nnz == 0

    nx.set_node_attributes(graph, {node: node % 5 / 4 for node in range(70)}, "risk")
    nx.write_graphml(graph, "graph.graphml")
    assert listed(graphad.detect(graph)) == ranking(graphad_command("detect", "graph.graphml"))


def test_an_edge_index():
    one_way = np.array([[0, 1, 4, 1], [1, 4, 0, 2]])
    for edges, directed in ((one_way, True), (np.hstack([one_way, one_way[::-1]]), False)):
        graph = loaded("graph", edges)
        assert (graph.ids, graph["directed"]) == (list("01234"), [directed])
        assert sorted(zip(*graph.to_scipy().nonzero(), strict=True)) == sorted(map(tuple, edges.T))
    assert graphad.detect(edges, table=np.eye(5)).ids.tolist() == [0, 1, 2, 3, 4]


def test_a_multigraphs_keys_are_no_weights():
    graph = nx.MultiDiGraph([("a", "b"), ("a", "b"), ("b", "c")])
    for given in (graph, graph.edges, list(graph.edges)):
        assert "weight" not in loaded("graph", given)
    nx.set_edge_attributes(graph, 2.5, "amount")
    for given in (graph.edges(data=True), list(graph.edges(keys=True, data=True))):
        assert loaded("graph", given)["weight"].tolist() == [2.5] * 3


def test_categorical_codes_are_no_quantities(customers):
    codes = customers.assign(region=np.resize([10, 20, 70], 300))
    expected = loaded("features", table=codes, category="region")
    found = loaded("features", table=codes.astype({"region": "category"}))
    assert list(found["columns"]) == list(expected["columns"])
    assert np.array_equal(found["values"], expected["values"])


def test_the_advice_on_a_repeated_index_works(customers):
    twice = pd.concat([customers[["age", "risk"]]] * 2)
    with pytest.raises(graphad.InputError, match="none"):
        graphad.detect(table=twice)
    assert graphad.detect(table=twice, id="none").ids.tolist() == list(range(600))


def test_lists_and_rates_in_memory(payments):
    payments = payments.assign(currency=np.resize(["EUR", "JPY"], len(payments)))
    Path("hubs.csv").write_text("1007\n")
    Path("rates.csv").write_text("currency,rate\nEUR,1\nJPY,0.0062\n")
    expected = listed(graphad.detect(payments, ignore="hubs.csv", rates="rates.csv"))
    assert "1007" not in {row[0] for row in expected}
    rates = {"EUR": 1, "JPY": 0.0062}
    for ignore, given in [
        ([1007], rates),
        (["1007"], pd.Series(rates)),
        (np.array([1007]), pd.read_csv("rates.csv")),
        (["hubs.csv"], pl.read_csv("rates.csv")),
    ]:
        assert listed(graphad.detect(payments, ignore=ignore, rates=given)) == expected


def test_links_owners_and_rules_in_memory(payments):
    accounts = np.arange(1000, 1300)
    tables = {
        "devices": pd.DataFrame({"id": accounts, "device": accounts % 140}),
        "owners": pd.DataFrame({"id": accounts, "owner": accounts // 2}),
    }
    for name, table in tables.items():
        table.to_csv(f"{name}.csv", index=False)
    rules = [{"name": "busy", "window": "5d", "aggregate": "count", "threshold": 9}]
    Path("rules.json").write_text(json.dumps(rules))
    Path("watch.csv").write_text("1007\n")
    files = {"link": "device=devices.csv", "owner": "owners.csv", "rules": "rules.json"}
    found = graphad.detect(
        payments,
        link={"device": pl.from_pandas(tables["devices"])},
        owner=dict(tables["owners"].values),
        rules=rules,
        watch={1007},
    )
    assert listed(found) == listed(graphad.detect(payments, **files, watch="watch.csv"))


def test_the_ways_to_give_labels():
    table = pd.DataFrame({"u": [0.5, 1.5, 2.25, 7.5]}, index=list("abcd"))
    for labels, expected in [
        ({"d": 1, "a": 0}, [0, -1, -1, 1]),
        (pd.Series({"d": "fraud", "a": "ok"}), [0, -1, -1, 1]),
        (pd.Series([True, False, False, False], index=list("dcba")), [0, 0, 0, 1]),
        (pd.DataFrame({"id": ["d", "a"], "label": [1, 0]}), [0, -1, -1, 1]),
        (table.u > 2, [0, 0, 1, 1]),
        (np.array([0, np.nan, 0, 1]), [0, -1, 0, 1]),
        ([0, None, 0, 1], [0, -1, 0, 1]),
        ({"b", "d"}, [-1, 1, -1, 1]),
        (["b", "d"], [-1, 1, -1, 1]),
        (pd.Series(["b", "d"]), [-1, 1, -1, 1]),
        (pd.DataFrame({"id": ["b", "d"]}), [-1, 1, -1, 1]),
        (table[["u"]] > 2, [0, 0, 1, 1]),
        (pl.DataFrame({"label": [0, None, 0, 1]}), [0, -1, 0, 1]),
    ]:
        assert loaded("labels", table=table, labels=labels)["label"].tolist() == expected
    on_payments = loaded("labels", {"from": list("ab"), "to": list("bc")}, labels=[0, 1])
    assert on_payments["label"].tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"graph": {"from": ["a", "b"], "to": ["b"]}}, 'column "to" has 1 cell'),
        ({"graph": {"from": ["a", None], "to": ["b", "c"]}}, '<graph>:2: column "from" is blank'),
        ({"graph": {"from": [1], "to": [2], "amount": [np.inf]}}, "is not a number"),
        ({"graph": nx.Graph([(1, "1")])}, 'two nodes have the id "1"'),
        ({"graph": scipy.sparse.csr_array(np.ones((2, 3)))}, "square"),
        ({"table": np.zeros(4)}, "2 dimensions"),
        ({"table": np.zeros((0, 3))}, "no rows"),
        ({"table": pd.DataFrame()}, "no columns"),
        ({"table": np.eye(4), "labels": [0, 1, 1]}, "labels has 3 items"),
        ({"table": np.eye(4), "amuont": "eur"}, 'did you mean "amount"'),
        ({}, "no input"),
    ],
)
def test_bad_input_is_refused(inputs, words):
    with pytest.raises(graphad.InputError, match=words):
        graphad.detect(**inputs)
    assert not list(Path().iterdir())
