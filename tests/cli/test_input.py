"""What the command makes of edge lists, tables, labels and collections."""

import gzip
import json
from pathlib import Path

import pytest
from conftest import rows, run

PAYMENTS = """source,target,amount,time,currency,is_fraud
a,b,10.5,2024-03-01 09:00,EUR,0
b,c,20.25,2024-03-02 23:59,USD,1
c,hub,4,2024-03-03 00:00,EUR,0
x,y,1.5,2024-03-04 12:00,EUR,
"""


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return name


def inspect(*arguments, **options):
    return json.loads(run("inspect", *arguments, "--json", **options).stdout)


def codes(facts):
    return {warning["code"] for warning in facts["warnings"]}


def refusal(*arguments):
    return run("inspect", *arguments, status=2).stderr


def loaded(value, **given):
    """One of the input's values, by id."""
    write("run.json", json.dumps({"input": given, "output": {f"input.{value}": "value.csv"}}))
    run("run", "run.json")
    return {row.pop("id"): row for row in rows(Path("value.csv"))}


def labels_of(**labels):
    found = loaded("labels", graph=write("p.csv", PAYMENTS), labels=labels)
    return {name: row["label"] for name, row in found.items() if row["label"]}


def test_inspect_says_what_it_understood():
    facts = inspect(write("p.csv", PAYMENTS))
    assert (facts["nodes"], facts["edges"], facts["total_weight"]) == (6, 4, 36.25)
    assert (facts["directed"], facts["components"], facts["largest_component"]) == (True, 2, 4)
    assert facts["time"] == {"first": "2024-03-01T09:00:00Z", "last": "2024-03-04T12:00:00Z"}
    assert facts["files"][0]["roles"]["currency"] == ["currency"]
    assert codes(facts) == {"mixed_currencies"}
    assert "total weight 36.25" in " ".join(run("inspect", "p.csv").stdout.split())


@pytest.mark.parametrize(
    ("text", "nodes", "edges", "weight", "directed"),
    [
        ("a b\nb c\n", 3, 2, 2, False),
        ("# Directed graph\n# FromNodeId\tToNodeId\n1\t2\n", 2, 1, 1, True),
        ("% bip unweighted\n1 1\n2 1\n", 3, 2, 2, False),
        ("a b 1.5\nb c 2\nTotal 3.5\n", 3, 2, 3.5, True),
        ("Source,Target,Type,Weight\na,b,Undirected,2.5\n", 2, 1, 2.5, False),
        (":START_ID,:END_ID,:TYPE,weight:float\n1,2,PAYS,0.5\n", 2, 1, 0.5, True),
        ("step,type,amount,nameOrig,oldbalanceOrg,nameDest\n1,PAY,9.5,C1,70,M2\n", 2, 1, 9.5, True),
        ("From Bank,Account,To Bank,Account,Amount Paid\n01,8A,02,8A,7.5\n", 2, 1, 7.5, True),
        ("From,To,ContractAddress,Value_IN(ETH),Value_OUT(ETH)\n0xa,,0xc,0,2.5\n", 2, 1, 2.5, True),
        ('from,to\n="0042",b\n0042,c\n', 3, 2, 2, False),
        ("source,target\n0042,42\nNA,8006E8270\n", 4, 2, 2, False),
    ],
)
def test_known_layouts(text, nodes, edges, weight, directed):
    facts = inspect("-", input=text)
    found = [facts[key] for key in ("nodes", "edges", "total_weight", "directed")]
    assert found == [nodes, edges, weight, directed]


