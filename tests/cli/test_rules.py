"""--rules, --watch and --only, against a plain search of every window."""

import json
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import pytest
from conftest import rows, run

NEAR_LIMIT = ["type=cash_deposit", "amount>=7000", "amount<10000"]
RULES = [
    {"name": "cash", "where": NEAR_LIMIT, "window": "9d", "direction": "in", "threshold": 3},
    {
        "name": "outflow",
        "window": "36h",
        "aggregate": "sum",
        "direction": "out",
        "threshold": 30000,
    },
    {
        "name": "crowd",
        "where": "type=transfer",
        "window": "4d",
        "aggregate": "partners",
        "threshold": 7,
    },
]
PLAIN = {
    "cash": (
        lambda p: p["type"] == "cash_deposit" and 7000 <= float(p["amount"]) < 10000,
        216,
        ["target"],
        lambda ps, _: len(ps) >= 3,
    ),
    "outflow": (
        lambda _: True,
        36,
        ["source"],
        lambda ps, _: sum(float(p["amount"]) for p in ps) >= 30000,
    ),
    "crowd": (
        lambda p: p["type"] == "transfer",
        96,
        ["source", "target"],
        lambda ps, far: len({p[far] for p in ps}) >= 7,
    ),
}


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    run("generate", "bank", "--rows", 5000, "-o", folder)
    (folder / "rules.json").write_text(json.dumps(RULES))
    return folder


def detect(*arguments):
    return rows(run("detect", *arguments, "-o", "-").stdout)


def plain_hits(bank):
    """Each hit as the rule, the account, and the payment that reached the threshold."""
    for name, (passes, hours, ends, reaches) in PLAIN.items():
        for end in ends:
            earlier = defaultdict(list)
            for payment in filter(passes, rows(bank / "payments.csv")):
                now = datetime.fromisoformat(payment["time"]).timestamp()
                earlier[payment[end]].append((now, payment))
                window = [p for then, p in earlier[payment[end]] if now - then <= 3600 * hours]
                if payment[end] and reaches(window, "source" if end == "target" else "target"):
                    yield name, payment[end], payment["payment_id"]


@pytest.mark.parametrize("rank", ["accounts", "payments"])
def test_hits_head_the_queue_and_change_no_score(bank, rank):
    hits = {(hit[0], hit[1 if rank == "accounts" else 2]) for hit in plain_hits(bank)}
    assert {name for name, _ in hits} == set(PLAIN)
    inputs = [bank / "payments.csv", "--rank", rank]
    ranked = detect(*inputs, "--rules", bank / "rules.json")
    head = ranked[: len({row for _, row in hits})]
    assert {(name, row["id"]) for row in head for name in row["rule"].split("; ")} == hits
    assert not any(row["rule"] for row in ranked[len(head) :])
    assert all(row["reason"].startswith(f'rule "{row["rule"].split("; ")[0]}": ') for row in head)
    assert {r["id"]: r["score"] for r in ranked} == {r["id"]: r["score"] for r in detect(*inputs)}
    assert len(detect(*inputs, "--rules", bank / "rules.json", "--top", 1)) == len(head)


@pytest.fixture
def _small():
    Path("pay.csv").write_text(
        "payer,payee,Betrag,currency,date,kind\n"
        ",a,3333.33,EUR,2025-03-10,cash\n,a,3333.33,EUR,2025-03-12,cash\n"
        ",a,3333.34,EUR,2025-03-17,cash\n,a,50,EUR,2025-03-29,cash\n"
        "a,w,9000,EUR,2025-03-18,wire\nw,b,70,EUR,2025-03-19,wire\nb,c,5,EUR,2025-03-20,wire\n"
    )


@pytest.mark.usefixtures("_small")
def test_a_reason_says_what_hit():
    rule = {"name": "{cash}", "where": ["source=", "betrag>100"], "window": "7d"}
    Path("r.json").write_text(json.dumps([{**rule, "aggregate": "sum", "threshold": 10000}]))
    Path("w.csv").write_text("id\nw\nstranger\n")
    ranked = {row["id"]: row for row in detect("pay.csv", "--rules", "r.json", "--watch", "w.csv")}
    assert {name: row["rule"] for name, row in ranked.items()} == {
        "a": "watch list; {cash}",
        "w": "watch list",
        "b": "watch list",
        "c": "",
    }
    assert ranked["a"]["reason"].startswith(
        "watch list: made 1 payment to w, 9,000 EUR, on 18 March 2025; "
        'rule "{cash}": received 3 payments, 10,000 EUR in all, from 10 to 17 March 2025'
    )
    assert ranked["w"]["reason"].startswith("on the watch list")
    payments = detect("pay.csv", "--rank", "payments", "--watch", "w.csv")
    assert [row["line"] in ("6", "7") for row in payments] == [True] * 2 + [False] * 5


