"""`explain`, against figures that are worked out from the input."""

import json
from pathlib import Path

import pytest
from conftest import AWKWARD_IDS, rows, run, write_ring


def explain(*arguments):
    return json.loads(run("explain", *arguments, "--json").stdout)


@pytest.mark.parametrize("place", [0, 1200])
def test_any_account_is_explained_as_detect_ranks_it(example, place):
    payments = example / "payments.csv"
    listed = rows(run("detect", payments, "--patterns", "patterns.csv").stdout)[place]
    found = explain(payments, "--account", listed["id"])
    assert (found["rank"], found["score"]) == (place + 1, float(listed["score"]))
    assert found["reason"] == listed["reason"]
    assert len(found["views"]) > 3 and all(view["words"] for view in found["views"])
    modest = [view["value"] <= view["typical"] for view in found["views"]]
    assert modest == ["no more than the typical" in view["words"] for view in found["views"]]
    assert any(modest) and not all(modest)

    lines = dict(enumerate(rows(payments), 2))
    own = {n: row for n, row in lines.items() if listed["id"] in (row["source"], row["target"])}
    assert sorted(payment["line"] for payment in found["payments"]) == list(own)
    paid = [row for row in own.values() if row["target"] != listed["id"]]
    assert found["activity"]["paid"] == len(paid)
    assert found["activity"]["amount_paid"] == pytest.approx(sum(float(p["amount"]) for p in paid))
    assert sum(out for _, _, out in found["timeline"]) == pytest.approx(
        found["activity"]["amount_paid"]
    )
    for other in found["counterparties"]:
        amounts = [float(row["amount"]) for row in paid if row["target"] == other["id"]]
        assert other["amount_paid"] == pytest.approx(sum(amounts))
    members = {
        (int(row["pattern"]), row[end])
        for row in rows(Path("patterns.csv"))
        for end in ("source", "target")
    }
    assert all((pattern["number"], listed["id"]) in members for pattern in found["patterns"])
    assert found["patterns"] or place > 0


def test_cash_currencies_links_owners_and_the_customers_row(small_bank):
    found = explain(*small_bank, "--account", "mule")
    assert found["activity"]["currencies"] == [
        {
            "paid": 1,
            "received": 2,
            "amount_paid": 18000,
            "amount_received": 18300.75,
            "currency": "EUR",
        },
        {"paid": 1, "received": 0, "amount_paid": 70, "amount_received": 0, "currency": "USD"},
    ]
    assert found["activity"]["counterparties"] == 2
    assert found["payments"][0] | {"line": 0} == {
        "source": None,
        "target": "mule",
        "amount": 9100.5,
        "currency": "EUR",
        "time": "2025-03-10T09:00:00Z",
        "line": 0,
        "transaction": "t-cash-1",
        "columns": {"channel": "cash"},
    }
    assert found["links"][0] == {
        "kind": "device",
        "key": "phone-1",
        "holders": 2,
        "others": ["boss"],
    }
    assert found["owners"] == [{"id": "Ann", "accounts": 2, "others": ["a1"]}]
    assert found["customer"] == {"country": "PT", "age": 19}

    text = run("explain", *small_bank, "--account", "mule").stdout
    for words in ("18,300.75 EUR in 2 payments", "(outside)", "phone-1", "PT", "channel=cash"):
        assert words in text


def test_ids_cannot_drive_the_terminal():
    write_ring(Path("ring.csv"), AWKWARD_IDS)
    text = run("explain", "ring.csv", "--account", "\x1b[31mred").stdout
    assert "[31mred" in text and "\x1b" not in text


def test_an_unknown_account_is_refused_and_no_page_is_left(small_bank):
    done = run("explain", *small_bank, "--account", "mul", "--report", "page.html", status=2)
    assert 'did you mean "mule"' in done.stderr
    assert not Path("page.html").exists()


def test_in_a_large_input_patterns_are_sought_around_the_account():
    lines = ["source,target,amount,step", ",r0,9000,1"]
    lines += [f"c{i % 300},shop{i % 7},{5 + i % 40},{i // 1000}" for i in range(101_000)]
    lines += [f"r{i},r{(i + 1) % 4},{8000 - 10 * i},{50 + i}" for i in range(4)]
    Path("large.csv").write_text("\n".join(lines))
    found = explain("large.csv", "--account", "r2")["patterns"]
    (ring,) = [pattern for pattern in found if pattern["kind"] == "cycle"]
    assert (ring["accounts"], ring["first"], ring["last"], ring["nearby"]) == (4, 50, 53, True)