@pytest.mark.parametrize(
    ("text", "flag", "setting", "key", "value"),
    [
        ("from;to;amount\na;b;1.234\n", "--decimal", "comma", "total_weight", 1234),
        ("from;to;amount\na;b;1,234\n", "--decimal", "comma", "total_weight", 1.234),
        ("from,to,date\na,b,03/04/2024\n", "--date-order", "day-first", "time", "2024-04-03"),
        ("from,to,date\na,b,03/04/2024\n", "--date-order", "month-first", "time", "2024-03-04"),
        ("from,to\nJosé,b\n".encode("cp1252"), "--encoding", "windows-1252", "nodes", 2),
        ("from,to\nJosé,b\n".encode("utf-16"), "--encoding", "utf-16", "nodes", 2),
    ],
)
def test_a_doubt_names_the_flag_that_settles_it(text, flag, setting, key, value):
    assert flag in refusal(write("p.csv", text))
    found = inspect("p.csv", flag, setting)[key]
    assert (found["first"][:10] if key == "time" else found) == value


def test_spreadsheet_days_are_dates_with_a_warning():
    facts = inspect("-", input="from,to,time\na,b,45365.5\n")
    assert facts["time"]["first"] == "2024-03-14T12:00:00Z"
    assert codes(facts) == {"time_unit_assumed"}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("0,10,11,5.5\n1,11,12,6.5\n", "roles_assumed"),
        ("from,to,amount\na,b,1\nTotal,1 row,1\n", "totals_kept"),
        ("from,to\n8.0062E+11,b\n", "ids_damaged"),
        ("from,to\n1.0,2\n2.0,1\n", "ids_damaged"),
        ("from,to,amount\na,b,-1\n", "negative_amounts"),
    ],
)
def test_a_likely_misreading_gets_a_warning(text, code):
    assert codes(inspect("-", input=text)) == {code}


def test_columns_by_name_or_position():
    write("p.csv", "bank,who,whom,fee,amount\n1,a,b,0.5,9\n2,a,b,0.25,9\n")
    flags = ["p.csv", "--source", "bank", "--source", "who", "--target", "3"]
    facts = inspect(*flags, "--amount", "Fee")
    assert (facts["nodes"], facts["total_weight"]) == (3, 0.75)
    assert not inspect(*flags, "--amount", "none")["weighted"]
    assert '"fee"' in refusal(*flags, "--amount", "price")


def test_a_bad_row_is_named_or_counted():
    write("p.csv", "from,to,amount\na,b,1.5\nb,c,n/a\nc,,2\n")
    assert 'p.csv:3: column "amount" holds "n/a"' in refusal("p.csv")
    facts = inspect("p.csv", "--skip-invalid")
    assert (facts["nodes"], facts["edges"], facts["files"][0]["skipped"]) == (2, 1, 2)


def test_several_files_are_one_graph():
    write("one.csv.gz", gzip.compress(b"from,to,amount\na,b,1.5\n"))
    facts = inspect("one.csv.gz", "-", input="amount;source;target\n2,25;b;c\n")
    assert (facts["nodes"], facts["total_weight"]) == (3, 3.75)
    assert "no amounts" in refusal("one.csv.gz", write("bare.txt", "1 2\n"))
    assert codes(inspect("one.csv.gz", "one.csv.gz")) == {"file_repeated"}


def test_period_hubs_and_rates():
    write("p.csv", PAYMENTS)
    facts = inspect("p.csv", "--since", "2024-03-01 09:01", "--until", "2024-03-02")
    assert (facts["nodes"], facts["total_weight"]) == (2, 20.25)
    assert "2024-03-04" in refusal("p.csv", "--since", "2025-01-01")
    facts = inspect("p.csv", "--ignore", write("hubs.txt", "hub\n"))
    assert (facts["nodes"], facts["total_weight"]) == (5, 32.25)
    facts = inspect("p.csv", "--rates", write("rates.csv", "currency,rate\neur,1\nUSD,0.5\n"))
    assert (facts["total_weight"], codes(facts)) == (26.125, set())
    assert '"USD"' in refusal("p.csv", "--rates", write("rates.csv", "EUR,1\n"))