@pytest.mark.usefixtures("_small")
@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"where": ["kind=cash", "knid=x"]}, ["r.json: /0/where/1", 'did you mean "kind"']),
        ({"where": "amount>lots"}, ["r.json: /0/where", "one plain number"]),
        ({"treshold": 2}, ["r.json: /0", 'did you mean "threshold"']),
        ({"aggregate": "sum"}, ['needs a "threshold"']),
        ({"threshold": "3"}, ["/0/threshold", "without quotes"]),
        ({"threshold": 3, "window": "soon"}, ["/0/window"]),
        ({"threshold": 3, "direction": "inn"}, ["/0/direction", '"in"']),
    ],
)
def test_a_faulty_rule_is_refused_with_its_place_and_remedy(rule, words):
    Path("r.json").write_text(json.dumps([{"name": "r", **rule}]))
    message = run("detect", "pay.csv", "--rules", "r.json", status=2).stderr
    assert all(word in message for word in words), message


@pytest.mark.usefixtures("_small")
def test_what_matches_nothing_is_told():
    Path("r.json").write_text('{"rules": [{"name": "r", "where": "kind=csah"}]}')
    Path("ids.csv").write_text("id\nstranger\n")
    message = run("detect", "pay.csv", "--rules", "r.json", "--watch", "ids.csv").stderr
    assert 'no payment has the value "csah"' in message and "ids.csv: none of its ids" in message
    assert "ids.csv: none of" in run("detect", "pay.csv", "--only", "ids.csv", status=2).stderr


def test_a_model_keeps_no_rules_and_may_be_given_them(bank):
    payments, rules = bank / "payments.csv", ["--rules", bank / "rules.json"]
    run("fit", payments, *rules, "--model", "m.gad")
    assert "rule" not in rows(run("score", payments, "--model", "m.gad", "-o", "-").stdout)[0]
    scored = rows(run("score", payments, "--model", "m.gad", *rules, "-o", "-").stdout)
    assert {row["id"] for row in scored if row["rule"]} == {hit[1] for hit in plain_hits(bank)}


def test_only_lists_those_rows_with_the_same_scores(bank):
    payments, only = bank / "payments.csv", ["--only", bank / "customers.csv"]
    own = {row["id"] for row in rows(bank / "customers.csv")}
    everyone, listed = detect(payments), detect(payments, *only)
    assert len(everyone) > len(listed) == len(own)
    assert [(r["id"], r["score"]) for r in listed] == [
        (r["id"], r["score"]) for r in everyone if r["id"] in own
    ]
    assert [int(row["rank"]) for row in listed] == list(range(1, len(own) + 1))


@pytest.mark.usefixtures("_small")
def test_only_keeps_verdicts_and_picks_payments_by_their_accounts():
    Path("own.csv").write_text("id\nb\n")
    Path("labels.csv").write_text("id,label\nw,bad\n")
    listed = detect("pay.csv", "--only", "own.csv", "--labels", "labels.csv")
    assert [(row["id"], row["verdict"]) for row in listed] == [("b", ""), ("w", "bad")]
    payments = detect("pay.csv", "--only", "own.csv", "--rank", "payments")
    assert {row["line"] for row in payments} == {"7", "8"}


@pytest.mark.usefixtures("_small")
def test_a_configuration_cannot_pass_over_a_watch_list():
    Path("w.csv").write_text("id\nw\n")
    steps = [{"use": "account_features"}, {"use": "isolation_forest"}]
    Path("run.json").write_text(json.dumps({"input": {"graph": "pay.csv"}, "steps": steps}))
    assert "no step applies --watch" in run("run", "run.json", "--watch", "w.csv", status=2).stderr
    steps.append({"include": "ending"})
    Path("run.json").write_text(json.dumps({"input": {"graph": "pay.csv"}, "steps": steps}))
    ranked = rows(run("run", "run.json", "--watch", "w.csv", "-o", "-").stdout)
    assert {row["id"] for row in ranked if row["rule"]} == {"a", "b", "w"}


def test_a_backtest_judges_only_the_listed_accounts(bank):
    labels = ["--labels", bank / "labels.csv", "--label-delay", "60d", "--from", "2025-04-24"]
    run("backtest", bank / "payments.csv", *labels, "--only", bank / "customers.csv", "-o", "b.csv")
    judged = {row["id"] for row in rows(Path("b.csv"))}
    assert judged and judged <= {row["id"] for row in rows(bank / "customers.csv")}
