"""What is made of the rows of any format: one-ended payments, filters, JSON Lines, graphs."""

import json
import random
from pathlib import Path

import pytest
from conftest import rows, run

PAYMENTS = """payer,payee,amount,date,kind,fee
a,b,10.5,2024-03-01,Card,0.5
b,c,20.25,2024-03-02,wire,
CASH,a,400,2024-03-03,cash,1.5
c,,30,2024-03-04,cash,2
c,a,7,2024-03-05,wire,2.5
"""


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def inspect(*arguments):
    """What was read, and the warnings."""
    done = run("inspect", *arguments, "--json")
    return json.loads(done.stdout), done.stderr


def size_of(*arguments):
    found, _ = inspect(*arguments)
    return found["nodes"], found["edges"], found["total_weight"]


def as_json_lines(text):
    lines = ({key: cell for key, cell in row.items() if cell} for row in rows(text))
    return "".join(json.dumps(line) + "\n" for line in lines)


def test_a_payment_with_one_end_is_kept_but_is_no_edge():
    found, warnings = inspect(saved("p.csv", PAYMENTS), "--outside", "CASH")
    assert (found["nodes"], found["edges"], found["total_weight"]) == (3, 3, 37.75)
    assert found["one_ended"] == 2
    assert found["columns"] == {"kind": "categories", "fee": "numbers"}
    assert '"payee" is blank or an --outside id in 1 payment, first on line 5' in warnings
    assert '"Cash"' in inspect("p.csv", "--outside", "Cash")[1]


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("from,to,amount\na,b,1\nc,,2\n", [], 'p.csv:3: column "to" is blank'),
        ("from,to,amount,step\na,b,1,1\n,,2,2\n", [], "p.csv:3:"),
        ("from,to,amount,step\na,,1,1\n,b,2,2\n", ["--source", "from", "--target", "to"], '"to"'),
        ("from,to,amount\na,b,x\nb,c,y\n", ["--amount", "amount", "--skip-invalid"], "no row"),
        ("from,to\na,b\n", ["--outside", "a"], "--ignore"),
        (PAYMENTS, ["--where", "kind=cheque"], '"Card"'),
        (PAYMENTS, ["--where", "colour=red"], '"colour"'),
        (PAYMENTS, ["--where", "kind>3"], "p.csv:2:"),
        (PAYMENTS, ["--where", "date>=2024-03-02"], "plain number"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, flags, cause):
    assert cause in run("inspect", saved("p.csv", text), *flags, status=2).stderr


@pytest.mark.parametrize(
    ("tests", "weight"),
    [
        (["kind=card,WIRE"], 37.75),
        (["kind!=cash", "amount>=10.5"], 30.75),
        (["fee<2"], 410.5),
        (["fee="], 20.25),
        (["amount=7.00"], 7),
    ],
)
def test_where_keeps_the_rows_that_pass_every_test(tests, weight):
    flags = [word for test in tests for word in ("--where", test)]
    assert size_of(saved("p.csv", PAYMENTS), *flags)[2] == weight


def test_where_comes_before_a_row_is_checked_and_also_filters_a_table():
    saved("p.csv", PAYMENTS + "a,b,,never,failed,\n")
    assert size_of("p.csv", "--where", "kind!=failed")[1] == 4
    saved("t.csv", "id,x,kind\na,1,shop\nb,2,bank\nc,3,shop\n")
    assert inspect("--table", "t.csv", "--where", "kind=shop")[0]["rows"] == 2


def test_json_lines_give_the_scores_of_the_csv(example):
    text = "".join((example / "payments.csv").read_text().splitlines(True)[:1500])
    table = "id,x,y,kind\n" + "".join(f"r{i},{i % 7}.5,{i * i % 11},k{i % 3}\n" for i in range(60))
    for flags, content in (([], text), (["--table"], table)):
        expected = run("detect", *flags, saved("in.csv", content)).stdout
        assert run("detect", *flags, saved("in.jsonl", as_json_lines(content))).stdout == expected


def test_json_keys_may_be_inside_others_and_a_list_has_no_role():
    line = '{{"from": {{"id": "{}"}}, "to": {{"id": "{}"}}, "amount": {}, "tags": ["x"]}}\n'
    saved("p.jsonl", line.format("a", "b", 1.5) + line.format("b", "c", 2.25))
    assert size_of("p.jsonl") == (3, 2, 3.75)
    refusal = run("inspect", "p.jsonl", "--source", "tags", "--target", "to.id", status=2).stderr
    assert '"tags"' in refusal
    saved("g.json", '{"nodes": [{"id": 1}], "links": []}')
    assert "not JSON Lines" in run("inspect", "g.json", status=2).stderr


def test_an_address_matches_its_label_in_any_case():
    saved("p.csv", "from,to\n0xAb12,0xCD34\n0xcd34,0xab12\n")
    found, _ = inspect("p.csv", "--labels", saved("bad.txt", "0xAB12\n"))
    assert found["nodes"] == 2
    assert found["labels"][0]["classes"][1] == {"name": "bad", "rows": 1}