@pytest.mark.parametrize(
    ("bad", "good"),
    [
        ("1", "0"),
        ("1", "-1"),
        ("TRUE", "false"),
        ("yes", "No"),
        ("1.0", "0.0"),
        ("Fraud", "retail"),
    ],
)
def test_ways_to_say_bad(bad, good):
    write("l.csv", f"account,status\na,{bad}\nb,{good}\nc,{good}\nx,\ny,unknown\n")
    (found,) = inspect(write("p.csv", PAYMENTS), "--labels", "l.csv")["labels"]
    assert found["positive"] == bad
    assert {one["name"]: one["rows"] for one in found["classes"]} == {bad: 1, good: 2}


def test_lists_and_verdicts_add_up():
    write("known.txt", "a\nb\nstranger\n")
    write("scores.csv", "id,score,rank,reason,verdict\nb,3,1,x,good\na,2,2,y,\nc,1,3,z,Bad\n")
    write("more.jsonl", '{"id":"y","score":1,"rank":1}\n{"id":"x","verdict":"good"}\n')
    found = labels_of(path=["known.txt", "scores.csv", "more.jsonl"])
    assert found == {"a": "bad", "b": "good", "c": "bad", "x": "good"}
    facts = inspect("p.csv", "--labels", "known.txt", "--labels", "scores.csv")
    assert {"labels_unmatched", "labels_replaced"} <= codes(facts)


def test_a_verdict_of_bad_joins_the_positive_class():
    write("l.csv", "id,label\na,0\nb,1\n")
    write("v.csv", "id,verdict\nc,bad\nx,good\n")
    found = labels_of(path=["l.csv", "v.csv"], positive="0")
    assert found == {"a": "0", "b": "1", "c": "0", "x": "1"}


def test_the_ids_of_labels_need_not_come_first():
    assert labels_of(path=write("l.csv", "label,who\n1,a\n0,c\n")) == {"a": "1", "c": "0"}


def test_guarded_ids_are_read_back():
    write("s.csv", "id,score,rank,verdict\n'=x,2,1,bad\n''y,1,2,good\n")
    facts = inspect(write("p.csv", "from,to\n=x,'y\n"), "--labels", "s.csv")
    assert [one["rows"] for one in facts["labels"][0]["classes"]] == [1, 1]


def test_both_ends_of_a_bad_payment_are_bad():
    assert labels_of(column="is_fraud") == {"a": "0", "b": "1", "c": "1", "hub": "0"}


def test_labels_that_cannot_be_right():
    flags = [write("p.csv", PAYMENTS), "--labels", "l.csv"]
    write("l.csv", "id,label\na,1\na,0\n")
    assert "l.csv:3" in refusal(*flags)
    write("l.csv", "id,label\nA,1\n")
    assert "none of its ids" in refusal(*flags)
    write("l.csv", "id,label\na,red\nb,blue\n")
    assert '"blue", "red"' in refusal(*flags, "--positive", "green")


def test_several_label_columns():
    write("l.csv", "id,drug,scan,note\na,x1,yes,\nb,x2,no,later\n")
    facts = inspect(write("p.csv", PAYMENTS), "--labels", "l.csv")
    assert [column["column"] for column in facts["labels"]] == ["drug", "scan"]


def test_a_table_joins_its_graph():
    write(
        "t.csv", "name;id;age;land;vip\nAl;b;30,5;DE;yes\nBo;a;;de;no\nCy;z;41,5;FR;no\nD;y;9;FR;\n"
    )
    found = loaded("features", graph=write("g.txt", "from to\na b\nb c\n"), table="t.csv")
    assert list(found["a"]) == ["age", "land=DE", "land=FR", "vip"]
    assert {name: " ".join(row.values()) for name, row in found.items()} == {
        "a": "30.5 1 0 0",
        "b": "30.5 1 0 1",
        "c": "30.5 0 0 0",
        "z": "41.5 0 1 0",
        "y": "9 0 1 0",
    }
    assert {"values_missing", "categories_encoded", "table_incomplete"} <= codes(
        inspect("g.txt", "--table", "t.csv")
    )


def test_ids_labels_and_their_copies_are_not_features():
    body = "".join(f"{i},r{i},{i * 0.5},{i % 2},{i % 2},{7 * (i % 2)},{i % 3}\n" for i in range(60))
    flags = ["--table", write("t.csv", ",id,size,outcome,is_fraud,queue,zone\n" + body)]
    flags += ["--label-column", "outcome"]
    assert inspect(*flags)["features"] == ["size", "zone"]
    chosen = inspect(*flags, "--keep", "queue", "--drop", "size", "--category", "zone")
    assert chosen["features"] == ["queue", "zone=0", "zone=1", "zone=2"]


def test_rows_with_no_ids_are_numbered():
    found = loaded("features", table=write("t.csv", "5.5,1\n7.25,1\n"))
    assert found == {"1": {"1": "5.5", "2": "1"}, "2": {"1": "7.25", "2": "1"}}
    assert "t.csv:3" in refusal("--table", write("t.csv", "id,x\na,1\na,2\n"))


def test_node_attributes_become_features_and_labels():
    write(
        "g.graphml",
        """<graphml><key id="f" for="node" attr.name="flagged"><default>false</default></key>
        <graph><node id="p"><data key="age">3.5</data><data key="x">9</data></node>
        <node id="q"><data key="f">True</data><data key="age">1</data></node>
        <edge source="p" target="q"/><hyperedge/></graph></graphml>""",
    )
    given = {"graph": "g.graphml", "labels": {"column": "flagged"}}
    assert loaded("features", **given) == {"p": {"age": "3.5"}, "q": {"age": "1"}}
    assert loaded("labels", **given) == {"p": {"label": "false"}, "q": {"label": "True"}}
    assert "hyperedges_skipped" in codes(inspect("g.graphml"))


def saved_collection(folder):
    config = {"input": {"graphs": folder}, "output": {"input.subgraphs": "value.json"}}
    run("run", write("run.json", json.dumps(config)))
    return json.loads(Path("value.json").read_text())


def test_collections():
    write("tu/X_A.txt", "1, 3\n3, 1\n2, 4\n4, 2\n4, 5\n5, 4\n")
    write("tu/X_graph_indicator.txt", "1\n2\n1\n2\n2\n")
    write("tu/X_node_labels.txt", "7\n1\n8\n2\n3\n")
    write("each/1.txt", "10 30\n")
    write("each/2.csv.gz", gzip.compress(b"from,to\na,b\nb,c\n"))
    write("each/labels.csv", "id,label\n1,0\n2,1\n")
    for folder in ("tu", "each"):
        found = saved_collection(folder)
        assert found["ids"] == ["1", "2"]
        assert (found["node_start"], found["edge_start"]) == ([0, 2, 5], [0, 1, 3])
        assert (found["source"], found["target"]) == ([0, 0, 1], [1, 1, 2])
    assert saved_collection("tu")["node_label"] == [7, 8, 1, 2, 3]
    write("tu/X_A.txt", "1, 2\n")
    assert "joins two graphs" in refusal("--graphs", "tu")


@pytest.mark.parametrize("name", ["s.csv", "s.jsonl"])
def test_evaluate_by_hand(name):
    scores = {"a": 0.9, "b": 0.7, "c": 0.4, "d": 0.2, "e": None}
    write("s.csv", "id,score\n" + "".join(f"{k},{v or ''}\n" for k, v in scores.items()))
    write("s.jsonl", "".join(json.dumps({"id": k, "score": v}) + "\n" for k, v in scores.items()))

    def measured(truth):
        done = run("evaluate", name, "--truth", write("t.csv", truth), "--json")
        return json.loads(done.stdout)

    found = measured("a\nc\n")
    assert (found["rows"], found["bad"], found["precision_at"]) == (5, 2, {"2": 0.5})
    assert found["roc_auc"] == pytest.approx(5 / 6)
    assert found["average_precision"] == pytest.approx((1 + 2 / 3) / 2)
    found = measured("id,label\nb,1\nc,0\nunscored,1\n")
    assert (found["rows"], found["roc_auc"]) == (3, 0.5)