@pytest.mark.parametrize(
    ("banner", "flags", "edges", "weight"),
    [
        ("%MatrixMarket matrix coordinate unsigned-integer general", [], 2, 7),
        ("%%MatrixMarket matrix coordinate real symmetric", [], 2, 7),
        ("%%MatrixMarket matrix coordinate real symmetric", ["--directed"], 4, 14),
        ("%%MatrixMarket matrix coordinate real skew-symmetric", [], 4, 0),
    ],
)
def test_matrix_market(banner, flags, edges, weight):
    assert size_of(saved("m.mtx", f"{banner}\n3 3 2\n2 1 3\n3 2 4\n"), *flags) == (3, edges, weight)


def test_tu_labels_follow_the_number_of_the_graph():
    Path("tu").mkdir()
    saved("tu/X_A.txt", "1, 2\n3, 4\n5, 6\n")
    saved("tu/X_graph_indicator.txt", "4\n4\n1\n1\n2\n2\n")
    saved("tu/X_graph_labels.txt", "one\ntwo\nthree\nfour\n")
    saved("fix.csv", "id,graph_labels\n4,four\n1,one\n2,two\n")
    found, warnings = inspect(
        "--graphs", "tu", "--label-column", "graph_labels", "--labels", "fix.csv"
    )
    assert [c["name"] for c in found["labels"][0]["classes"]] == ["four", "one", "two"]
    assert "replaced" not in warnings


def test_a_last_row_is_data_if_other_rows_have_its_category():
    body = "".join(f"{'part' if i % 3 else 'total'},{i % 7}\n" for i in range(12))
    assert inspect("--table", saved("t.csv", f"kind,x\n{body}total,900\n"))[0]["rows"] == 13
    assert inspect("--table", saved("t.csv", f"kind,x\n{body}Sum,900\n"))[0]["rows"] == 12


@pytest.mark.parametrize("flag", ["--category", "--keep", "--drop"])
def test_a_flag_for_a_column_that_is_not_there_is_not_ignored(flag):
    assert "nosuch" in inspect(saved("p.csv", PAYMENTS), flag, "nosuch")[1]
    assert "no column" not in inspect("p.csv", flag, "fee")[1]


def test_an_export_with_no_rows_is_warned_of():
    assert "no rows" in inspect(saved("p.csv", "from,to,amount\n"))[1]


def test_limits_of_a_line():
    wide = "source,target" + ",n" * 20 + "\na,b" + ("," + "x" * 900_000) * 20 + "\n"
    assert "16 MiB" in run("inspect", saved("p.csv", wide), status=2).stderr
    first = '{"id": "a", "x": 1, "label": 0}\n'
    assert (
        "1 MiB" in run("stream", input=first + f'{{"id": "{"b" * (2 << 20)}"}}\n', status=2).stderr
    )
    assert "input:2:" in run("stream", input=first + '{"id": "b", "x": 2}\0{}\n', status=2).stderr


def test_a_stream_fails_if_it_skips_every_row():
    run("stream", "--skip-invalid", input="id,x,label\na,one,0\n", status=2)


def test_a_stream_of_payments_takes_cash_and_passes_over_totals():
    lines = [f"a{i % 9},{f'a{i % 7}' if i % 5 else ''},{i + 0.5},{i}\n" for i in range(200)]
    text = "from,to,amount,step\n" + "".join(lines)
    run("fit", saved("p.csv", text), "--model", "m.gad")
    flags = ["stream", "--model", "m.gad", "--window", 50, "--threshold", 0]
    expected = run(*flags, input=text).stdout
    assert rows(expected)
    ending = run(*flags, input=text + "Total,,19900,\n")
    assert "totals" in ending.stderr
    assert [row["score"] for row in rows(ending.stdout)] == [row["score"] for row in rows(expected)]
    run(*flags, "--checkpoint", "state", input=text[: text.index(lines[120])])
    resumed = run(*flags, "--checkpoint", "state", "--resume", input=text).stdout
    assert rows(resumed) and rows(resumed) == rows(expected)[-len(rows(resumed)) :]


def segments(count, order=("id", "x", "y10", "y9", "segment")):
    """A table in which r7's segment is misspelt, and r9 lies far out."""
    draw = random.Random(1)
    lines = [",".join(order)]
    for i in range(count):
        row = {name: f"{draw.gauss(0, 1):.3f}" for name in ("x", "y9", "y10")}
        row |= {"id": f"r{i}", "segment": draw.choice(["retail", "business", "private"])}
        row |= {7: {"segment": "retial"}, 9: {"x": "7"}}.get(i, {})
        lines.append(",".join(row[name] for name in order))
    return saved("t.csv", "\n".join(lines) + "\n")


def test_a_misspelt_category_does_not_outrank_an_outlier():
    done = run("detect", "--table", segments(300), "--top", 3)
    assert rows(done.stdout)[0]["id"] == "r9"
    assert "r7" not in [row["id"] for row in rows(done.stdout)]
    assert '1 cell in "segment"' in done.stderr


def test_the_order_of_a_tables_columns_changes_no_score_but_reaches_a_users_steps():
    expected = run("detect", "--table", segments(100)).stdout
    table = segments(100, ("segment", "y9", "id", "x", "y10"))
    assert run("detect", "--table", table).stdout == expected
    assert inspect("--table", table, "--column-order", "file")[0]["features"][3:] == [
        "y9",
        "x",
        "y10",
    ]
    assert inspect("--table", table, "--column-order", "name")[0]["features"][3:] == [
        "x",
        "y9",
        "y10",
    ]
    own = run("detect", "--table", table, "--method", "tail_sum", "--print-config").stdout
    assert json.loads(own)["input"]["column_order"] == "auto"


def test_one_bad_class_among_hundreds_is_learnt():
    lines = (f"r{i},{i % 7 + 9 * (i % 300 == 0)}.5,c{i % 300}\n" for i in range(1500))
    saved("t.csv", "id,x,label\n" + "".join(lines))
    done = run(
        "detect", "--table", "t.csv", "--label-column", "label", "--positive", "c0", "--top", 5
    )
    assert {row["id"] for row in rows(done.stdout)[:5]} == {f"r{300 * i}" for i in range(5)}


def test_labels_that_differ_by_punctuation_are_warned_of():
    saved("l.csv", "id,label\na,bad\nb,bad.\nc,good\n")
    assert '"bad" and "bad."' in inspect(saved("p.csv", PAYMENTS), "--labels", "l.csv")[1]


def test_json_lines_as_python_and_people_write_them():
    lines = ["# exported", "```json", '{"from": "a\\"NaN", "to": "b", "amount": 2.5, "fee": NaN}']
    lines += ['{"from": "NaN b", "to": "b", "amount": 4, "fee": 1}', "```"]
    saved("p.jsonl", "\n".join(lines))
    assert size_of("p.jsonl") == (3, 2, 6.5)
    assert {row["id"] for row in rows(run("detect", "p.jsonl").stdout)} == {'a"NaN', "NaN b", "b"}


def test_a_window_scores_as_a_file_does_with_cash_currencies_and_channels():
    draw = random.Random(2)
    lines = ["from,to,amount,step,currency,channel\n"]
    for step in range(900):
        payee = f"a{draw.randrange(60)}" if step % 9 else ""
        currency, size = draw.choice([("EUR", 1), ("JPY", 160)])
        channel = draw.choices(["card", "wire", "crypto"], [80, 19, 1])[0]
        amount = size * draw.lognormvariate(4, 1.5)
        lines.append(f"a{draw.randrange(60)},{payee},{amount:.2f},{step},{currency},{channel}\n")
    run("fit", saved("p.csv", "".join(lines)), "--model", "m.gad")
    expected = {r["id"]: r["score"] for r in rows(run("score", "p.csv", "--model", "m.gad").stdout)}
    flags = ["stream", "--model", "m.gad", "--threshold=-1e9", "--every", 900, "--window", 10**6]
    flags += ["--checkpoint", "state", "--resume"]
    run(*flags, input="".join(lines[:500]))
    alerts = rows(run(*flags, input="".join(lines)).stdout)
    assert {row["id"]: row["score"] for row in alerts} == expected


def test_a_stream_skips_a_row_that_is_not_text():
    text = "id,x,label\na,1.5,0\nRen\udce9,2.5,1\nc,3.5,1\n"
    done = run("stream", "--skip-invalid", input=text, errors="surrogateescape")
    assert [row["id"] for row in rows(done.stdout)] == ["a", "c"]


def test_neo4j_id_spaces_hold_across_files():
    saved("pays.csv", ":START_ID(Account),:END_ID(Account)\n1,2\n2,3\n")
    saved("holds.csv", ":START_ID(Account),:END_ID(Card)\n1,2\n")
    ids = {row["id"] for row in rows(run("detect", "pays.csv", "holds.csv").stdout)}
    assert ids == {"Account_1", "Account_2", "Account_3", "Card_2"}
    assert {row["id"] for row in rows(run("detect", "pays.csv").stdout)} == {"1", "2", "3"}


def test_konect_removals_and_counts_are_no_amounts():
    assert size_of(saved("k.txt", "% sym dynamic\n1 2 1 10\n2 3 1 11\n1 2 -1 12\n")) == (3, 2, 2)
    assert not inspect(saved("k.txt", "% asym positive\n1 2 5\n2 3 4\n"))[0]["weighted"]


def test_a_payment_on_two_statements_counts_once():
    saved(
        "s.csv",
        "date,account,counterparty,debit,credit\n"
        "2024-03-01,b,a,,7.5\n2024-03-01,a,b,7.5,\n2024-03-01,a,b,7.5,\n"
        "2024-03-02,b,a,,7.5\n2024-03-02,b,x,,2\n",
    )
    found, warnings = inspect("s.csv")
    assert (found["edges"], found["total_weight"]) == (4, 24.5)
    assert "counted 1 payment once" in warnings
